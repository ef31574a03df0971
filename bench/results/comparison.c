/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "results/comparison.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "results/differences.h"
#include "results/statistics.h"

/* The chance that any interval of a comparison misses its true change. */
#define FAMILY_RISK 0.05
/* The allowance for drift counts as much as the spread of this many more runs would. */
#define DRIFT_WEIGHT_RUNS 10.0

/* A variance, and the degrees of freedom that it was estimated with. */
struct variance {
	double value, freedom;
};

/* One key over the older runs. */
struct past {
	const struct series *last;
	size_t count;
	double mean, squares; /* Welford's running sums. */
	struct variance within;
};

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICT_COUNT] = {
		[VERDICT_REGRESSION] = "regression",
		[VERDICT_INVALID] = "invalid",
		[VERDICT_VANISHED] = "vanished",
		[VERDICT_IMPROVEMENT] = "improvement",
		[VERDICT_INCONCLUSIVE] = "inconclusive",
		[VERDICT_NO_CHANGE] = "no change",
		[VERDICT_NEW] = "new",
		[VERDICT_NOT_JUDGED] = "not judged",
	};

	return names[verdict];
}

/* Welch and Satterthwaite's rule. */
static struct variance variance_add(struct variance a, struct variance b)
{
	if (a.value <= 0 || b.value <= 0)
		return a.value > 0 ? a : b;

	double sum = a.value + b.value, share = a.value / sum;

	return (struct variance){ sum, 1 / (share * share / a.freedom +
					    (1 - share) * (1 - share) / b.freedom) };
}

static struct variance variance_times(struct variance variance, double factor)
{
	return (struct variance){ variance.value * factor, variance.freedom };
}

/* Of an estimate, from its own interval. A result may have been saved without its passes. */
static struct variance variance_within(const struct series *series)
{
	guint passes = series->passes->len;
	double freedom = passes > 1 ? (double)estimate_freedom(passes) : 10;
	double error = (series->high - series->low) / 2 / gsl_cdf_tdist_Pinv(0.975, freedom);

	return (struct variance){ error * error, freedom };
}

/*
 * The standard deviation of a value from one run to the next that its interval does not show, as a
 * share of the value. docs/compare.md has the measurements behind these.
 */
static double drift_of(const struct series *series)
{
	static const double drifts[METRIC_COUNT] = {
		[METRIC_NS_PER_EVENT] = 0.01,	   [METRIC_RUN_TIME] = 0.015,
		[METRIC_START_TIME] = 0.1,	   [METRIC_START_OVERHEAD_S] = 0.1,
		[METRIC_START_OVERHEAD_PCT] = 0.1, [METRIC_EXIT_TIME] = 0.1,
		[METRIC_EXIT_OVERHEAD_S] = 0.1,
	};
	const char *unit = series->metric->unit;

	for (size_t i = 0; i < METRIC_COUNT; i++)
		if (series->metric == &metrics[i] && drifts[i] > 0)
			return drifts[i];

	/* A count or a size can be exact. A time only looks so, under a coarse clock. */
	bool is_time = g_str_equal(unit, "s") || g_str_equal(unit, "ns");

	return series->low == series->high && !is_time ? 0 : 0.05;
}

static void past_add(struct past *past, const struct series *series)
{
	double step = series->estimate - past->mean;

	past->last = series;
	past->count++;
	past->mean += step / (double)past->count;
	past->squares += step * (series->estimate - past->mean);
	past->within = variance_add(past->within, variance_within(series));
}

/* Of the new estimate minus the mean of the older ones. */
static struct variance variance_of_change(const struct past *past, const struct series *series)
{
	double count = (double)past->count;
	double drift = MAX(drift_of(series), drift_of(past->last)) * past->mean;
	struct variance within = variance_within(series);
	struct variance old_within = variance_times(past->within, 1 / count);
	/* One older run, as its own interval and the allowance predict it. */
	struct variance run =
		variance_add(old_within, (struct variance){ drift * drift, INFINITY });

	if (past->count > 1) {
		double freedom = count - 1 + DRIFT_WEIGHT_RUNS;
		double pooled = (past->squares + DRIFT_WEIGHT_RUNS * run.value) / freedom;

		/* A few runs that agree may be luck; a few that disagree are believed. */
		run = (struct variance){ MAX(pooled, past->squares / (count - 1)), freedom };
		/* The spread holds the older runs' own noise; a noisier new run adds its excess. */
		within.value = MAX(within.value - old_within.value, 0);
		return variance_add(variance_times(run, 1 + 1 / count), within);
	}
	return variance_add(variance_add(run, within),
			    (struct variance){ drift * drift, INFINITY });
}

static double half_width_at(struct variance variance, double risk)
{
	if (variance.value <= 0)
		return 0;
	return gsl_cdf_tdist_Qinv(risk / 2, CLAMP(variance.freedom, 1, 1000)) *
	       sqrt(variance.value);
}

/*
 * `plain_half_width` has no correction for many tests. That guards against false alarms, and
 * "no change" is none.
 */
