/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by crew.c, which starts and ends workers, and crew-run.c, which drives them. */
#pragma once

#include "measure/crew.h"
#include "workers/board.h"

struct crew {
	struct workbench *bench;
	const struct benchmark *benchmark;
	const struct variant *variants;
	struct crew_options options;
	struct board *board;
	int board_fd;
	int log_fd;  /* Every worker's output. */
	pid_t *pids; /* By seat; 0 where no process starts, or none is left. */
};

/* Posts a variant's seats at every `stride`-th lane. */
void crew_wake(struct crew *crew, size_t variant, size_t stride, uint32_t step);

/* Waits until board->pending is 0. `awaited` ends the sentence "a worker did not ...". */
bool crew_await(struct crew *crew, const char *awaited, GError **error);

/* Fails unless `state` is the right one for the variant. */
bool crew_check_state(struct crew *crew, size_t variant, enum tracing_state state, GError **error);
