/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workers/ticks.h"

#define STALE_NS (5 * NS_PER_S)
#define GAP_NS_MIN (2 * NS_PER_US)
#define GAP_READINGS_MIN 10
#define GAPS_MAX 256
/* How far from its time a tick may come. */
#define JITTER_NS (10 * NS_PER_US)
/* What a worker needs before its slice: to meet the others, and to read its CPU clock. */
#define MARGIN_NS (30 * NS_PER_US)

/* Spins until the clock jumps, and returns when that began; or until `end_ns`, and returns 0. */
static uint64_t await_gap_ns(uint64_t end_ns)
{
	uint64_t before_ns = clock_now_ns(), last_ns = clock_now_ns();

	while (last_ns < end_ns) {
		uint64_t now_ns = clock_now_ns();

		if (now_ns - last_ns > GAP_NS_MIN + GAP_READINGS_MIN * (last_ns - before_ns))
			return last_ns;
		before_ns = last_ns;
		last_ns = now_ns;
	}
	return 0;
}

static bool recurs(uint64_t gap_ns, const uint64_t *gaps_ns, size_t count)
{
	/* The second also serves 300 and 1000 Hz. */
	static const uint64_t periods_ns[] = { NS_PER_S / 250, NS_PER_S / 100 };

	for (size_t i = 0; i < count; i++) {
		uint64_t apart_ns = gaps_ns[i] > gap_ns ? gaps_ns[i] - gap_ns : gap_ns - gaps_ns[i];

		for (size_t p = 0; p < sizeof(periods_ns) / sizeof(*periods_ns); p++)
			if (apart_ns + JITTER_NS > periods_ns[p] &&
			    apart_ns < periods_ns[p] + JITTER_NS)
				return true;
	}
	return false;
}

void ticks_select(struct ticks *ticks, const uint64_t *gaps_ns, size_t count)
{
	ticks->count = 0;
	for (size_t i = 0; i < count && ticks->count < TICKS_MAX; i++)
		if (recurs(gaps_ns[i], gaps_ns, count))
			ticks->phases_ns[ticks->count++] = (uint32_t)(gaps_ns[i] % TICKS_CYCLE_NS);
}

void ticks_refresh(struct ticks *ticks)
{
	uint64_t start_ns = clock_now_ns(), gaps_ns[GAPS_MAX];
	size_t count = 0;

	if (ticks->watched_ns && start_ns - ticks->watched_ns < STALE_NS)
		return;
	while (count < GAPS_MAX && (gaps_ns[count] = await_gap_ns(start_ns + TICKS_CYCLE_NS)))
		count++;
	/* That many are the steps of a coarse clock. */
	ticks_select(ticks, gaps_ns, count < GAPS_MAX ? count : 0);
	ticks->watched_ns = start_ns;
}

/* The tick that comes next, and when. */
static uint32_t *find_next(struct ticks *ticks, uint64_t now_ns, uint64_t *due_ns)
{
	uint64_t phase_ns = now_ns % TICKS_CYCLE_NS;
	uint32_t *next = NULL;

	*due_ns = UINT64_MAX;
	for (uint32_t *tick = ticks->phases_ns; tick < ticks->phases_ns + ticks->count; tick++) {
		uint64_t at_ns =
			now_ns - phase_ns + *tick + (*tick > phase_ns ? 0 : TICKS_CYCLE_NS);

		if (at_ns < *due_ns) {
			*due_ns = at_ns;
			next = tick;
		}
	}
	return next;
}

void ticks_avoid(struct ticks *ticks, uint64_t duration_ns, bool follow)
{
	uint64_t needed_ns = duration_ns + MARGIN_NS;

	if (!duration_ns || needed_ns * ticks->count > TICKS_CYCLE_NS / 2)
		return;
	for (uint32_t waits = 0; waits < ticks->count; waits++) {
		uint64_t now_ns = clock_now_ns(), due_ns;
		uint32_t *next = find_next(ticks, now_ns, &due_ns);

		if (due_ns - now_ns > needed_ns)
			return;
		for (uint64_t gap_ns; (gap_ns = await_gap_ns(due_ns + JITTER_NS));)
			if (follow && gap_ns + JITTER_NS > due_ns)
				*next = (uint32_t)(gap_ns % TICKS_CYCLE_NS);
	}
}