static enum verdict verdict_of(const struct change *change, double plain_half_width,
			       double threshold_pct)
{
	const struct metric *metric = change->series->metric;
	double harm = metric->worse == WORSE_LOWER ? -change->difference : change->difference;
	double threshold = MAX(fabs(change->old_value) * threshold_pct / 100, metric->negligible);

	if (metric->worse == WORSE_NEITHER)
		return VERDICT_NOT_JUDGED;
	if (fabs(harm) > MAX(threshold, change->half_width))
		return harm > 0 ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT;
	return fabs(harm) + plain_half_width <= threshold ? VERDICT_NO_CHANGE
							  : VERDICT_INCONCLUSIVE;
}

static struct change change_of(const struct series *series, const struct past *past,
			       double threshold_pct, double risk)
{
	struct change change = {
		.series = series,
		.verdict = series->invalid ? VERDICT_INVALID : VERDICT_NEW,
		.old_count = past ? past->count : 0,
		.old_value = past ? past->mean : 0,
	};

	if (!past || series->invalid)
		return change;

	struct variance variance = variance_of_change(past, series);
	double old_error = sqrt(past->within.value) / (double)past->count;

	change.has_difference = true;
	change.difference = series->estimate - past->mean;
	change.half_width = half_width_at(variance, risk);
	change.has_percent = fabs(past->mean) > MAX(series->metric->negligible, 3 * old_error);
	change.verdict = verdict_of(&change, half_width_at(variance, FAMILY_RISK), threshold_pct);
	return change;
}

/* Fills `pasts`, key -> struct past, and `order` with the same keys as they were first met. */
static void gather(const struct results *results, GHashTable *pasts, GPtrArray *order)
{
	for (guint i = 0; i < results->series->len; i++) {
		const struct series *series = results->series->pdata[i];

		if (series->invalid)
			continue;

		g_autofree char *key = series_key(series);
		struct past *past = g_hash_table_lookup(pasts, key);

		if (!past) {
			past = g_new0(struct past, 1);
			g_hash_table_insert(pasts, g_steal_pointer(&key), past);
			g_ptr_array_add(order, past);
		}
		past_add(past, series);
	}
}

/* Of one verdict the costs per event come first, as they are what people look for. */
static int rank_of(const struct change *change)
{
	return 2 * (int)change->verdict + (change->series->metric != &metrics[METRIC_NS_PER_EVENT]);
}

static int by_verdict(const void *a, const void *b)
{
	return rank_of(a) - rank_of(b);
}

static void add_changes(struct comparison *comparison, GHashTable *pasts, const GPtrArray *order)
{
	const struct results *results = comparison->results;
	size_t tests = 0;

	for (guint i = 0; i < order->len; i++) {
		const struct past *past = order->pdata[i];
		const struct series *series = results_counterpart(results, past->last);
		struct change vanished = { .series = past->last,
					   .verdict = VERDICT_VANISHED,
					   .old_count = past->count,
					   .old_value = past->mean };

		if (!series)
			g_array_append_val(comparison->changes, vanished);
		else if (series->metric->worse != WORSE_NEITHER && drift_of(series) > 0)
			tests++;
	}
	for (guint i = 0; i < results->series->len; i++) {
		const struct series *series = results->series->pdata[i];
		g_autofree char *key = series_key(series);
		/* Bonferroni's correction, which holds however the metrics depend on each other. */
		struct change change =
			change_of(series, g_hash_table_lookup(pasts, key),
				  comparison->threshold_pct, FAMILY_RISK / (double)MAX(tests, 1));

		g_array_append_val(comparison->changes, change);
	}
}

struct comparison *comparison_create(const struct results *const *older, size_t old_count,
				     const struct results *results, double threshold_pct)
{
	g_autoptr(GHashTable) pasts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	struct comparison *comparison = g_new(struct comparison, 1);

	*comparison = (struct comparison){
		.threshold_pct = threshold_pct,
		.old_count = old_count,
		.results = results,
		.changes = g_array_new(false, false, sizeof(struct change)),
		.notes = differences_describe(older, old_count, results),
		.by_series = g_hash_table_new(NULL, NULL),
	};
	for (size_t i = 0; i < old_count; i++)
		gather(older[i], pasts, order);
	add_changes(comparison, pasts, order);
	g_array_sort(comparison->changes, by_verdict);
	for (guint i = 0; i < comparison->changes->len; i++) {
		struct change *change = &g_array_index(comparison->changes, struct change, i);

		comparison->counts[change->verdict]++;
		if (change->verdict != VERDICT_VANISHED)
			g_hash_table_insert(comparison->by_series, (void *)change->series, change);
	}
	return comparison;
}

void comparison_destroy(struct comparison *comparison)
{
	if (!comparison)
		return;
	g_hash_table_unref(comparison->by_series);
	g_ptr_array_unref(comparison->notes);
	g_array_unref(comparison->changes);
	g_free(comparison);
}

const struct change *comparison_find(const struct comparison *comparison,
				     const struct series *series)
{
	return comparison ? g_hash_table_lookup(comparison->by_series, series) : NULL;
}

const char *comparison_failure(const struct comparison *comparison)
{
	const size_t *counts = comparison->counts;

	if (counts[VERDICT_INVALID])
		return "the new run has invalid values";
	if (counts[VERDICT_VANISHED])
		return "the new run lacks values that an older one has";
	if (!comparison->results->complete)
		return "the new run is incomplete";
	if (counts[VERDICT_NEW] + counts[VERDICT_NOT_JUDGED] == comparison->changes->len)
		return "the runs have no value in common to judge";
	return NULL;
}
