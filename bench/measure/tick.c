/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "measure/tick.h"

#define TICKS_WATCHED 3

/* The coarse clock moves at each tick, and only then. */
static uint64_t await_tick_ns(void)
{
	uint64_t coarse_ns = clock_read_ns(CLOCK_MONOTONIC_COARSE);

	while (clock_read_ns(CLOCK_MONOTONIC_COARSE) == coarse_ns)
		;
	return clock_now_ns();
}

struct tick tick_find(void)
{
	static struct tick tick;
	struct timespec resolution;

	if (tick.period_ns || clock_getres(CLOCK_MONOTONIC_COARSE, &resolution))
		return tick;
	tick.period_ns = (uint64_t)resolution.tv_nsec;
	tick.seen_ns = await_tick_ns();
	/* We can only see a tick late, so the earliest within the period is the best. */
	for (int i = 1; i < TICKS_WATCHED; i++) {
		uint64_t seen_ns = await_tick_ns();

		if ((seen_ns - tick.seen_ns) % tick.period_ns > tick.period_ns / 2)
			tick.seen_ns = seen_ns;
	}
	return tick;
}
