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
	/* The compiler can neither drop nor merge these stores. Per thread, so no line is shared.
	 */
	static __thread volatile unsigned int side_effect[2] __attribute__((used));
	unsigned int x = 0, y = 1;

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
