/* SPDX-License-Identifier: GPL-2.0-or-later */
#pragma once

#include <stddef.h>

struct estimate {
	double value;
	double half_width; /* Of the 95% interval. 0 for a single value, which counts as exact. */
};

/* The trimmed mean of `count` (at least 1) passes, with Tukey and McLaughlin's interval. */
struct estimate estimate_location(const double *values, size_t count);
