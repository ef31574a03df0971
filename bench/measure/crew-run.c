/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "measure/crew-private.h"

static bool collect(struct crew *crew, struct slice *slice, size_t step, GError **error)
{
	struct board *board = crew->board;
	double total_ns = 0;

	slice->preempted = false;
	for (size_t lane = 0; lane < board->lanes; lane++) {
		const struct board_reading *reading = &board_readings(board, lane)[step];

		if (!crew_check_state(crew, slice->variant, reading->state, error))
			return false;
		if (reading->migrated)
			return error_set(error,
					 "a worker was moved off CPU %u: did the CPU go offline?",
					 crew->bench->cpus[lane]);
		total_ns += (double)reading->duration_ns;
		slice->preempted |= reading->preempted;
	}
	if (slice->time_each)
		slice_set_latencies(slice, board_samples(board),
				    (size_t)slice->iterations * board->lanes);
	else
		slice->readings[0] = total_ns / board->lanes / (double)slice->iterations;
	return true;
}

static bool run_batch(struct crew *crew, struct slice *slices, size_t count, GError **error)
{
	struct board *board = crew->board;

	for (size_t i = 0; i < count; i++) {
		g_assert(!slices[i].time_each || slices[i].iterations <= BOARD_SAMPLES_MAX);
		board->steps[i] = (struct board_step){
			.lead_in = slices[i].lead_in,
			.iterations = slices[i].iterations,
			.pause_ns = slices[i].pause_ns,
			.expected_ns = slices[i].expected_ns,
			.variant = (uint32_t)slices[i].variant,
			.time_each = slices[i].time_each,
		};
	}
	if (slices->expected_ns)
		ticks_refresh(&crew->bench->ticks);
	board->ticks = crew->bench->ticks;
	board->step_count = (uint32_t)count;
	board->pending = board->lanes;
	crew_wake(crew, slices[0].variant, 1, 0);
	if (!crew_await(crew, "finish its slice", error))
		return false;
	crew->bench->ticks = board->ticks;
	for (size_t i = 0; i < count; i++)
		if (!collect(crew, &slices[i], i, error))
			return false;
	return true;
}

bool crew_run(struct crew *crew, struct slice *slices, size_t count, GError **error)
{
	for (size_t done = 0, batch; done < count; done += batch) {
		/* The board holds one step's latencies. */
		batch = slices[done].time_each ? 1 : MIN(count - done, BOARD_STEPS_MAX);
		if (!run_batch(crew, slices + done, batch, error))
			return false;
	}
	return true;
}
