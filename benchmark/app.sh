#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: app.sh RUNNER
# Checks `app` against what is known by other means.
# shellcheck disable=SC2016 # jq and the measured shell expand their own variables.
set -euo pipefail

runner=$(realpath "$1")
tests=$(dirname "$runner")/../tests
sample=$tests/programs/app-sample
output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT
cd "$output"

# measure NAME ARGUMENT...: runs on one CPU, into the folder NAME.
measure() {
	"$runner" "$2" --cpus 1 -o "$1" "${@:3}" >/dev/null
}

# show TEXT NAME...: in the jq string TEXT, of(N; KEY) is a figure of the Nth of these results.
show() {
	local text=$1 names=("${@:2}")
	jq -rs 'def of($n; $key): .[$n].average["1_cpus"][$key];
		def tenths: . * 10 | round / 10;'" \"$text\"" "${names[@]/%//benchmarks.json}"
}

cat >slow.yaml <<EOF
configurations:
  - {name: slow, env: {LTTNG_UST_GETCPU_PLUGIN: '$tests/plugins/slow-getcpu.so', SLOW_NS: 100, SLOW_EVERY: 2000}}
EOF
measure known app --suite slow.yaml -- "$sample" emit 2000000
measure basic run --only basic
show 'events: \(of(0; "app.tracing_enabled.events_recorded")) (target: 2000000)' known
show 'cost: \(of(0; "app.tracing_enabled.ns_per_event") | tenths) ns/event (target: within 10% of basic, \(
	of(1; "basic.tracing_enabled.ns_per_event") | tenths))' known basic
show 'cost added by a plug-in: \(of(0; "app.slow.ns_per_event")
	- of(0; "app.tracing_enabled.ns_per_event") | tenths) ns/event (target: 95 to 110)' known

for children in 10 40; do
	measure "forks-$children" app -- sh -c 'for i in $(seq "$1"); do "$0" emit 1; done' "$sample" $children
done
show 'added to each of 40 short-lived children: \((of(1; "app.tracing_enabled.wall_time")
	- of(1; "app.baseline.wall_time")) * 25 | tenths) ms (target: as for each of 10, \(
	(of(0; "app.tracing_enabled.wall_time") - of(0; "app.baseline.wall_time")) * 100 | tenths))' forks-10 forks-40

measure fixed-time app -- "$sample" spin 50
show 'cost given for a program that runs for a fixed time: \(of(0; "app.tracing_enabled.ns_per_event") // "none") (target: none)' fixed-time
