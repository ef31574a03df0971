/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Timer ticks are the commonest interruption, and one can take a quarter of a slice: the kernel's
 * own, and in a virtual machine each host's, which show only as gaps in the clock. Dropping the
 * slices that they hit would drop long ones most often. Waiting for them beforehand is fair.
 *
 * The runner finds them, and the workers wait for them. Both link this, so it uses only libc.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/clock.h"

/* Ticks at 100, 250, 300 and 1000 Hz all repeat after this long. */
#define TICKS_CYCLE_NS (20 * NS_PER_MS)
#define TICKS_MAX 64

struct ticks {
	uint64_t watched_ns; /* When they were looked for; 0 if never. */
	uint32_t count;
	uint32_t phases_ns[TICKS_MAX]; /* When each comes: the clock modulo the cycle. */
};

/* Spins for a cycle to find them, unless that was done in the last few seconds. */
void ticks_refresh(struct ticks *ticks);

/* Keeps those of one cycle's gaps, given by when they began, that come at a tick's rate. */
void ticks_select(struct ticks *ticks, const uint64_t *gaps_ns, size_t count);

/*
 * Spins until no tick would fall within `duration_ns`, if that is short enough to fit between
 * them. A host's clock drifts against ours, so one caller should `follow` the ticks that it sees.
 */
void ticks_avoid(struct ticks *ticks, uint64_t duration_ns, bool follow);
