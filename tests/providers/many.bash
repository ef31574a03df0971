# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash

# many_events COUNT: a .tp file of that many events, in four shapes.
many_events() {
	local i
	local shapes=(
		'TP_ARGS(int, a), TP_FIELDS(ctf_integer(int, a, a))'
		'TP_ARGS(const char *, s, long, a), TP_FIELDS(ctf_string(s, s) ctf_integer(long, a, a))'
		'TP_ARGS(void *, p, double, x), TP_FIELDS(ctf_integer_hex(void *, p, p) ctf_float(double, x, x))'
		'TP_ARGS(const int *, v, unsigned, n), TP_FIELDS(ctf_sequence(int, v, v, unsigned, n))'
	)
	for ((i = 0; i < $1; i++)); do
		echo "TRACEPOINT_EVENT(many, event_$i, ${shapes[i % 4]})"
	done
}
