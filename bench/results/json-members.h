/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What writing and reading benchmarks.json must agree on. */
#pragma once

#include <math.h>

#include "results/metric.h"

static const char *const worse_names[] = {
	[WORSE_HIGHER] = "higher",
	[WORSE_LOWER] = "lower",
	[WORSE_NEITHER] = "neither",
};

/* LAVA stores 20 digits before the point. False for NaN too. */
static inline bool number_is_usable(double value)
{
	return fabs(value) < 1e19;
}
