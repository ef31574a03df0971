/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reporters/summary.h"

#include "reporters/format.h"

#define KEYS_NAMED_MAX 6

static void add_invalid(GPtrArray *remarks, const struct results *results)
{
	g_autoptr(GHashTable) by_reason = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
								(GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GPtrArray) reasons = g_ptr_array_new();

	for (guint i = 0; i < results->series->len; i++) {
		const struct series *series = results->series->pdata[i];

		if (!series->invalid)
			continue;
		if (!g_hash_table_contains(by_reason, series->invalid)) {
			g_hash_table_insert(by_reason, series->invalid,
					    g_ptr_array_new_with_free_func(g_free));
			g_ptr_array_add(reasons, series->invalid);
		}
		g_ptr_array_add(g_hash_table_lookup(by_reason, series->invalid),
				series_key(series));
	}
	for (guint i = 0; i < reasons->len; i++) {
		const GPtrArray *keys = g_hash_table_lookup(by_reason, reasons->pdata[i]);
		GString *line = g_string_new(NULL);

		g_string_printf(line, "Invalid: %s (", (char *)reasons->pdata[i]);
		for (guint k = 0; k < MIN(keys->len, KEYS_NAMED_MAX); k++)
			g_string_append_printf(line, "%s%s", k ? ", " : "", (char *)keys->pdata[k]);
		if (keys->len > KEYS_NAMED_MAX)
			g_string_append_printf(line, " and %u more", keys->len - KEYS_NAMED_MAX);
		g_ptr_array_add(remarks, g_string_free(g_string_append_c(line, ')'), false));
	}
}

GPtrArray *summary_remarks(const struct results *results)
{
	GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);

	if (!results->complete)
		g_ptr_array_add(remarks, g_strdup("Incomplete: " INCOMPLETE_REASON));
	add_invalid(remarks, results);
	for (guint i = 0; i < results->skipped->len; i++) {
		const struct skip *skip = results->skipped->pdata[i];

		g_ptr_array_add(remarks,
				g_strdup_printf("Skipped %s: %s", skip->benchmark, skip->reason));
	}
	for (guint i = 0; i < results->warnings->len; i++)
		g_ptr_array_add(remarks,
				g_strconcat("Warning: ", results->warnings->pdata[i], NULL));
	return remarks;
}

/* The parts of a key that a pattern names, from the widest pattern to the narrowest. */
static const struct shape {
	bool cpus, benchmark, variant, metric;
} shapes[] = {
	{ .benchmark = true },
	{ .cpus = true },
	{ .variant = true },
	{ .metric = true },
	{ .cpus = true, .benchmark = true },
	{ .benchmark = true, .variant = true },
	{ .benchmark = true, .variant = true, .metric = true },
};

static char *pattern_of(const struct series *series, const struct shape *shape)
{
	g_autofree char *cpus = g_strdup_printf("%u_cpus", series->cpus);

	return g_strjoin(".", shape->cpus ? cpus : "*", shape->benchmark ? series->benchmark : "*",
			 shape->variant ? series->variant : "*",
			 shape->metric ? series->metric->name : "*", NULL);
}

/* The set of every pattern that matches a number of the run. */
static GHashTable *patterns_present(const struct results *results)
{
	GHashTable *patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < results->series->len; i++) {
		const struct series *series = results->series->pdata[i];

		for (size_t s = 0; !series->invalid && s < G_N_ELEMENTS(shapes); s++)
			g_hash_table_add(patterns, pattern_of(series, &shapes[s]));
	}
	return patterns;
}

static char *widest_absent_pattern(const struct series *series, GHashTable *present)
{
	for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
		g_autofree char *pattern = pattern_of(series, &shapes[s]);

		if (!g_hash_table_contains(present, pattern))
			return g_steal_pointer(&pattern);
	}
	return series_key(series);
}

static void row_destroy(void *data)
{
	struct change_row *row = data;

	g_free(row->key);
	g_free(row->old);
	g_free(row->change);
	g_free(row);
}

static struct change_row *add_row(GPtrArray *rows, const struct change *change)
{
	struct change_row *row = g_new(struct change_row, 1);

	*row = (struct change_row){
		.verdict = change->verdict,
		.key = series_key(change->series),
		.now = change->verdict == VERDICT_VANISHED ? NULL : change->series,
		.old = format_change_old(change),
		.change = format_change(change),
		.count = 1,
	};
	g_ptr_array_add(rows, row);
	return row;
}

static void widen_row(struct change_row *row, const char *pattern)
{
	g_free(row->key);
	g_free(row->change);
	row->key = g_strdup(pattern);
	row->change = g_strdup_printf("%zu keys, not in the new run", ++row->count);
	*row->old = '\0';
}

GPtrArray *summary_changes(const struct comparison *comparison)
{
	GPtrArray *rows = g_ptr_array_new_with_free_func(row_destroy);
	g_autoptr(GHashTable) present = patterns_present(comparison->results);
	g_autoptr(GHashTable) by_pattern =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < comparison->changes->len; i++) {
		const struct change *change = &g_array_index(comparison->changes, struct change, i);

		if (change->verdict != VERDICT_VANISHED) {
			add_row(rows, change);
			continue;
		}

		g_autofree char *pattern = widest_absent_pattern(change->series, present);
		struct change_row *row = g_hash_table_lookup(by_pattern, pattern);

		if (row)
			widen_row(row, pattern);
		else
			g_hash_table_insert(by_pattern, g_steal_pointer(&pattern),
					    add_row(rows, change));
	}
	return rows;
}
