# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034,SC2154 # bats and the test files share these variables.
# Loaded by every test file. A test starts in an empty folder, with an empty TMPDIR of its own.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
BENCH=$BUILD/bin/lttng-bench

setup() {
	SANDBOX=$(mktemp -d /tmp/lb.XXXXXX)
	chmod 755 "$SANDBOX"
	mkdir -m 1777 "$SANDBOX/tmp" "$SANDBOX/work"
	cd "$SANDBOX/work" || return
	# Everything that a test starts inherits this, which is how leftovers are told from strangers.
	export TMPDIR=$SANDBOX/tmp
}

teardown() {
	local pid
	for pid in $(started_processes); do
		kill -KILL "$pid" 2>/dev/null || true
	done
	rm -rf "$SANDBOX"
}

# started_processes [NAME]: ids of the live processes that this test started.
started_processes() {
	local file pid name
	while read -r file; do
		pid=${file//[^0-9]/}
		read -r name 2>/dev/null <"/proc/$pid/comm" || continue
		# shellcheck disable=SC2053 # NAME is a pattern.
		if [[ $name == ${1:-*} ]]; then
			echo "$pid"
		fi
	done < <(TMPDIR='' grep -lzsx "TMPDIR=$SANDBOX/tmp" /proc/[0-9]*/environ || true)
}

# eventually COMMAND...: retries for up to 20 s.
eventually() {
	local deadline=$((SECONDS + 20))
	until "$@"; do
		if ((SECONDS > deadline)); then
			echo "never true: $*" >&2
			return 1
		fi
		sleep 0.02
	done
}

nothing_left() {
	[[ -z $(started_processes) && -z $(ls -A "$SANDBOX/tmp") ]]
}

# value KEY [FILE]: the estimate of a key such as 1_cpus.basic.tracing_enabled.ns_per_event.
value() {
	jq -e --arg cpus "${1%%.*}" --arg key "${1#*.}" '.average[$cpus][$key]' "${2:-benchmarks.json}"
}

# holds EXPRESSION: arithmetic on real numbers.
holds() {
	jq -en "$1" >/dev/null || {
		echo "false: $1" >&2
		return 1
	}
}
