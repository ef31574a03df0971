#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: [RUNS=100] intervals.sh RUNNER [RUN_OPTION...]
# How often does the 95% interval cover a known cost? Both configurations load the same plug-in,
# so that its own overhead cancels, and they differ by 20 ns per event. It pays in few stalls, as
# leaving a longer one costs about 20 ns more, which is no part of the known cost.
# shellcheck source=benchmark/common.bash
. "$(dirname "$0")/common.bash"

options=("${@:2}")
cat >suite.yaml <<END
benchmarks: [basic]
cpus: [1]
configurations:
  - {name: less, env: {LTTNG_UST_GETCPU_PLUGIN: $plugin, SLOW_EVERY: 500, SLOW_NS: 5}}
  - {name: more, env: {LTTNG_UST_GETCPU_PLUGIN: $plugin, SLOW_EVERY: 500, SLOW_NS: 25}}
END

report() {
	measure run "${RUNS:-100}" suite.yaml "${options[@]}"
	jq -rs --arg setting "$1" "$STATISTICS"'
		map(select(.details[][].cost.stopped_by == "precision")) as $early
		| map(.interval["1_cpus"]["basic.more.ns_per_event_delta"])
		| (map(select(.[0] <= 20 and 20 <= .[1])) | length) as $covered
		| "\($setting): \($covered) of \(length) intervals cover 20 ns (target: 90%): "
		+ verdict($covered >= 0.9 * length) + "; mean \(map(add / 2) | mean | digits(4))"
		+ " ± \(map((.[1] - .[0]) / 2) | mean | digits(2)); \($early | length) stopped early"' run.*.json
}

report idle
for ((cpu = 0; cpu < $(nproc); cpu++)); do
	while [[ -e suite.yaml ]]; do
		timeout "0.$((RANDOM % 4 + 1))" sh -c 'while :; do :; done' || sleep "0.$((RANDOM % 4 + 1))"
	done &
done
report "beside a load that comes and goes"
rm suite.yaml
wait
