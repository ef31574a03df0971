#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later

load helpers

GETCPU=$BUILD/tests/plugins/slow-getcpu.so
CLOCK=$BUILD/tests/plugins/slow-clock.so

# finding LABEL: that finding of the last doctor, with its remedy, on one line.
finding() {
	tr -s ' \n' ' ' <<<"$(sed -E 's/^(ok|note|warning|error) /|&/' <<<"$output")" |
		tr '|' '\n' | grep -E "^[a-z]+ $1 "
}

# nanoseconds LABEL
nanoseconds() {
	finding "$1" | grep -oE '[0-9.]+ ns' | head -n 1 | cut -d ' ' -f 1
}

@test "doctor gives the real versions and every condition, and leaves nothing" {
	run -0 "$BENCH" doctor
	[[ $(finding LTTng-tools) == "ok LTTng-tools $(lttng-sessiond --version) " ]]
	[[ $(finding LTTng-UST) == "ok LTTng-UST $(pkg-config --modversion lttng-ust) " ]]
	[[ $(finding CPUs) == *" $(nproc) allowed "* ]]
	[[ $(finding /dev/shm) == *" MiB needed, "*" MiB free"* ]]
	for label in Isolation 'Clock source' Governor Turbo SMT Load 'Kernel benchmark'; do
		finding "$label"
	done
	holds "$(nanoseconds 'Clock read') > 0 and $(nanoseconds getcpu) > 0"
	[[ ${lines[-1]} == "Ready to measure"* ]]
	nothing_left
}

@test "doctor measures and names a slow getcpu plug-in, steady or stalling rarely" {
	for every in 1 2000; do
		LTTNG_UST_GETCPU_PLUGIN=$GETCPU SLOW_NS=1000 SLOW_EVERY=$every run -0 "$BENCH" doctor
		[[ $(finding getcpu) == warning*"$GETCPU"*"unset LTTNG_UST_GETCPU_PLUGIN"* ]]
		holds "$(nanoseconds getcpu) | . > 700 and . < 2000"
		[[ $(finding 'Clock read') != *PLUGIN* ]]
	done
}

@test "doctor measures and names a slow clock plug-in" {
	LTTNG_UST_CLOCK_PLUGIN=$CLOCK run -0 "$BENCH" doctor
	[[ $(finding 'Clock read') == warning*"$CLOCK"*"unset LTTNG_UST_CLOCK_PLUGIN"* ]]
	holds "$(nanoseconds 'Clock read') | . > 700 and . < 2000"
	[[ $output != *"slow clock loaded"* ]]
}

@test "the cost of a slow clock plug-in shows in a run, which records the plug-in" {
	LTTNG_UST_CLOCK_PLUGIN=$CLOCK PASSWORD=hunter2 run -0 "$BENCH" run --only basic --cpus 1 --time 0.3
	holds "$(value 1_cpus.basic.tracing_enabled.ns_per_event) > 900"
	[[ $(jq -r .environment.LTTNG_UST_CLOCK_PLUGIN benchmarks.json) == "$CLOCK" ]]
	run -1 grep hunter2 benchmarks.json
}

@test "doctor says that LTTng ignores a plug-in that does not load" {
	LTTNG_UST_GETCPU_PLUGIN=$PWD/absent.so run -0 "$BENCH" doctor
	[[ $(finding getcpu) == warning*"ignores LTTNG_UST_GETCPU_PLUGIN=$PWD/absent.so"* ]]
}

@test "doctor survives a plug-in that crashes, and blames that one" {
	ulimit -c 0
	LTTNG_UST_CLOCK_PLUGIN=$CLOCK CLOCK_CRASHES=1 LTTNG_UST_GETCPU_PLUGIN=$GETCPU run -1 "$BENCH" doctor
	[[ $(finding 'Clock read') == error*"$CLOCK"*"signal 6"* ]]
	[[ $(finding getcpu) != error* ]]
	nothing_left
}

@test "doctor names the programs that are missing, and exits 1" {
	run -1 env PATH="$PWD" "$BENCH" doctor
	[[ $(finding LTTng-tools) == error*"install lttng-tools"* ]]
	[[ $(finding Babeltrace) == error*"install babeltrace2"* ]]
}

@test "doctor counts only the CPUs that it is allowed" {
	first=$(taskset -pc $$ | grep -oE ': [0-9]+' | tr -d ': ')
	run -0 taskset -c "$first" "$BENCH" doctor
	[[ $(finding CPUs) == *" 1 allowed ($first), "* ]]
}

@test "doctor sees other work" {
	sh -c 'while :; do :; done' >&- 2>&- 3>&- &
	loop=$!
	run -0 "$BENCH" doctor
	kill "$loop"
	[[ $(finding Load) == warning*taskset* ]]
}

@test "doctor says what a small /dev/shm lacks where namespaces are forbidden" {
	unshare --mount true || skip "needs a mount namespace to make a small /dev/shm in"
	# shellcheck disable=SC2016 # The inner shell expands it.
	run -1 unshare --mount sh -c 'mount -t tmpfs -o size=1m tmpfs /dev/shm &&
		exec setpriv --bounding-set -sys_admin "$0" doctor' "$BENCH"
	[[ $(finding Isolation) == note*redirection* ]]
	[[ $(finding /dev/shm) == error*" MiB needed, 1.0 MiB free"*--shm-size=* ]]
}

@test "doctor refuses an argument" {
	run -2 "$BENCH" doctor now
	[[ $output == *'takes no argument, but got "now"' ]]
}
