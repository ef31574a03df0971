/* SPDX-License-Identifier: GPL-2.0-only */
#include "request.h"

#include <linux/cpumask.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "run.h"

static bool step_is_valid(const struct kbench_step *step)
{
	return step->loop < KBENCH_LOOPS && step->lead_in <= KBENCH_ITERATIONS_MAX &&
	       step->iterations && step->iterations <= KBENCH_ITERATIONS_MAX &&
	       step->pause_us <= KBENCH_PAUSE_US_MAX;
}

static int read_steps(struct run *run, const struct kbench_request *request)
{
	struct kbench_step *steps;
	unsigned int i;
	int error;

	if (!request->step_count || request->step_count > KBENCH_STEPS_MAX)
		return -EINVAL;
	steps = vmemdup_user(u64_to_user_ptr(request->steps), request->step_count * sizeof(*steps));
	error = PTR_ERR_OR_ZERO(steps);
	if (error)
		return error;
	run->steps = steps;
	run->step_count = request->step_count;
	for (i = 0; i < run->step_count; i++)
		if (!step_is_valid(&steps[i]))
			return -EINVAL;
	if (request->samples && (run->step_count > 1 ||
				 (u64)steps->iterations * request->cpu_count > KBENCH_SAMPLES_MAX))
		return -EINVAL;
	return 0;
}

static size_t readings_size(const struct run *run)
{
	return run->step_count * sizeof(struct kbench_reading);
}

static size_t samples_size(const struct run *run)
{
	return run->steps->iterations * sizeof(u32);
}

static int add_lane(struct run *run, u32 cpu, bool with_samples)
{
	struct lane *lane = &run->lanes[run->lane_count];
	unsigned int i;

	if (cpu >= nr_cpu_ids || !cpu_online(cpu))
		return -ENXIO;
	for (i = 0; i < run->lane_count; i++)
		if (run->lanes[i].cpu == cpu)
			return -EINVAL;
	run->lane_count++;
	lane->cpu = cpu;
	lane->readings = kvzalloc_node(readings_size(run), GFP_KERNEL, cpu_to_node((int)cpu));
	if (with_samples)
		lane->samples_ns = kvzalloc_node(samples_size(run), GFP_KERNEL | __GFP_NOWARN,
						 cpu_to_node((int)cpu));
	return lane->readings && (!with_samples || lane->samples_ns) ? 0 : -ENOMEM;
}

static int read_lanes(struct run *run, const struct kbench_request *request)
{
	const u32 __user *cpus = u64_to_user_ptr(request->cpus);
	unsigned int i;
	int error = 0;

	if (!request->cpu_count || request->cpu_count > nr_cpu_ids)
		return -EINVAL;
	run->lanes = kvcalloc(request->cpu_count, sizeof(*run->lanes), GFP_KERNEL);
	if (!run->lanes)
		return -ENOMEM;
	for (i = 0; i < request->cpu_count && !error; i++) {
		u32 cpu;

		error = get_user(cpu, &cpus[i]) ?: add_lane(run, cpu, request->samples != 0);
		cond_resched();
	}
	return error;
}

static int write_results(const struct run *run, const struct kbench_request *request)
{
	char __user *readings = u64_to_user_ptr(request->readings);
	char __user *samples = u64_to_user_ptr(request->samples);
	unsigned int i;

	for (i = 0; i < run->lane_count; i++) {
		const struct lane *lane = &run->lanes[i];

		if (copy_to_user(readings + i * readings_size(run), lane->readings,
				 readings_size(run)))
			return -EFAULT;
		if (lane->samples_ns && copy_to_user(samples + i * samples_size(run),
						     lane->samples_ns, samples_size(run)))
			return -EFAULT;
	}
	return 0;
}

static void release(struct run *run)
{
	unsigned int i;

	for (i = 0; i < run->lane_count; i++) {
		kvfree(run->lanes[i].readings);
		kvfree(run->lanes[i].samples_ns);
	}
	kvfree(run->lanes);
	kvfree(run->steps);
}

int request_serve(const struct kbench_request __user *user_request)
{
	struct kbench_request request;
	struct run run = { 0 };
	int error;

	if (copy_from_user(&request, user_request, sizeof(request)))
		return -EFAULT;
	error = read_steps(&run, &request);
	if (!error)
		error = read_lanes(&run, &request);
	if (!error)
		error = run_execute(&run);
	if (!error)
		error = write_results(&run, &request);
	release(&run);
	return error;
}
