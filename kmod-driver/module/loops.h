/* SPDX-License-Identifier: GPL-2.0-only */
/* The loops under test: one source, with no tracepoint or with one of several alike. */
#pragma once

#include <linux/types.h>

#include "abi.h"

struct fibonacci {
	u32 x, y;
};

struct loop {
	void (*run)(struct fibonacci *state, u32 iterations);
	struct tracepoint *tracepoint; /* NULL in the baseline. */
};

extern const struct loop loops[KBENCH_LOOPS];

/* How many probes are attached to its tracepoint. */
unsigned int loop_probes(const struct loop *loop);
