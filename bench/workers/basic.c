/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Fibonacci step: as little work as keeps a loop alive, so that the tracepoint is the cost. */
#include "tracepoints/emit.h"
#include "workers/workload.h"

void workload_setup(unsigned int argument)
{
	EMIT_SETUP(argument);
}

void workload_run(uint64_t iterations)
{
	/*
	 * The compiler can neither drop nor merge these stores. Per thread, so no line is shared.
	 * The series starts past its first overflow and goes on from slice to slice, so that a
	 * filter passes the same share of a short slice as of a long one.
	 */
	static __thread volatile unsigned int side_effect[2] = { 1836311903, 2971215073 };
	unsigned int x = side_effect[0], y = side_effect[1];

	while (iterations--) {
		unsigned int z = x + y;

		x = y;
		y = z;
		side_effect[0] = x;
		side_effect[1] = y;
		EMIT(z);
	}
}

void workload_fire(uint64_t sequence)
{
	/* Scattered like the loop's values, so that a filter passes the same share of them. */
	EMIT_ONE((unsigned int)sequence * 2654435761U);
}

bool workload_tracing_is(bool enabled)
{
	return EMIT_STATE_IS(enabled);
}
