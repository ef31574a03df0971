#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: ready-suites.sh RUNNER [SUITE...]
# Times each ready suite at one CPU count, the largest, and shows its worst loss.
set -euo pipefail

runner=$1
shift
(($#)) || set -- contexts filters buffers payloads latency
output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT

for suite; do
	status=0
	start_ms=$(date +%s%3N)
	"$runner" run "$suite" --cpus "$(nproc)" -o "$output/$suite" >/dev/null || status=$?
	jq -r --arg suite "$suite" --arg status "$status" \
		--argjson ms "$(($(date +%s%3N) - start_ms))" '
		[.average[] | to_entries[] | select(.key | endswith(".events_lost_pct")).value] as $lost
		| "\($suite): \($ms / 1000) s (target: under 30), "
		+ "\($lost | max // 0)% of events lost (target: 0), exit status \($status) (target: 0)"
	' "$output/$suite/benchmarks.json"
done
