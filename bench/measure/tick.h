/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The kernel's timer tick is the commonest interruption, and can take a tenth of a slice. Dropping
 * the slices that it hit would drop long ones most often. Waiting for it beforehand is fair.
 */
#pragma once

#include "base/clock.h"

#define TICK_MARGIN_NS (40 * NS_PER_US)

struct tick {
	uint64_t period_ns;
	uint64_t seen_ns; /* A moment just after one. */
};

/* Takes a few ticks the first time. */
struct tick tick_find(void);

/* Spins past the next tick if it would fall within `duration_ns`, and that is short enough. */
static inline void tick_avoid(struct tick tick, uint64_t duration_ns)
{
	if (!duration_ns || duration_ns > tick.period_ns / 4)
		return;

	uint64_t now_ns = clock_now_ns();
	uint64_t left_ns = tick.period_ns - (now_ns - tick.seen_ns) % tick.period_ns;

	if (left_ns < duration_ns + TICK_MARGIN_NS)
		while (clock_now_ns() - now_ns < left_ns)
			;
}
