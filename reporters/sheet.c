/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reporters/sheet.h"

#include "reporters/format.h"

#define KEYS_NAMED_MAX 6

void sheet_say(const struct sheet *sheet, void (*render)(GString *out, const char *text),
	       const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	g_autofree char *raw = g_strdup_vprintf(format, arguments);
	g_autofree char *text = format_text(raw);

	va_end(arguments);
	render(sheet->out, text);
}

static void write_ready_table(const struct sheet *sheet, const char *subject, const json_t *ready)
{
	const json_t *rows = json_object_get(ready, "rows");
	size_t width = json_array_size(json_array_get(rows, 0));
	double labels = json_number_value(json_object_get(ready, "label_columns"));
	AUTO(table) table = table_create((guint)CLAMP(labels, 0, (double)width));

	for (size_t row = 0; row < json_array_size(rows); row++) {
		const json_t *cells = json_array_get(rows, row);

		if (json_array_size(cells) != width)
			return;
		if (row)
			table_add_row(table);
		for (size_t i = 0; i < width; i++)
			table_take(table, g_strdup(json_string_value(json_array_get(cells, i))));
	}
	if (!width)
		return;
	sheet_say(sheet, sheet->renderer->heading, "%s (%s)",
		  json_string_value(json_object_get(ready, "title")) ?: "Details", subject);
	sheet->renderer->table(sheet->out, table);
}

/* What `cost` called each event with. */
static void write_arguments(const struct sheet *sheet, const struct results *results)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	AUTO(table) table = table_create(2);

	table_take(table, g_strdup("benchmark"));
	table_take(table, g_strdup("arguments"));
	for (guint i = 0; i < results->series->len; i++) {
		const struct series *series = results->series->pdata[i];
		const char *arguments =
			json_string_value(series_detail(results, series, "arguments"));

		if (!arguments || !g_hash_table_add(listed, (char *)series->benchmark))
			continue;
		table_add_row(table);
		table_take(table, g_strdup(series->benchmark));
		table_take(table, g_strdup(arguments));
	}
	if (table->rows->len == 1)
		return;
	sheet_say(sheet, sheet->renderer->heading, "Arguments");
	sheet->renderer->table(sheet->out, table);
}

void sheet_write_details(const struct sheet *sheet)
{
	const char *cpus, *benchmark;
	json_t *benchmarks, *details, *item;
	size_t i;

	write_arguments(sheet, report_latest(sheet->report));
	json_object_foreach(json_object_get(report_latest(sheet->report)->about, "details"), cpus,
			    benchmarks) {
		json_object_foreach(benchmarks, benchmark, details) {
			g_autofree char *subject = g_strconcat(cpus, ".", benchmark, NULL);
			const json_t *files = json_object_get(details, "files");

			json_array_foreach(json_object_get(details, "tables"), i, item)
				write_ready_table(sheet, subject, item);
			if (json_array_size(files))
				sheet_say(sheet, sheet->renderer->heading, "Files saved (%s)",
					  subject);
			json_array_foreach(files, i, item)
				sheet_say(sheet, sheet->renderer->item, "%s",
					  json_string_value(item) ?: "");
		}
	}
}

/* One cause often invalidates hundreds of keys, so each cause is given once. */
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

void sheet_write_remarks(const struct sheet *sheet, const struct report_entry *entry)
{
	const struct results *results = entry->results;
	g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);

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
	if (remarks->len && sheet->report->kind == REPORT_BOARDS)
		sheet_say(sheet, sheet->renderer->heading, "Notes on %s", entry->label);
	else if (remarks->len)
		sheet_say(sheet, sheet->renderer->heading, "Notes");
	for (guint i = 0; i < remarks->len; i++)
		sheet_say(sheet, sheet->renderer->item, "%s", (char *)remarks->pdata[i]);
}

static void add_change(struct table *table, const struct comparison *comparison,
		       const struct change *change)
{
	bool present = change->verdict != VERDICT_VANISHED;

	table_add_row(table);
	table_take(table, g_strdup(verdict_name(change->verdict)));
	table_take(table, series_key(change->series));
	table_take(table, format_change_old(change));
	table_take(table, present ? format_with_loss(comparison->results, change->series) : NULL);
	table_take(table, format_change(change));
}

void sheet_write_comparison(const struct sheet *sheet, const struct comparison *comparison)
{
	static const char *const titles[] = { "verdict", "key", "old", "new", "change" };
	AUTO(table) table = table_create(2);
	g_autofree char *verdicts = format_verdicts(comparison);

	for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
		table_take(table, g_strdup(titles[i]));
	for (guint i = 0; i < comparison->changes->len; i++)
		add_change(table, comparison,
			   &g_array_index(comparison->changes, struct change, i));
	sheet_say(sheet, sheet->renderer->heading, "Changes");
	sheet->renderer->table(sheet->out, table);
	if (comparison->notes->len)
		sheet_say(sheet, sheet->renderer->heading, "The runs are not alike");
	for (guint i = 0; i < comparison->notes->len; i++)
		sheet_say(sheet, sheet->renderer->item, "%s", (char *)comparison->notes->pdata[i]);
	sheet_say(sheet, sheet->renderer->paragraph, "Verdicts: %s", verdicts);
}
