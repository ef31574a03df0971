#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Our daemon is private in every setting, and nobody else's is touched or heard.
# shellcheck disable=SC2016 # Scripts for on_own_machine expand there.

load helpers

@test "root gets a mount namespace, and leaves nothing in /run or /dev/shm" {
	need_namespaces
	on_own_machine 64m '"$BENCH" '"${QUICK[*]}"'; [[ -z $(find /run /dev/shm -name "*lttng*" -o -path "/dev/shm/*") ]]'
	json '.environment.isolation == "mount namespace"'
	measured_tracing
}

@test "another user gets a user namespace" {
	unprivileged unshare --user --map-current-user --mount true || skip "user namespaces are not allowed"
	unprivileged "$BENCH" "${QUICK[@]}"
	json '.environment.isolation == "user namespace"'
	measured_tracing
}

@test "where namespaces are forbidden, root without capabilities measures and leaves nothing" {
	need_namespaces
	on_own_machine 64m 'setpriv --bounding-set=-all "$NO_NAMESPACES" "$BENCH" '"${QUICK[*]}"'
		[[ -z $(find /run /dev/shm -name "*lttng*" -o -path "/dev/shm/*") ]]'
	json '.environment.isolation == "redirection"'
	measured_tracing
	nothing_left
}

@test "where namespaces are forbidden, another user measures too" {
	unprivileged "$NO_NAMESPACES" "$BENCH" "${QUICK[@]}"
	json '.environment.isolation == "redirection"'
	measured_tracing
	nothing_left
}

@test "a system session that records every event changes nothing, and is not changed" {
	need_namespaces
	HOME=$PWD on_own_machine 64m '
		lttng-sessiond --no-kernel --daemonize --pidfile "$PWD/theirs.pid" 3>&-
		lttng create theirs --output "$PWD/trace"
		lttng enable-event --userspace --all
		lttng start
		lttng list theirs >before
		"$BENCH" -o private '"${QUICK[*]}"'
		"$NO_NAMESPACES" "$BENCH" -o redirected '"${QUICK[*]}"'
		lttng list theirs >after
		lttng destroy
		kill "$(cat theirs.pid)"'
	diff before after
	[[ -z $(find trace -type f) ]]
	measured_tracing private/benchmarks.json
	measured_tracing redirected/benchmarks.json
}

@test "an inherited environment that would falsify the measurement is overridden" {
	for wrapper in env "$NO_NAMESPACES"; do
		LTTNG_HOME=/no/such/home LTTNG_UST_REGISTER_TIMEOUT=0 LTTNG_UST_DEBUG=1 LTTNG_RUNDIR=/no/such \
			LTTNG_UST_APP_PATH=/no/such "$wrapper" "$BENCH" "${QUICK[@]}"
		measured_tracing
	done
}

@test "a /dev/shm that is too small is reported beforehand, unless a namespace can replace it" {
	need_namespaces
	run -1 on_own_machine 1m '"$NO_NAMESPACES" "$BENCH" '"${QUICK[*]}"
	[[ $output == *"need "*" in /dev/shm, which has 1.0"*"MiB free"*--shm-size* && $output != *measuring* ]]
	on_own_machine 1m '"$BENCH" '"${QUICK[*]}"
	measured_tracing
}

@test "results can go to /dev/shm, and TMPDIR can be long" {
	need_namespaces
	mkdir "$(printf 'x%.0s' {1..120})"
	TMPDIR=$(echo "$PWD"/x*) on_own_machine 64m '"$BENCH" -o /dev/shm '"${QUICK[*]}"'; cp /dev/shm/benchmarks.json .'
	measured_tracing
}

@test "two runs at once do not corrupt each other" {
	for wrapper in env "$NO_NAMESPACES"; do
		"$wrapper" "$BENCH" "${QUICK[@]}" 3>&- &
		"$wrapper" "$BENCH" "${QUICK[@]}"
		wait $!
		measured_tracing
		holds "$(value "$ENABLED") / $(cut -d= -f2 "jenkins_plot_data/$ENABLED.properties") - 1 | fabs < 1e-5"
	done
	nothing_left
}
