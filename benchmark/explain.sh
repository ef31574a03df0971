#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: explain.sh RUNNER
# Is explain quick, does its instruction count repeat, and does its profile add up?
# shellcheck source=benchmark/common.bash disable=SC2016 # jq has its own variables.
. "$(dirname "$0")/common.bash"

# explain NAME ARGUMENT...: leaves NAME.json.
explain() {
	save "$1" explain basic "${@:2}"
}

# report FILTER FILE...
report() {
	jq -rs "$STATISTICS"' def of(metric): .average["1_cpus"]["basic.tracing_enabled." + metric];'"$1" "${@:2}"
}

count=(--parts instructions)
for run in 1 2 3; do
	explain "whole.$run"
done
explain count.quiet "${count[@]}"
timeout 60 bash -c 'while :; do :; done' &
explain count.busy "${count[@]}" || { kill $! && exit 1; }
kill $!
LTTNG_UST_GETCPU_PLUGIN=${plugin/slow-/long-} explain short "${count[@]}"
LTTNG_UST_GETCPU_PLUGIN=${plugin/slow-/long-} LONG_GETCPU=1 explain long "${count[@]}"
LTTNG_UST_GETCPU_PLUGIN=$plugin SLOW_NS=100 explain slow --parts profile
save others explain gen-tp sha2 --parts profile

report 'map(.duration_s) | max
	| "explain basic: \(digits(3)) s at most (target: under 20): \(verdict(. < 20))"' whole.*.json
report 'map(of("instructions_per_event")) | (100 * (max / min - 1)) as $spread
	| "instructions_per_event in \(length) runs, one beside a busy loop: \(min) to \(max), "
	+ "\($spread | digits(2)) % apart (target: 0.5): \(verdict($spread <= 0.5))"' whole.*.json count.*.json
report 'map(of("instructions_per_event")) | (.[1] - .[0]) as $rise
	| "a plug-in of 200 more instructions: rose by \($rise | digits(5)) (target: 200): "
	+ verdict($rise - 200 | fabs <= 1)' short.json long.json
report 'map(100 * (([.average["1_cpus"] | to_entries[]
		| select(.key | test("enabled.profile_(?!in_|ns_)")).value] | add) / of("ns_per_event") - 1))
	| "the parts of the profile against the cost: \(map("\(digits(2)) %") | join(", ")) (target: within 10): "
	+ verdict(all(fabs <= 10))' whole.*.json slow.json
report '.[0].details["1_cpus"].basic.profiles.tracing_enabled.functions[0]
	| "top entry under a getcpu plug-in of 100 ns: \(.function), \(.ns_per_event | digits(3)) ns/event "
	+ "(target: slow_getcpu): \(verdict(.function == "slow_getcpu"))"' slow.json
report '.[0] | ("gen-tp", "sha2") as $name | .interval["1_cpus"]
	| [.["\($name).tracing_enabled." + ("profile_", "") + "ns_per_event"]
		| {mean: mean, half: ((.[1] - .[0]) / 2)} | .text = "\(.mean | digits(3)) ± \(.half | digits(2))"]
	| (100 * (.[0].mean / .[1].mean - 1)) as $apart
	| "the profile of \($name): \(.[0].text) against a cost of \(.[1].text) ns/event, \($apart | digits(2)) % "
	+ "(target: within 10): \(verdict($apart | fabs <= 10))"' others.json
