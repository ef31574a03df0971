/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The board is the memory that the runner shares with its workers. A lane is one CPU, and a seat
 * is one variant's worker on one lane. The runner writes a list of steps and wakes each lane's
 * first seat; from there the workers hand the CPU to each other, so it never idles and the runner
 * never competes for it.
 */
#pragma once

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "workers/ticks.h"

#define BOARD_FD 3
#define BOARD_NAME "lttng-bench-board"
#define BOARD_STEPS_MAX 2048
#define BOARD_SAMPLES_MAX 8192
#define BOARD_QUIT UINT32_MAX
#define BOARD_LINE __attribute__((aligned(128)))

enum tracing_state {
	TRACING_OFF,
	TRACING_ON,
	TRACING_MIXED,
};

struct board_step {
	uint64_t lead_in, iterations, pause_ns, expected_ns;
	uint32_t variant;
	bool time_each;
	_Atomic uint32_t arrived; /* Lanes that are ready to start it. */
};

struct board_reading {
	uint64_t duration_ns;
	uint8_t state; /* enum tracing_state */
	bool preempted;
	bool migrated;
};

struct board_seat {
	sem_t turn;
	uint32_t step; /* What to do when `turn` is posted, or BOARD_QUIT. */
	uint32_t cpu;
	uint32_t state; /* enum tracing_state, on entering main. */
	uint64_t exec_ns, main_ns, exit_ns;
	char library[256]; /* The liblttng-ust that is loaded, if any. */
} BOARD_LINE;

struct board {
	uint32_t lanes, variants;
	uint32_t lanes_per_process;
	uint32_t argument;
	bool startup_only; /* No step will come, so the buffers need no warming. */
	struct ticks ticks;
	uint32_t step_count;
	_Atomic uint32_t gates_ready; /* Gates that are about to open together. */
	_Atomic uint32_t pending;     /* Whoever takes it to 0 posts `done`. */
	_Atomic uint32_t progress;    /* Grows with each step. */
	sem_t done;
	struct board_step steps[BOARD_STEPS_MAX];
	struct board_seat seats[]; /* By variant, then lane. Readings and samples follow. */
};

static inline size_t board_size(size_t variants, size_t lanes)
{
	return sizeof(struct board) + variants * lanes * sizeof(struct board_seat) +
	       lanes * (BOARD_STEPS_MAX * sizeof(struct board_reading) +
			BOARD_SAMPLES_MAX * sizeof(uint32_t));
}

static inline struct board_seat *board_seat(struct board *board, size_t variant, size_t lane)
{
	return &board->seats[variant * board->lanes + lane];
}

/* A lane's reading of each step. */
static inline struct board_reading *board_readings(struct board *board, size_t lane)
{
	return (struct board_reading *)board_seat(board, board->variants, 0) +
	       lane * BOARD_STEPS_MAX;
}

/* The latencies of a time_each step: those of lane 0, then of lane 1, with no gap. */
static inline uint32_t *board_samples(struct board *board)
{
	return (uint32_t *)board_readings(board, board->lanes);
}

static inline void board_wake(struct board_seat *seat, uint32_t step)
{
	seat->step = step;
	sem_post(&seat->turn);
}

/* The worker's side, in board.c. */
struct board *board_attach(void);
void board_report(struct board *board);
uint32_t board_await_turn(struct board_seat *seat);
/* Returns when `count` callers have come, at the same moment on all their CPUs. */
void board_meet(_Atomic uint32_t *arrived, uint32_t count);
