/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sample.h"

struct results *sample_create(void)
{
	struct results *results = results_create();

	results->complete = true;
	return results;
}

struct series *sample_add(struct results *results, const char *benchmark,
			  const struct metric *metric, double value, double half_width)
{
	struct series *series = results_series(results, 1, benchmark, VARIANT_ENABLED, metric);

	for (int i = 0; i < 20; i++)
		g_array_append_val(series->passes, value);
	series->estimate = value;
	series->low = value - half_width;
	series->high = value + half_width;
	return series;
}

struct results *sample_of(enum metric_id metric, double value, double half_width)
{
	struct results *results = sample_create();

	sample_add(results, "basic", &metrics[metric], value, half_width);
	return results;
}
