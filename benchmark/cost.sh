#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck disable=SC2016 # The $ names in quotes are jq's.
# How well `cost` agrees with `basic`, and how long it takes from 1 to 1,000 events, with compiling.
# Usage: cost.sh RUNNER [EVENTS...]
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/providers/many.bash
source "$root/tests/providers/many.bash"
# shellcheck source=benchmark/common.bash
source "$root/benchmark/common.bash"
shift
(($#)) || set -- 1 10 300 1000

# price ARGUMENT...: leaves benchmarks.json, and the seconds and the largest process's KiB in `usage`.
price() {
	/usr/bin/time -f '%e %M' -o usage "$runner" cost "$@" >log 2>&1 || { cat log >&2 && return 1; }
}

for ((pair = 0; pair < ${PAIRS:-5}; pair++)); do
	measure basic 1 --only basic --cpus 1
	price "$root/tracepoints/sum.h"
	jq -s 'map(.average["1_cpus"]) | 100 * (.[1]["lttng_bench-sum.tracing_enabled.ns_per_event"]
		/ .[0]["basic.tracing_enabled.ns_per_event"] - 1)' basic.1.json benchmarks.json
done | jq -rs "$STATISTICS"'select(length > 0) | (map(fabs) | max) as $worst
	| "basic'"'"'s event as a provider: \(mean | digits(2))% from basic, \($worst | digits(2))% at worst"
	+ " in \(length) pairs (target: within 5%): \(verdict($worst < 5))"'

echo "Target: time and memory grow no faster than the number of events."
for events; do
	many_events "$events" >many.tp
	price many.tp
	read -r seconds peak_kib <usage
	jq -r --argjson events "$events" --argjson s "$seconds" --argjson kib "$peak_kib" "$STATISTICS"'
		{"10": 10, "300": 180}["\($events)"] as $target
		| [.average["1_cpus"] as $average | .interval["1_cpus"] | to_entries[]
			| select(.key | endswith("enabled.ns_per_event"))
			| 100 * (.value[1] / $average[.key] - 1)] | sort
		| "\(length) of \($events) events: \($s) s, \($s / $events | digits(2)) s each,"
		+ " \($kib / 1024 | round) MiB, median interval ± \(.[length / 2 | floor] | digits(2))%"
		+ if $target then " (target: under \($target) s): \(verdict($s < $target))" else "" end
	' benchmarks.json
done
