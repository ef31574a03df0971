/* SPDX-License-Identifier: GPL-2.0-or-later */
/* main() of every worker: takes a seat on the board, and times the slices that it is given. */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "workers/board.h"
#include "workers/tracer.h"
#include "workers/workload.h"

#define CPUS_MAX 8192

static struct board *board;
static bool cpu_clock_is_fine;

static enum tracing_state tracing_state(void)
{
	if (workload_tracing_is(true))
		return TRACING_ON;
	return workload_tracing_is(false) ? TRACING_OFF : TRACING_MIXED;
}

static long sleep_count(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

/* Some boards count CPU time in whole ticks, which says nothing about one slice. */
static bool check_cpu_clock(void)
{
	uint64_t last_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);

	for (int i = 0; i < 3; i++) {
		uint64_t now_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);

		if (now_ns == last_ns)
			return false;
		last_ns = now_ns;
	}
	return true;
}

static void time_loop(const struct board_step *step, struct board_reading *reading)
{
	long sleeps = sleep_count();

	workload_run(step->lead_in);

	uint64_t cpu_start_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
	uint64_t start_ns = clock_now_ns();

	workload_run(step->iterations);

	uint64_t wall_ns = clock_now_ns() - start_ns;
	uint64_t cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_start_ns;

	/*
	 * The CPU clock encloses the other, so it reads less only if we were off the CPU. Unless we
	 * slept, which is then tracing's doing, that time is someone else's. Taking it out, and not
	 * the slice, matters: a long slice is the likeliest to be preempted, and holds the rare
	 * costs.
	 */
	reading->preempted = cpu_clock_is_fine && cpu_ns < wall_ns && sleep_count() == sleeps;
	reading->duration_ns = reading->preempted ? cpu_ns : wall_ns;
}

static void time_each(const struct board_step *step, uint32_t *samples_ns)
{
	for (uint64_t i = 0; i < step->iterations; i++)
		samples_ns[i] = 0;
	for (uint64_t i = 0; i < step->lead_in; i++)
		workload_fire(i);
	for (uint64_t i = 0; i < step->iterations; i++) {
		uint64_t start_ns = clock_now_ns();

		workload_fire(i);

		uint64_t duration_ns = clock_now_ns() - start_ns;

		samples_ns[i] = duration_ns > UINT32_MAX ? UINT32_MAX : (uint32_t)duration_ns;
	}
}

static void take_step(const struct board_seat *seat, size_t lane, uint32_t index)
{
	struct board_step *step = &board->steps[index];
	struct board_reading reading = { 0 };
	enum tracing_state before = tracing_state();

	ticks_avoid(&board->ticks, step->expected_ns, lane == 0);
	board_meet(&step->arrived, board->lanes);
	if (step->time_each)
		time_each(step, board_samples(board) + lane * step->iterations);
	else
		time_loop(step, &reading);
	reading.state = (uint8_t)(tracing_state() == before ? before : TRACING_MIXED);
	reading.migrated = sched_getcpu() != (int)seat->cpu;
	board_readings(board, lane)[index] = reading;
	if (lane == 0)
		board->progress++;
	if (step->pause_ns) {
		const struct timespec pause = clock_timespec(step->pause_ns);

		nanosleep(&pause, NULL);
	}
}

static void pin(unsigned int cpu)
{
	cpu_set_t set[CPUS_MAX / CPU_SETSIZE] = { 0 };

	CPU_SET_S(cpu, sizeof(set), set);
	if (sched_setaffinity(0, sizeof(set), set))
		err(1, "cannot move to CPU %u", cpu);
}

static void *serve(void *data)
{
	struct board_seat *seat = data;
	size_t lane = (size_t)(seat - board->seats) % board->lanes;

	pin(seat->cpu);
	board_report(board);
	for (uint32_t step; (step = board_await_turn(seat)) != BOARD_QUIT;) {
		take_step(seat, lane, step++);
		if (step < board->step_count)
			board_wake(board_seat(board, board->steps[step].variant, lane), step);
		else
			board_report(board);
	}
	return NULL;
}

/* Page-aligned, so that what is linked after it, such as libmd, lies alike in both builds. */
__attribute__((aligned(4096), noinline)) static void serve_lanes(struct board_seat *seats)
{
	for (uint32_t i = 1; i < board->lanes_per_process; i++) {
		pthread_t thread;

		if ((errno = pthread_create(&thread, NULL, serve, &seats[i])))
			err(1, "cannot start a thread");
	}
	serve(seats);
}

int main(int argc, char **argv)
{
	uint64_t main_ns = clock_now_ns();

	if (argc != 2)
		errx(2, "this program is for lttng-bench to start");
	board = board_attach();

	struct board_seat *seat = &board->seats[strtoul(argv[1], NULL, 10)];

	seat->main_ns = main_ns;
	seat->state = tracing_state();
	if (!board->startup_only) {
		tracer_inspect(seat->library, sizeof(seat->library));
		tracer_touch_buffers();
		cpu_clock_is_fine = check_cpu_clock();
		workload_setup(board->argument);
	}
	serve_lanes(seat);
	seat->exit_ns = clock_now_ns();
	return 0;
}
