/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Made-up results. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "results/results.h"

/* Complete, and empty. */
struct results *sample_create(void);

/* Adds 1_cpus.<benchmark>.tracing_enabled.<metric>, as 20 passes would have found it. */
struct series *sample_add(struct results *results, const char *benchmark,
			  const struct metric *metric, double value, double half_width);

/* A result with only basic's value of a built-in metric. */
struct results *sample_of(enum metric_id metric, double value, double half_width);

/* Frees `text`. */
#define assert_text(text, expected)                                                                \
	do {                                                                                       \
		g_autofree char *text_ = (text);                                                   \
		assert_string_equal(text_, expected);                                              \
	} while (0)
