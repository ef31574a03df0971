/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What changed between older results and a new one. docs/compare.md has the method. */
#pragma once

#include "results/results.h"

#define THRESHOLD_DEFAULT_PCT 5.0

/* In the order of how much they need attention. */
enum verdict {
	VERDICT_REGRESSION,
	VERDICT_INVALID,  /* The new run has no number for it, and says why. */
	VERDICT_VANISHED, /* An older run has a number, and the new one lacks the key. */
	VERDICT_IMPROVEMENT,
	VERDICT_INCONCLUSIVE,
	VERDICT_NO_CHANGE,
	VERDICT_NEW,	    /* No older run has a number. */
	VERDICT_NOT_JUDGED, /* Neither direction is worse. */
	VERDICT_COUNT,
};

struct change {
	/* The new run's series; if it vanished, that of the last older run. Borrowed. */
	const struct series *series;
	enum verdict verdict;
	size_t old_count; /* The older runs that have a number. */
	double old_value; /* Their mean. */
	bool has_difference;
	/* New minus old, in the metric's unit. The interval allows for drift and many tests. */
	double difference, half_width;
	bool has_percent; /* False if old_value is too near zero for a percentage. */
};

struct comparison {
	double threshold_pct;
	size_t old_count;
	const struct results *results; /* The new run. Borrowed. */
	GArray *changes; /* struct change, by verdict, then in the order of measuring. */
	size_t counts[VERDICT_COUNT];
	GPtrArray *notes;      /* char *: how the runs differ in machine, LTTng version or plan. */
	GHashTable *by_series; /* Private. */
};

/* `older` has at least one result, oldest first. All of them must outlive the comparison. */
struct comparison *comparison_create(const struct results *const *older, size_t old_count,
				     const struct results *results, double threshold_pct);
void comparison_destroy(struct comparison *comparison);
DEFINE_AUTO(comparison, comparison_destroy);

/* The change of a series of the new run; NULL for any other series, or if `comparison` is NULL. */
const struct change *comparison_find(const struct comparison *comparison,
				     const struct series *series);

/* Why the comparison is no pass even without a regression, such as a vanished value; or NULL. */
const char *comparison_failure(const struct comparison *comparison);

/* "regression", "no change" and so on. */
const char *verdict_name(enum verdict verdict);
