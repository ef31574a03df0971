/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "suite/catalog.h"

#include <glib.h>

#define OUR_EVENTS "lttng_bench*"

#define PAYLOAD(bytes)                                                                             \
	{                                                                                          \
		"payload-" #bytes, "an event with a " #bytes "-byte sequence",                     \
			BENCHMARK_PROCESSES, "basic-baseline", "payload-ust", bytes, OUR_EVENTS,   \
			1, (bytes) + 8, 1000000                                                    \
	}

#define STARTUP(count)                                                                             \
	{                                                                                          \
		"startup-" #count, "start-up and exit of a program with " #count " tracepoint(s)", \
			BENCHMARK_STARTUP, "basic-baseline", "startup-" #count "-ust", 0,          \
			OUR_EVENTS, 1, 8, 0                                                        \
	}

const struct benchmark catalog[] = {
	{ "basic", "a Fibonacci step; the event holds one int", BENCHMARK_PROCESSES,
	  "basic-baseline", "basic-ust", 0, OUR_EVENTS, 1, 8, 10000000 },
	{ "sha2", "SHA-256 of 1 KiB; the event holds a 5-character string", BENCHMARK_PROCESSES,
	  "sha2-baseline", "sha2-ust", 0, OUR_EVENTS, 1, 8, 1000000 },
	{ "gen-tp", "the basic step, then 16 generated tracepoints", BENCHMARK_PROCESSES,
	  "basic-baseline", "gen-tp-ust", 0, OUR_EVENTS, 16, 8192, 1000000 },
	{ "kernel", "a kernel tracepoint with one int", BENCHMARK_KERNEL, NULL, NULL, 0, OUR_EVENTS,
	  1, 8, 1000000 },
	{ "threads", "basic, on threads of one process", BENCHMARK_THREADS, "basic-baseline",
	  "basic-ust", 0, OUR_EVENTS, 1, 8, 10000000 },
	{ "no-lgpl", "basic, built without _LGPL_SOURCE", BENCHMARK_PROCESSES, "basic-baseline",
	  "no-lgpl-ust", 0, OUR_EVENTS, 1, 8, 10000000 },
	{ "tracef", "the basic step, then tracef() of one int", BENCHMARK_PROCESSES,
	  "basic-baseline", "tracef-ust", 0, "lttng_ust_tracef:*", 1, 32, 10000000 },
	{ "tracelog", "the basic step, then tracelog() of one int", BENCHMARK_PROCESSES,
	  "basic-baseline", "tracelog-ust", 0, "lttng_ust_tracelog:*", 1, 128, 10000000 },
	PAYLOAD(0),
	PAYLOAD(16),
	PAYLOAD(64),
	PAYLOAD(256),
	PAYLOAD(1024),
	PAYLOAD(4096),
	STARTUP(1),
	STARTUP(100),
	STARTUP(1000),
};

const size_t catalog_size = G_N_ELEMENTS(catalog);

const struct benchmark *catalog_find(const char *name)
{
	for (size_t i = 0; i < catalog_size; i++)
		if (g_str_equal(catalog[i].name, name))
			return &catalog[i];
	return NULL;
}
