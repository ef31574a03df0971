/* SPDX-License-Identifier: GPL-2.0-only */
#include "run.h"

#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/sched/task.h>
#include <linux/timekeeping.h>
#include <linux/topology.h>

#include "loops.h"

/*
 * The longest stretch without preemption: under a millisecond of ordinary events, far from the
 * lockup and stall detectors, and enough empty iterations to dwarf the check between stretches.
 */
#define STRETCH_ITERATIONS 4096U

static void fail(struct run *run, int error)
{
	atomic_cmpxchg(&run->failure, 0, error);
}

static bool has_failed(const struct run *run)
{
	return atomic_read(&run->failure) != 0;
}

/* The scheduler moves a bound thread when its CPU goes offline. */
static void check_cpu(const struct lane *lane)
{
	if (raw_smp_processor_id() != lane->cpu)
		fail(lane->run, -ENXIO);
}

static void meet(const struct lane *lane, unsigned int step)
{
	struct run *run = lane->run;
	int everyone = (int)((step + 1) * run->lane_count);

	atomic_inc(&run->arrivals);
	do {
		cond_resched();
		check_cpu(lane);
		cpu_relax();
	} while (atomic_read(&run->arrivals) < everyone && !has_failed(run));
}

/* Other tasks run only between stretches, while the watch is stopped. */
static void time_loop(const struct lane *lane, const struct loop *loop, struct fibonacci *state,
		      u32 iterations, struct kbench_reading *reading)
{
	while (iterations && !has_failed(lane->run)) {
		u64 start_ns;

		preempt_disable();
		start_ns = ktime_get_ns();
		do {
			u32 stretch = min(iterations, STRETCH_ITERATIONS);

			loop->run(state, stretch);
			iterations -= stretch;
		} while (iterations && !need_resched() && !has_failed(lane->run));
		reading->duration_ns += ktime_get_ns() - start_ns;
		reading->preempted |= iterations != 0;
		check_cpu(lane);
		preempt_enable();
		cond_resched();
	}
}

static void time_each(const struct lane *lane, const struct loop *loop, struct fibonacci *state,
		      u32 iterations)
{
	u32 i;

	for (i = 0; i < iterations && !has_failed(lane->run); i++) {
		struct kbench_reading one = { 0 };

		time_loop(lane, loop, state, 1, &one);
		lane->samples_ns[i] = (u32)min_t(u64, one.duration_ns, U32_MAX);
	}
}

static void take_step(const struct lane *lane, unsigned int index, struct fibonacci *state)
{
	const struct kbench_step *step = &lane->run->steps[index];
	const struct loop *loop = &loops[step->loop];
	struct kbench_reading *reading = &lane->readings[index];
	struct kbench_reading untimed = { 0 };

	reading->probes_before = (u16)loop_probes(loop);
	meet(lane, index);
	time_loop(lane, loop, state, step->lead_in, &untimed);
	if (lane->samples_ns)
		time_each(lane, loop, state, step->iterations);
	else
		time_loop(lane, loop, state, step->iterations, reading);
	reading->probes_after = (u16)loop_probes(loop);
	if (step->pause_us)
		usleep_range(step->pause_us, step->pause_us + step->pause_us / 8);
}

static int serve(void *data)
{
	const struct lane *lane = data;
	struct run *run = lane->run;
	struct fibonacci state = { 0, 1 };
	unsigned int i;

	for (i = 0; i < run->step_count && !has_failed(run); i++)
		take_step(lane, i, &state);
	if (atomic_dec_and_test(&run->running))
		complete(&run->finished);
	return 0;
}

static int create_thread(struct run *run, struct lane *lane)
{
	struct task_struct *thread = kthread_create_on_node(
		serve, lane, cpu_to_node((int)lane->cpu), "lttng-bench/%u", lane->cpu);

	if (IS_ERR(thread))
		return (int)PTR_ERR(thread);
	kthread_bind(thread, lane->cpu);
	/* The reference lets us wait for a thread that has ended by itself. */
	lane->thread = get_task_struct(thread);
	lane->run = run;
	return 0;
}

static int start_and_wait(struct run *run)
{
	unsigned int i;
	long left;

	for (i = 0; i < run->lane_count; i++) {
		int error = create_thread(run, &run->lanes[i]);

		if (error)
			return error;
	}
	for (i = 0; i < run->lane_count; i++)
		wake_up_process(run->lanes[i].thread);
	left = wait_for_completion_killable_timeout(&run->finished, KBENCH_RUN_SECONDS_MAX * HZ);
	if (left < 0)
		return -EINTR;
	return left ? 0 : -ETIMEDOUT;
}

int run_execute(struct run *run)
{
	unsigned int i;

	atomic_set(&run->failure, 0);
	atomic_set(&run->arrivals, 0);
	atomic_set(&run->running, (int)run->lane_count);
	init_completion(&run->finished);
	fail(run, start_and_wait(run));
	/* No thread may be in this module's code once the caller can close the file. */
	for (i = 0; i < run->lane_count && run->lanes[i].thread; i++) {
		kthread_stop(run->lanes[i].thread);
		put_task_struct(run->lanes[i].thread);
	}
	return atomic_read(&run->failure);
}
