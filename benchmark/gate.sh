#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# How often `compare` raises a false alarm, and how often it catches 10% added to the enabled cost.
# Usage: gate.sh RUNNER [RUN_OPTION...]
set -euo pipefail

bench=$(realpath "$1")
shift
plugin=$(dirname "$bench")/../tests/plugins/slow-getcpu.so
pairs=${PAIRS:-20}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure NAME [RUN_OPTION...]
measure() {
	"$bench" run -o "$work/$1" "${@:2}" >"$work/log" 2>&1 || {
		cat "$work/log" >&2
		exit 1
	}
}

cost() {
	jq 'first(.average[])["basic.tracing_enabled.ns_per_event"]' "$work/$1/benchmarks.json"
}

# The plug-in pays in few, longer stalls, so that reading the clock adds next to nothing.
measure_slowed() {
	LTTNG_UST_GETCPU_PLUGIN=$plugin SLOW_EVERY=200 SLOW_NS=$added_ns measure slowed "$@"
}

# Prints 1 for a regression and 0 for a pass; anything else is an error.
regresses() {
	local status=0
	"$bench" compare "$work/$1/benchmarks.json" "$work/$2/benchmarks.json" >/dev/null || status=$?
	((status == 0 || status == 3)) && echo $((status == 3))
}

# The plug-in has a cost of its own, which counts towards the 10%.
measure old "$@"
added_ns=$(jq -n "$(cost old) / 10")
measure_slowed "$@"
added_ns=$(jq -n "$added_ns + 1.1 * $(cost old) - $(cost slowed)")

false_alarms=0
caught=0
for ((pair = 0; pair < pairs; pair++)); do
	measure new "$@"
	measure_slowed "$@"
	alarm=$(regresses old new)
	false_alarms=$((false_alarms + alarm))
	alarm=$(regresses old slowed)
	caught=$((caught + alarm))
	jq -n "100 * ($(cost slowed) / $(cost old) - 1)" >>"$work/added"
	mv "$work/new/benchmarks.json" "$work/old"
done

printf 'Unchanged pairs that exit 3: %d of %d (target: at most 1 of 20)\n' "$false_alarms" "$pairs"
printf 'Pairs with %s%% added that exit 3: %d of %d (target: with 10%%, at least 19 of 20)\n' \
	"$(jq -s 'add / length * 10 | round / 10' "$work/added")" "$caught" "$pairs"
