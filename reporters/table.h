/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Series arranged as tables for people, and the formats that can draw such tables. */
#pragma once

#include "reporters/reporter.h"

/* Every cell has been through format_text(). */
struct table {
	GPtrArray
		*rows; /* Each a GPtrArray of char *, all of one length. The first is the header. */
	guint label_columns;
	bool continues; /* With more columns of the table before it. */
};

struct table *table_create(guint label_columns);
void table_destroy(struct table *table);
DEFINE_AUTO(table, table_destroy);
void table_add_row(struct table *table);
/* Adds a cell to the last row. Takes `text`, which may be NULL. */
void table_take(struct table *table, char *text);

/* Text is on one line, but not escaped. */
struct renderer {
	void (*heading)(GString *out, const char *text);
	void (*paragraph)(GString *out, const char *text);
	void (*item)(GString *out, const char *text);
	void (*table)(GString *out, const struct table *table);
};

/* The report that the terminal and Markdown share. */
void layout_write(const struct report *report, const struct renderer *renderer, GString *out);

enum axis {
	AXIS_BENCHMARK,
	AXIS_VARIANT,
	AXIS_METRIC,
	AXIS_CPUS,
	AXIS_ENTRY,
	AXIS_COUNT,
};

#define AXIS(name) (1U << AXIS_##name)

/* A set of series to lay out along those axes. */
struct pivot;

/* With `marks`, MARK_TIME follows each value whose measuring ran out of time. */
struct pivot *pivot_create(const struct report *report, bool marks);
void pivot_destroy(struct pivot *pivot);
DEFINE_AUTO(pivot, pivot_destroy);
void pivot_add(struct pivot *pivot, size_t entry, const struct series *series);

/* The first series added; NULL if there is none. */
const struct series *pivot_first(const struct pivot *pivot);

/* How many different places the series take along a set of axes. */
guint pivot_count(const struct pivot *pivot, unsigned int axes);

/* Draws `column_axes` across, in as many tables as that takes, and the other axes down. */
void pivot_write(struct pivot *pivot, unsigned int column_axes, const struct renderer *renderer,
		 GString *out);

#define MARK_TIME "*"

/* The member of results_details() that tells how this metric was measured. */
const char *metric_phase(const struct metric *metric);

/* A member of results_details() for this series; NULL if there is none. */
const json_t *series_detail(const struct results *results, const struct series *series,
			    const char *name);

/* "precision" or "time" for a value that passes were added to until one of them; else NULL. */
const char *series_stopped_by(const struct results *results, const struct series *series);
