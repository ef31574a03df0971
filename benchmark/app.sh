#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: app.sh RUNNER
# Checks `app` against what is known by other means, and runs the manual's Redis example.
# shellcheck source=benchmark/common.bash disable=SC2016 # jq and the measured shell have variables.
. "$(dirname "$0")/common.bash"

sample=${runner%/bin/*}/tests/programs/app-sample

# report FILTER FILE...
report() {
	jq -rs "$STATISTICS"' def of(key): .average["1_cpus"]["app." + key];'"$1" "${@:2}"
}

cat >slow.yaml <<EOF
configurations:
  - {name: slow, env: {LTTNG_UST_GETCPU_PLUGIN: '$plugin', SLOW_NS: 100, SLOW_EVERY: 2000}}
EOF
save known app --cpus 1 --suite slow.yaml -- "$sample" emit 2000000
save basic run --cpus 1 --only basic
report '.[0] | of("tracing_enabled.events_recorded")
	| "events of a test program: \(.) (target: 2000000): \(verdict(. == 2000000))"' known.json
report '.[1].average["1_cpus"]["basic.tracing_enabled.ns_per_event"] as $basic
	| .[0] | of("tracing_enabled.ns_per_event")
	| "its cost: \(digits(3)) ns/event (target: within 10% of basic, \($basic | digits(3))): "
	+ verdict(. / $basic - 1 | fabs < 0.1)' known.json basic.json
report '.[0] | of("slow.ns_per_event") - of("tracing_enabled.ns_per_event")
	| "added by a plug-in of 100 ns: \(digits(3)) ns/event (target: 95 to 110): "
	+ verdict(. >= 95 and . <= 110)' known.json

for children in 10 40; do
	save "forks.$children" app --cpus 1 -- \
		sh -c 'for i in $(seq "$1"); do "$0" emit 1; done' "$sample" $children
done
report 'map(1000 * (of("tracing_enabled.wall_time") - of("baseline.wall_time"))
		/ of("tracing_enabled.events_recorded")) as [$few, $many]
	| "added to each of 40 short-lived children: \($many | digits(2)) ms "
	+ "(target: within 25% of each of 10, \($few | digits(2))): \(verdict($many / $few - 1 | fabs < 0.25))"
	' forks.{10,40}.json

save fixed-time app --cpus 1 -- "$sample" spin 50
report '.[0] | of("tracing_enabled.ns_per_event")
	| "cost given for a program that runs for a fixed time: \(. // "none") (target: none): "
	+ verdict(. == null)' fixed-time.json

sed -n '/^server:/,/^```/p' "$root/docs/app.md" | sed '$d' >redis.yaml
save redis app --suite redis.yaml --preload libc --cpus 1
report '.[0] | "the Redis example took \(.duration_s | digits(2)) s; with 32 connections:",
	(.average["1_cpus"] as $average | .interval["1_cpus"] | to_entries[]
	| select(.key | test("-c32-.*[.](throughput|cpu_time|events_recorded|ns_per_event)$"))
	| "  \(.key): \($average[.key] | digits(6)) ± \((.value[1] - .value[0]) / 2 | digits(2))")' redis.json
