/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * gate SEAT PROGRAM...: waits, then becomes PROGRAM. The runner thus learns a worker's id, and
 * has a session track it, before the worker's first instruction. Being tiny, the gate also keeps
 * the unmapping of the runner's memory out of the start time.
 */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "workers/board.h"

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "this program is for lttng-bench to start");

	struct board *board = board_attach();
	struct board_seat *seat = &board->seats[strtoul(argv[1], NULL, 10)];

	board_report(board);
	board_await_turn(seat);
	if (board->startup_only)
		board_meet(&board->gates_ready, board->lanes / board->lanes_per_process);
	seat->exec_ns = clock_now_ns();
	execvp(argv[2], argv + 2);
	err(127, "cannot start %s", argv[2]);
}
