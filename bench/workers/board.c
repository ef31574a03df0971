/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workers/board.h"

#include <err.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/clock.h"

/* Past this, the lane that we wait for has lost its CPU, and spinning only keeps it from ours. */
#define SPIN_NS NS_PER_MS

struct board *board_attach(void)
{
	struct stat status;
	void *board = fstat(BOARD_FD, &status)
			      ? MAP_FAILED
			      : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
				     MAP_SHARED, BOARD_FD, 0);

	if (board == MAP_FAILED)
		err(2, "this program is for lttng-bench to start; cannot map its board");
	return board;
}

void board_report(struct board *board)
{
	if (--board->pending == 0)
		sem_post(&board->done);
}

uint32_t board_await_turn(struct board_seat *seat)
{
	while (sem_wait(&seat->turn))
		;
	return seat->step;
}

void board_meet(_Atomic uint32_t *arrived, uint32_t count)
{
	const struct timespec nap = clock_timespec(20 * NS_PER_US);
	uint64_t start_ns = clock_now_ns();

	++*arrived;
	while (*arrived < count)
		if (clock_now_ns() - start_ns > SPIN_NS)
			nanosleep(&nap, NULL);
}
