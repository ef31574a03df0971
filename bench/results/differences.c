/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "results/differences.h"

#define VALUE_LENGTH_MAX 120

struct notes {
	GPtrArray *sentences;
	GHashTable *noted; /* The names that have a sentence. */
};

bool results_share_machine(const struct results *a, const struct results *b)
{
	static const char *const names[][2] = {
		{ "platform", "node" },
		{ "platform", "machine" },
		{ "environment", "cpu_model" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (g_strcmp0(results_about(a, names[i][0], names[i][1]),
			      results_about(b, names[i][0], names[i][1])))
			return false;
	return true;
}

static const char *topic_of(const char *section, const char *name)
{
	if (g_str_equal(section, "plan"))
		return "plan";
	if (g_str_equal(name, "lttng_bench") || g_str_equal(name, "compiler"))
		return "build of the benchmarks";
	if (g_str_has_prefix(name, "lttng_"))
		return "LTTng version";
	return g_str_has_prefix(name, "LTTNG_") ? "LTTng environment" : "machine";
}

static char *describe_value(const json_t *value)
{
	if (!value)
		return g_strdup("unset");

	g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));

	if (!text || g_utf8_strlen(text, -1) <= VALUE_LENGTH_MAX)
		return g_strdup(text ?: "?");
	*g_utf8_offset_to_pointer(text, VALUE_LENGTH_MAX) = '\0';
	return g_strconcat(text, "...", NULL);
}

/* A tool that rewrites a result may turn 2.0 into 2. */
static bool same_value(const json_t *a, const json_t *b)
{
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return json_equal(a, b);
}

static void note_member(struct notes *notes, const char *section, const char *name,
			const json_t *before, const json_t *after)
{
	const json_t *old_value = json_object_get(before, name);
	const json_t *new_value = json_object_get(after, name);

	/* The seed orders the slices; it is meant to differ. */
	if (same_value(old_value, new_value) || g_str_equal(name, "seed") ||
	    !g_hash_table_add(notes->noted, g_strconcat(section, ".", name, NULL)))
		return;

	g_autofree char *old_text = describe_value(old_value);
	g_autofree char *new_text = describe_value(new_value);

	g_ptr_array_add(notes->sentences,
			g_strdup_printf("the %s differs: %s was %s and is %s",
					topic_of(section, name), name, old_text, new_text));
}

static void note_section(struct notes *notes, const char *section, const struct results *older,
			 const struct results *newer)
{
	json_t *before = json_object_get(older->about, section);
	json_t *after = json_object_get(newer->about, section);
	json_t *both[] = { after, before };

	for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
		for (void *at = json_object_iter(both[i]); at;
		     at = json_object_iter_next(both[i], at))
			note_member(notes, section, json_object_iter_key(at), before, after);
}

GPtrArray *differences_describe(const struct results *const *older, size_t old_count,
				const struct results *results)
{
	static const char *const sections[] = { "platform", "environment", "plan" };
	g_autoptr(GHashTable) noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct notes notes = { g_ptr_array_new_with_free_func(g_free), noted };
	bool all_complete = true;

	for (size_t i = old_count; i-- > 0;) {
		for (size_t s = 0; s < G_N_ELEMENTS(sections); s++)
			note_section(&notes, sections[s], older[i], results);
		all_complete &= older[i]->complete;
	}
	if (!all_complete)
		g_ptr_array_add(notes.sentences, g_strdup("an older run is incomplete"));
	return notes.sentences;
}
