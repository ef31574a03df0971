#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# However a sweep ends, the machine comes back.

load helpers

setup_file() {
	mount -t tmpfs tmpfs /sys/fs/cgroup
	mkdir "$CPUSETS"
	mount -t cgroup -o cpuset cpuset "$CPUSETS"
}

make_cpuset() {
	mkdir "$CPUSETS/$1"
	echo "$2" >"$CPUSETS/$1/cpuset.cpus"
	echo 0 >"$CPUSETS/$1/cpuset.mems"
}

# The machine's state, with the cpuset and affinity of two bystanders.
whole_state() {
	machine_state
	cat "/proc/$CONFINED/cpuset"
	grep -h Cpus_allowed_list "/proc/$CONFINED/status" "/proc/$PINNED/status"
}

is_as_before() {
	[[ $(whole_state) == "$BEFORE" ]] && nothing_left
}

# Returns once the runner is measuring in the kernel, with CPUs 1 and 3 offline.
start_sweep() {
	make_cpuset docker 0-3
	make_cpuset docker/odd 1,3
	TMPDIR='' sleep 300 3>&- &
	CONFINED=$!
	TMPDIR='' taskset -c 3 sleep 300 3>&- &
	PINNED=$!
	echo "$CONFINED" >"$CPUSETS/docker/odd/tasks"
	patiently grep -q 'Cpus_allowed_list:.3$' "/proc/$PINNED/status"
	BEFORE=$(whole_state)
	env --default-signal "$BENCH" --hotplug --only kernel --cpus 1,2 --time 100 --precision 0 \
		--timeout 120 >log 2>&1 3>&- &
	RUNNER=$!
	patiently pgrep '^lttng-bench/2$'
	online_is 0,2
	[[ -z $(<"$CPUSETS/docker/odd/cpuset.cpus") ]]
}

# ends_with STATUS: of the runner.
ends_with() {
	local status=0
	wait "$RUNNER" || status=$?
	cat log
	[[ $status == "$1" ]]
}

comes_back() {
	patiently is_as_before || diff <(echo "$BEFORE") <(whole_state)
	is_as_before
	kill "$CONFINED" "$PINNED"
}

# The guardians are stopped first, so that none sees the runner die.
kill_runner_and_guardians() {
	local guardians
	mapfile -t guardians < <(started_processes bench-guardian)
	kill -STOP "${guardians[@]}"
	kill -KILL "$RUNNER" "${guardians[@]}"
	ends_with 137
	patiently has_no_process
	online_is 0,2
	[[ -n $(lttng_modules) ]]
	rm -r "${TMPDIR:?}"/lttng-bench.*
}

has_no_process() {
	[[ -z $(started_processes) ]]
}

survives_signal() {
	start_sweep
	kill "-$1" "$RUNNER"
	ends_with $((128 + $(kill -l "$1")))
}

@test "SIGINT in mid-sweep restores everything before the runner ends" {
	survives_signal INT
	is_as_before
	comes_back
}

@test "SIGTERM does too" {
	survives_signal TERM
	is_as_before
	comes_back
}

@test "SIGHUP does too" {
	survives_signal HUP
	is_as_before
	comes_back
}

@test "so does an error: the daemon is killed" {
	start_sweep
	kill -KILL "$(started_processes lttng-sessiond)"
	ends_with 1
	is_as_before
	comes_back
}

@test "after a crash the guardian restores everything" {
	survives_signal SEGV
	comes_back
}

@test "after SIGKILL too; until then no other run may start" {
	start_sweep
	run -1 "$BENCH" --hotplug --only basic -o second
	[[ $output == *'another run holds /run/lttng-bench.hotplug'* ]]
	run -1 "$BENCH" doctor --restore
	online_is 0,2
	kill -KILL "$RUNNER"
	ends_with 137
	comes_back
}

@test "if the guardians die too, doctor --restore repairs the machine" {
	start_sweep
	kill_runner_and_guardians
	"$BENCH" doctor --restore
	comes_back
}

@test "so does the next run, which then has every CPU" {
	start_sweep
	kill_runner_and_guardians
	"$BENCH" --only basic --cpus 1 "${QUICK[@]}"
	jq -e '.cpus["1_cpus"].online == "0-3"' benchmarks.json
	comes_back
}

@test "with a gap in the online CPUs, in a cpuset, the sweep uses only what it was given" {
	local before
	echo 0 >"$CPUS/cpu1/online"
	make_cpuset lab 0,3
	before=$(machine_state)
	(
		echo "$BASHPID" >"$CPUSETS/lab/tasks"
		exec "$BENCH" --hotplug --only basic,kernel "${QUICK[@]}"
	)
	machine_is "$before"
	jq -e '.cpus == {"2_cpus": {used: "0,3", online: "0,3"}, "1_cpus": {used: "0", online: "0"}}' \
		benchmarks.json
}

@test "pinning under taskset counts and uses only the allowed CPUs, of eight possible" {
	echo 0 >"$CPUS/cpu1/online"
	run -2 "$BENCH" --cpus 4
	[[ $output == *'only 3 are online and allowed (by id: 0,2-3)'* ]]
	taskset -c 1-3 "$BENCH" --only basic,kernel "${QUICK[@]}"
	jq -e '.cpus == {"1_cpus": {used: "2", online: "0,2-3"}, "2_cpus": {used: "2-3", online: "0,2-3"}}
		and ([.details[][].proof.tracing_enabled | .emitted == .read_back] == [true, true, true, true])' \
		benchmarks.json
	# 4 x 512 KiB for each possible CPU.
	holds "$(value 1_cpus.basic.tracing_enabled.buffer_memory_bytes) >= 8 * 4 * 512 * 1024"
}

@test "where hotplug cannot work it says so, and measures nothing" {
	local before
	before=$(machine_state)
	run -1 as_nobody "$BENCH" --hotplug
	[[ $output == *'Permission denied (run as root, or drop --hotplug)'* ]]
	run -1 taskset -c 2,3 "$BENCH" --hotplug
	[[ $output == *'CPUs that cannot go offline (0) are not all allowed'* ]]
	run -1 unshare -m sh -c "mount -o remount,bind,ro /sys && exec '$BENCH' --hotplug"
	[[ $output == *'cannot offline CPU 3: Read-only file system'* ]]
	[[ ! -e benchmarks.json ]]
	machine_is "$before"
}
