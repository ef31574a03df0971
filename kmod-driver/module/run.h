/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs steps on bound threads. Everything here is in kernel memory, and has been checked. */
#pragma once

#include <linux/completion.h>

#include "abi.h"

/* One CPU's part in a run. */
struct lane {
	unsigned int cpu;
	struct kbench_reading *readings; /* One per step. */
	u32 *samples_ns;		 /* One per iteration, to time each; or NULL. */

	/* Private. */
	struct run *run;
	struct task_struct *thread;
};

struct run {
	struct kbench_step *steps;
	unsigned int step_count;
	struct lane *lanes;
	unsigned int lane_count;

	/* Private. */
	atomic_t failure; /* The first error; every thread stops once it is set. */
	atomic_t arrivals;
	atomic_t running;
	struct completion finished;
};

/* Returns 0 or a negative errno, once every thread has ended. */
int run_execute(struct run *run);
