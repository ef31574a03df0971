#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The module by itself. Loop 0 is the baseline, 1 the disabled one, and 2 emits event 00.

load helpers

# A run of 100 s, in the background, whose threads are mostly asleep.
start_long_run() {
	"$DRIVE" "$1" 0 1000 1000 100000 >out 2>&1 3>&- &
	CALLER=$!
	patiently pgrep "^lttng-bench/${1##*,}\$"
}

@test "each chosen CPU emits exactly its events, across a gap in the CPU numbers" {
	echo 0 >"$CPUS/cpu1/online"
	load_module
	start_system_session '*'
	run -0 "$DRIVE" 3,0 2 5 200
	[[ ${lines[0]} == 'cpu 3: '[1-9]*' ns, 1 probes' ]]
	"$DRIVE" 2 33 1 70 0 each
	run -0 "$DRIVE" 0,2,3 1 1 100
	[[ ${lines[2]} == *' 0 probes' ]]
	"$DRIVE" 0,2,3 0 1 100
	lttng -q destroy
	run -0 bash -c "babeltrace2 theirs | grep -o 'lttng_bench.*cpu_id = .' | sort | uniq -c | tr -s ' '"
	[[ $output == " 1000 lttng_bench_event_00: { cpu_id = 0
 1000 lttng_bench_event_00: { cpu_id = 3
 70 lttng_bench_event_37: { cpu_id = 2" ]]
}

@test "only root can drive it, even through an open descriptor" {
	load_module
	"$DRIVE" </proc/lttng-bench
	run -1 as_nobody "$DRIVE" 0 0 1 1
	[[ $output == *'open: Permission denied' ]]
	as_nobody "$DRIVE" </proc/lttng-bench 2>refusal && false
	grep 'version: Operation not permitted' refusal
}

@test "a request out of bounds is refused" {
	local request
	load_module
	for request in ', 0 1 1' '0,0 0 1 1' '0 34 1 1' '0 0 0 1' '0 0 1025 1' '0 0 1 0' \
		'0 0 1 1073741825' '0 0 1 1 100001' '0 0 2 1 0 each' '0,1 0 1 8388609 0 each' \
		'0,1,2,3,4,5,6,7,8 0 1 1'; do
		# shellcheck disable=SC2086 # A list of arguments.
		[[ $("$DRIVE" $request 2>&1) == *'run: Invalid argument' ]]
	done
	for request in 4 8 4294967295; do
		[[ $("$DRIVE" "$request" 0 1 1 2>&1) == *'run: No such device or address' ]]
	done
}

@test "concurrent callers take turns, and a killed one frees the module at once" {
	load_module
	start_long_run 0,1
	"$DRIVE" 2,3 1 10 1000 >second 3>&- &
	local second=$!
	"$DRIVE" 2 1 10 1000 3>&- &
	local waiting=$!
	sleep 1
	[[ ! -s second ]]
	kill -KILL "$waiting"
	wait "$waiting" || [[ $? == 137 ]]
	kill -KILL "$CALLER"
	wait "$second"
	grep '^cpu 3: [1-9]' second
	run -1 pgrep '^lttng-bench/'
}

@test "a CPU that goes offline ends the run with an error" {
	load_module
	start_long_run 0,2
	echo 0 >"$CPUS/cpu3/online"
	kill -0 "$CALLER"
	echo 0 >"$CPUS/cpu2/online"
	wait "$CALLER" && false
	grep 'run: No such device or address' out
	"$DRIVE" 0,1 1 1 1
}

@test "it cannot be unloaded during a run, and can right after" {
	load_module
	start_long_run 1
	run -1 rmmod lttng_bench
	[[ $output == *'in use'* ]]
	kill -KILL "$CALLER"
	wait "$CALLER" || true
	rmmod lttng_bench
}

@test "one long slice trips neither the soft-lockup nor the RCU-stall detector" {
	local stall=/sys/module/rcupdate/parameters/rcu_cpu_stall_timeout
	load_module
	start_system_session 'lttng_bench_event_00'
	expect_warning "$RECORDS_LOST"
	# They now fire after 4 and 3 s.
	echo 2 >/proc/sys/kernel/watchdog_thresh
	echo 3 >"$stall"
	run timeout -s KILL 6 "$DRIVE" 1 2 1 1073741824
	echo 10 >/proc/sys/kernel/watchdog_thresh
	echo 21 >"$stall"
	[[ $status == 137 ]]
}
