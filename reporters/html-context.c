/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections that say how far to trust the figures: warnings, and the machine. */
#include "reporters/html-markup.h"
#include "reporters/html-page.h"
#include "results/json.h"

static void write_warning(GString *out, const struct page *page, const struct report_entry *entry,
			  const char *kind, const char *subject, const char *text)
{
	g_string_append(out, "<li>");
	if (page->report->kind == REPORT_BOARDS)
		html_printf(out, "%s: ", entry->label);
	if (kind)
		html_printf(out, "<b>%s %s:</b> ", kind, subject);
	html_printf(out, "%s</li>\n", text);
}

/* One failure invalidates many keys, so each cause is given once, with its first key. */
static void write_invalid(GString *out, const struct page *page, const struct report_entry *entry)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) firsts = g_ptr_array_new();

	for (guint i = 0; i < entry->results->series->len; i++) {
		struct series *series = entry->results->series->pdata[i];

		if (!series->invalid)
			continue;

		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, series->invalid));

		if (g_hash_table_insert(counts, series->invalid, GUINT_TO_POINTER(count + 1)))
			g_ptr_array_add(firsts, series);
	}
	for (guint i = 0; i < firsts->len; i++) {
		const struct series *series = firsts->pdata[i];
		guint more = GPOINTER_TO_UINT(g_hash_table_lookup(counts, series->invalid)) - 1;
		g_autofree char *key = series_key(series);
		g_autofree char *keys = more ? g_strdup_printf("%s and %u more", key, more) : NULL;

		write_warning(out, page, entry, "Invalid", keys ?: key, series->invalid);
	}
}

void html_write_warnings(const struct page *page, GString *out)
{
	g_autoptr(GString) items = g_string_new(NULL);

	for (size_t e = report_first_shown(page->report); e < page->report->count; e++) {
		const struct report_entry *entry = &page->report->entries[e];
		const struct results *results = entry->results;

		write_invalid(items, page, entry);
		for (guint i = 0; i < results->skipped->len; i++) {
			const struct skip *skip = results->skipped->pdata[i];

			write_warning(items, page, entry, "Skipped", skip->benchmark, skip->reason);
		}
		for (guint i = 0; i < results->warnings->len; i++)
			write_warning(items, page, entry, NULL, NULL, results->warnings->pdata[i]);
	}
	if (items->len)
		g_string_append_printf(out, "<ul>\n%s</ul>\n", items->str);
}

static void write_fact(GString *out, const char *name, const json_t *value)
{
	g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));

	html_row(out);
	html_cell(out, name);
	html_cell(out, json_string_value(value) ?: dumped);
}

/* One row for each member, and for each member of a member that is an object. */
static void write_facts(GString *out, const char *title, json_t *facts)
{
	const char *name, *inner_name;
	json_t *value, *inner;

	if (!json_object_size(facts))
		return;
	html_table_begin(out);
	html_printf(out, "<th align=\"left\" colspan=\"2\">%s</th>", title);
	json_object_foreach(facts, name, value) {
		if (!json_is_object(value))
			write_fact(out, name, value);
		json_object_foreach(value, inner_name, inner) {
			g_autofree char *path = g_strjoin(".", name, inner_name, NULL);

			/* These have a section of their own. */
			if (!g_str_equal(inner_name, "tables"))
				write_fact(out, path, inner);
		}
	}
	html_table_end(out);
}

static void write_method(GString *out, json_t *about)
{
	const char *name;
	json_t *value;
	json_t *run = json_object();

	json_object_foreach(about, name, value)
		if (!json_is_object(value))
			json_object_set(run, name, value);
	html_fold_begin(out, "How it was measured", false);
	write_facts(out, "Run", run);
	json_decref(run);
	write_facts(out, "Plan", json_object_get(about, "plan"));
	json_object_foreach(json_object_get(about, "details"), name, value)
		write_facts(out, name, value);
	html_fold_end(out);
}

static void write_boards(const struct report *report, GString *out)
{
	static const struct {
		const char *heading, *section, *name;
	} facts[] = {
		{ "CPU", "environment", "cpu_model" },
		{ "Architecture", "platform", "machine" },
		{ "Linux", "platform", "release" },
		{ "LTTng-UST", "environment", "lttng_ust" },
		{ "LTTng-tools", "environment", "lttng_tools" },
		{ "Started", NULL, "started" },
	};

	html_table_begin(out);
	html_heading(out, "Machine");
	for (size_t f = 0; f < G_N_ELEMENTS(facts); f++)
		html_heading(out, facts[f].heading);
	for (size_t e = 0; e < report->count; e++) {
		html_row(out);
		html_cell(out, report->entries[e].label);
		for (size_t f = 0; f < G_N_ELEMENTS(facts); f++)
			html_cell(out, results_about(report->entries[e].results, facts[f].section,
						     facts[f].name));
	}
	html_table_end(out);
}

void html_write_machines(const struct page *page, GString *out)
{
	bool boards = page->report->kind == REPORT_BOARDS;

	if (boards)
		write_boards(page->report, out);
	for (size_t e = report_first_shown(page->report); e < page->report->count; e++) {
		const struct report_entry *entry = &page->report->entries[e];
		json_t *about = entry->results->about;

		if (boards)
			html_fold_begin(out, entry->label, false);
		write_facts(out, "Platform", json_object_get(about, "platform"));
		write_facts(out, "Environment", json_object_get(about, "environment"));
		write_method(out, about);
		if (boards)
			html_fold_end(out);
	}
}
