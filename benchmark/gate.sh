#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: [RUNS=20] gate.sh RUNNER [RUN_OPTION...]
# How often `compare` raises a false alarm, how often it catches 10% added to basic's enabled cost,
# and how far values drift from run to run.
# shellcheck source=benchmark/common.bash
. "$(dirname "$0")/common.bash"
shift

runs=${RUNS:-20}
cost='map(.average[]["basic.tracing_enabled.ns_per_event"]) | mean'
# Both sides load the plug-in, so that its own cost cancels. It pays in few stalls, as each one
# overshoots by a reading of the clock.
export LTTNG_UST_GETCPU_PLUGIN=$plugin SLOW_EVERY=500 SLOW_NS=0

# regresses OLD NEW: prints 1 for a regression and 0 for a pass; anything else is an error.
regresses() {
	local status=0
	"$runner" compare "$1.json" "$2.json" >/dev/null || status=$?
	((status == 0 || status == 3)) && echo $((status == 3))
}

measure calibration 3 "$@"
added_ns=$(jq -s "$STATISTICS $cost / 10" calibration.*.json)
save plain-0 run "$@"
for ((pair = 1; pair <= runs; pair++)); do
	save "plain-$pair" run "$@"
	SLOW_NS=$added_ns save "slowed-$pair" run "$@"
	regresses "plain-$((pair - 1))" "plain-$pair" >>false-alarms
	regresses "plain-$((pair - 1))" "slowed-$pair" >>caught
done

jq -rs --slurpfile false false-alarms --slurpfile caught caught --slurpfile slowed <(cat slowed-*.json) \
	"$STATISTICS def cost: $cost;"'
	def drift($name; $keys): [.[].average | to_entries[] | .key as $cpus | .value | to_entries[]
			| select(.key | test($keys)) | .key += $cpus]
		| group_by(.key) | map(map(.value) | 100 * sd / mean | digits(2))
		| "Standard deviation of \($name): \(min) to \(max)%";
	"Unchanged pairs that exit 3: \($false | add) of \($false | length)"
		+ " (target: at most 1 in 20): \(verdict(($false | mean) <= 0.05))",
	"Added to basic: \(100 * (($slowed | cost) / cost - 1) | digits(3))% (target: 10%)",
	"Slowed pairs that exit 3: \($caught | add) of \($caught | length)"
		+ " (target: at least 19 in 20): \(verdict(($caught | mean) >= 0.95))",
	drift("ns_per_event (basic and gen-tp, enabled)"; "^(basic|gen-tp).tracing_enabled.ns_per_event$"),
	drift("run_time"; "run_time$"),
	drift("start times"; "start_time$")' plain-*.json
