/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The words of a key, which plans and results share. A metric is declared once, here or by
 * results_declare(), and every reporter reads that.
 */
#pragma once

#include <stdbool.h>

#define VARIANT_BASELINE "baseline"
#define VARIANT_DISABLED "tracing_disabled"
#define VARIANT_ENABLED "tracing_enabled"

enum metric_worse {
	WORSE_HIGHER,
	WORSE_LOWER,
	WORSE_NEITHER, /* Describes the run; never a regression. */
};

struct metric {
	const char *name;
	const char *unit; /* No blank, '=' or '>', which LAVA cannot carry. */
	enum metric_worse worse;
	/* A change smaller than this, in `unit`, means nothing whatever its percentage. */
	double negligible;
	/* Traced minus untraced: an interval that spans zero is "no detectable cost". */
	bool is_difference;
};

enum metric_id {
	METRIC_NS_PER_EVENT,
	METRIC_NS_PER_EVENT_DELTA, /* A configuration's cost minus that of the suite's first. */
	METRIC_RUN_TIME,
	METRIC_START_TIME,
	METRIC_START_OVERHEAD_S,
	METRIC_START_OVERHEAD_PCT,
	METRIC_EXIT_TIME,
	METRIC_EXIT_OVERHEAD_S,
	METRIC_BYTES_PER_EVENT,
	METRIC_BUFFER_MEMORY_BYTES,
	METRIC_EVENTS_RECORDED_PCT, /* The share that passes the configuration's filter. */
	METRIC_EVENTS_LOST_PCT,
	METRIC_CONSUMER_NS_PER_EVENT,
	METRIC_LATENCY_P50_NS,
	METRIC_LATENCY_P99_NS,
	METRIC_LATENCY_P999_NS,
	METRIC_LATENCY_MAX_NS,
	METRIC_COUNT,
};

extern const struct metric metrics[METRIC_COUNT];

/* NULL for a metric that a result declares for itself. */
const struct metric *metric_built_in(const char *name);

/* True for a benchmark, variant or metric name that is safe in a key, a file name and LAVA. */
bool name_is_safe(const char *name);
#define NAME_LENGTH_MAX 64
#define NAME_RULE "1 to 64 letters, digits, '_', '-' and '+', starting with a letter, digit or '_'"
