#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: ready-suites.sh RUNNER [SUITE...]
# Times each ready suite at one CPU count, the largest, and shows its worst loss.
# shellcheck source=benchmark/common.bash
. "$(dirname "$0")/common.bash"
shift

(($#)) || set -- contexts filters buffers payloads latency
for suite; do
	start=$EPOCHREALTIME
	save result run "$suite" --cpus "$(nproc)"
	jq -r --arg suite "$suite" "$STATISTICS ($EPOCHREALTIME - $start)"' as $s
		| ([.average[] | to_entries[] | select(.key | endswith(".events_lost_pct")).value] | max // 0) as $lost
		| "\($suite): \($s | digits(3)) s (target: under 30): \(verdict($s < 30));"
		+ " \($lost | digits(2))% of events lost (target: 0): \(verdict($lost == 0))"' result.json
done
