/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `time-calls clock` and `time-calls getcpu` time one of the two calls that every event makes. */
#pragma once

/* The program writes a struct call_times here, because a plug-in may print. */
#define CALL_TIMES_FD 3

struct call_times {
	double libc_ns;	  /* What UST calls when there is no plug-in. */
	double system_ns; /* The same, forced through a system call. */
	double plugin_ns; /* Negative if no plug-in took over. */
};
