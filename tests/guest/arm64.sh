#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# arm64.sh BUILD UNIT_TEST...: what the arm64 guest runs. Emulated timings prove function only.
set -eu

build=$1
shift
status=0
[ "$(uname -m)" = aarch64 ]
for test; do
	if "$test" >/tmp/log 2>&1; then
		echo "${test##*/}: $(grep PASSED /tmp/log)"
	else
		cat /tmp/log
		status=1
	fi
done
"$build/bin/lttng-bench" --only basic --cpus 2 --time 0.5 --timeout 120 -o /tmp/results
jq -e '.complete and .platform.machine == "aarch64" and
	(.details["2_cpus"].basic.proof.tracing_enabled | .emitted > 0 and .read_back == .emitted) and
	(.average["2_cpus"] | .["basic.tracing_enabled.ns_per_event"] > .["basic.tracing_disabled.ns_per_event"])' \
	/tmp/results/benchmarks.json
exit "$status"
