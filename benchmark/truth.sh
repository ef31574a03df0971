#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: [RUNS=10] truth.sh RUNNER
# A getcpu plug-in adds 100 ns per event, steadily or as a rare stall. Does basic rise by as much?
# shellcheck source=benchmark/common.bash
. "$(dirname "$0")/common.bash"

measure plain "${RUNS:-10}" --only basic --cpus 1
cost='map(.average["1_cpus"]["basic.tracing_enabled.ns_per_event"])'
plain=$(jq -s "$STATISTICS $cost | mean" plain.*.json)
for every in 20 20000; do
	LTTNG_UST_GETCPU_PLUGIN=$plugin SLOW_NS=100 SLOW_EVERY=$every \
		measure slow "${RUNS:-10}" --only basic --cpus 1
	jq -rs --argjson plain "$plain" --arg every "$every" "$STATISTICS $cost"' | map(. - $plain)
		| "100 ns/event, paid every \($every) events: rose by \(mean | digits(4)), from \(min | digits(4))"
		+ " to \(max | digits(4)) (target: 100 ± 10): \(verdict(min >= 90 and max <= 110))"' slow.*.json
done
