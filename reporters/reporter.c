/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reporters/reporter.h"

#include "reporters/format.h"

const struct reporter *const reporters[] = {
	&text_reporter,	 &html_reporter,       &markdown_reporter, &csv_reporter,
	&junit_reporter, &properties_reporter, &lava_reporter,	   NULL,
};

char *reporter_names(void)
{
	GString *names = g_string_new(NULL);

	for (size_t i = 0; reporters[i]; i++)
		g_string_append_printf(names, "%s%s", i ? ", " : "", reporters[i]->name);
	return g_string_free(names, false);
}

const struct reporter *reporter_find(const char *name, GError **error)
{
	for (size_t i = 0; reporters[i]; i++)
		if (!g_ascii_strcasecmp(reporters[i]->name, name))
			return reporters[i];

	g_autofree char *names = reporter_names();

	error_usage(error, "unknown format \"%s\"; the formats are %s", name, names);
	return NULL;
}

GPtrArray *report_order(const struct results *results)
{
	GPtrArray *order = g_ptr_array_new();
	g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < results->series->len; i++) {
		const struct series *loss = series_loss(results, results->series->pdata[i]);

		if (loss)
			g_hash_table_insert(placed, (void *)loss, results->series->pdata[i]);
	}
	for (guint i = 0; i < results->series->len; i++) {
		struct series *series = results->series->pdata[i];
		const struct series *loss = series_loss(results, series);

		if (!g_hash_table_contains(placed, series))
			g_ptr_array_add(order, series);
		if (loss && g_hash_table_lookup(placed, loss) == series)
			g_ptr_array_add(order, (void *)loss);
	}
	return order;
}
