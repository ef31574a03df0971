#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: [RUNS=20] configurations.sh RUNNER
# Are like configurations told alike, and unlike ones apart? How does the time grow with their number?
# shellcheck source=benchmark/common.bash
. "$(dirname "$0")/common.bash"

cat >suite.yaml <<END
configurations:
  - {name: first}
  - {name: same}
  - {name: slower, env: {LTTNG_UST_GETCPU_PLUGIN: $plugin, SLOW_EVERY: 200, SLOW_NS: 5}}
END
measure run "${RUNS:-20}" suite.yaml --only basic --cpus 1
jq -rs "$STATISTICS"'length as $runs
	| def count(name; test): map(.interval["1_cpus"]["basic.\(name).ns_per_event_delta"] | select(test))
		| "\(length) of \($runs) (target: 90%): \(verdict(length >= 0.9 * $runs))";
	"identical configurations read alike: \(count("same"; .[0] <= 0 and 0 <= .[1]))",
	"5 ns/event more is told apart: \(count("slower"; .[0] > 0))"' run.*.json

for count in 1 10 100; do
	{ echo configurations: && seq -f '  - name: c%g' "$count"; } >suite.yaml
	measure "many$count" 1 suite.yaml --only basic --cpus 1
done
jq -rs "$STATISTICS"'map(.duration_s) | "1, 10 and 100 configurations: \(map(digits(3)) | join(", ")) s; "
	+ "ten take \(.[1] / .[0] | digits(2)) times one (target: 12): \(verdict(.[1] <= 12 * .[0]))"' many{1,10,100}.1.json

/usr/bin/time -f 'a plan of those 100 for 512 CPU counts: %e s, %M KiB' \
	"$runner" suite.yaml --cpus "$(seq -s, 512)" --print-suite >/dev/null
