/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "suite-support.h"
#include "suite/document.h"

#define BLOCK                                                                                      \
	"benchmarks:\n"                                                                            \
	"  - basic\n"                                                                              \
	"  - sha2\n"                                                                               \
	"configurations:\n"                                                                        \
	"  - name: a\n"                                                                            \
	"    mode: discard\n"                                                                      \
	"    filter: |\n"                                                                          \
	"      z > 0\n"                                                                            \
	"  - name: b\n"                                                                            \
	"    mode: discard\n"                                                                      \
	"    filter: z > 1\n"

static void line_ends_marks_and_blank_lines_change_nothing(void **state)
{
	static const char *const ends[] = { "\r\n", "\r", "\n\n", "  \n", "\n# note\n" };

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		g_autoptr(GString) text = g_string_new(BLOCK);

		g_string_replace(text, "\n  -", "@  -", 0);
		g_string_replace(text, "\n", i < 2 ? ends[i] : "\n", 0);
		g_string_replace(text, "@", ends[i], 0);
		assert_suites_alike(BLOCK, text->str);
	}
	assert_suites_alike(BLOCK, "\xef\xbb\xbf" BLOCK);
	assert_suites_alike(BLOCK, "%YAML 1.1\n---\n" BLOCK "...\n");
	assert_suites_alike(BLOCK, "---\n" BLOCK "---\n");
}

static void utf16_with_a_mark_is_read(void **state)
{
	static const char text[] = "\xff\xfes\0e\0e\0d\0:\0 \0\x37\0";
	AUTO(plan) plan = suite_parse("s.yaml", text, sizeof(text) - 1, NULL);

	assert_int_equal(plan->seed, 7);
}

static void flow_style_and_json_read_like_block_style(void **state)
{
	assert_suites_alike(BLOCK, "{benchmarks: [basic, sha2], configurations: ["
				   "{name: a, mode: discard, filter: z > 0},"
				   "{name: b, mode: !!str discard, filter: 'z > 1'},]}");
	assert_suites_alike("cpus: [1]\nlatency: yes", "{\n\t\"cpus\":[1],\n\t\"latency\":true\n}");
}

static void aliases_and_merges_read_like_the_text_they_stand_for(void **state)
{
	assert_suites_alike(BLOCK, "benchmarks: [basic, sha2]\n"
				   "configurations:\n"
				   "- &a {name: a, mode: discard, filter: z > 0}\n"
				   "- {name: b, <<: *a, filter: z > 1}\n");
	assert_suites_alike(BLOCK,
			    "x-list: &list [basic, sha2]\n"
			    "x-parts: [&m {mode: &d discard}, &o {mode: overwrite, name: a}]\n"
			    "benchmarks: *list\n"
			    "configurations:\n"
			    "- {<<: [*m, *o], filter: z > 0}\n"
			    "- {name: b, mode: *d, filter: z > 1}\n");
}

static void null_takes_back_a_merged_key(void **state)
{
	assert_suites_alike("configurations: [{name: a}]",
			    "configurations: [{<<: {name: a, filter: z > 0}, filter: null}]");
}

static void a_duplicate_key_is_refused_at_its_second_place(void **state)
{
	assert_suite_refused("seed: 1\ntime: 1\nseed: 2\n", "3:1", "duplicate key \"seed\"");
	assert_suite_refused("seed: 1\nSeed: 2\n", "2:1", "duplicate key \"Seed\"");
	assert_suite_refused("configurations:\n- name: a\n  env: {A: 1, A: 2}", "3:15",
			     "duplicate key \"A\"");
}

static void broken_yaml_is_refused_with_its_place(void **state)
{
	assert_suite_refused("seed: 1\ncpus: [1, 2\ntime: 1\n", "3:5", "from line 2");
	assert_suite_refused("configurations:\n\t- name: a\n", "2:1", "indent with spaces");
	assert_suite_refused("seed: 1\n# caf\xe9 noir\n", "2:7", "UTF-8");
	assert_suite_refused("seed:\u00a01\ntime: 1\n", "1:6", "no-break space");
	assert_suite_refused("x-\u00e9:\u00a01\ntime: 1\n", "1:5", "no-break space");
	assert_suite_refused("```yaml\nseed: 1\n```\n", "1:1", "Markdown");
	assert_suite_refused("seed: 1\n---\nseed: 2\n", "3:1", "second YAML document");
	assert_suite_refused("description: \"a\\0b\"", "1:14", "NUL");
	assert_suite_refused("[a]: 1", "1:1", "a key must be text, not a list");
	assert_suite_refused("<<: 3", "1:5", "what << merges must be a mapping");
	assert_suite_refused("- basic", "1:1", "a suite must be a mapping");
	assert_suite_refused("", "1:1", "empty");
	assert_suite_refused("# nothing\n---\n", "1:1", "empty");
}

static void places_are_the_same_with_crlf_and_a_mark(void **state)
{
	assert_suite_refused("\xef\xbb\xbfseed: x\r\n", "1:7", "seed");
	assert_suite_refused("\xef\xbb\xbftime: 1\r\n\r\nseed: x\r\n", "3:7", "seed");
}

static void a_filter_that_yaml_would_cut_short_is_refused(void **state)
{
	assert_suite_refused("configurations:\n- name: a\n  filter: !(z) && z", "3:17", "quotes");
	assert_suite_refused("configurations:\n- name: a\n  filter: ! z", "3:11", "quotes");
	assert_suite_refused("configurations:\n- name: a\n  filter: #z", "3:10", "left blank");
}

static void an_alias_needs_a_finished_anchor(void **state)
{
	assert_suite_refused("cpus: *none", "1:7", "*none has no anchor");
	assert_suite_refused("cpus: &loop [*loop]", "1:14", "*loop has no anchor");
}

static void size_is_limited_to_the_byte(void **state)
{
	g_autofree char *text = g_strnfill(DOCUMENT_BYTES_MAX + 1, '#');

	g_stpcpy(text, "{}")[0] = '\n';
	assert_suite_refused(text, "1:1", "limit of 1048576 bytes");
	text[DOCUMENT_BYTES_MAX] = '\0';
	assert_suites_alike(text, "{}");
}

static void nesting_is_limited_to_the_level(void **state)
{
	g_autofree char *endless = g_strnfill(DOCUMENT_BYTES_MAX, '[');

	assert_suites_alike("x-a: [[[[[[[[[[[[[[[]]]]]]]]]]]]]]]", "{}");
	assert_suite_refused("x-a: [[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]", "1:21", "limit of 16 levels");
	assert_suite_refused(endless, "1:17", "limit of 16 levels");
}

static void aliases_that_multiply_are_refused(void **state)
{
	g_autoptr(GString) lists = g_string_new("x-0: &0 [a, a]\n");
	g_autofree char *word = g_strnfill(400000, 'a');
	g_autofree char *texts = g_strdup_printf("x-a: &a %s\nx-b: [*a, *a, *a]", word);

	for (int i = 1; i < 80; i++)
		g_string_append_printf(lists, "x-%d: &%d [*%d, *%d]\n", i, i, i - 1, i - 1);
	assert_suite_refused(lists->str, "18:12", "aliases expand past the limit");
	assert_suite_refused(texts, "2:15", "aliases expand past the limit");
}

static void messages_hold_no_control_code_and_no_flood(void **state)
{
	g_autofree char *word = g_strnfill(900, 'a');
	g_autofree char *long_key = g_strconcat(word, ": 1", NULL);

	assert_suite_refused("\"\\e[2J\": 1", "1:1", "\"\\u001B[2J\"");
	assert_suite_refused("seed\xc2\xa0: 1", "1:1", "\"seed\\u00A0\"");
	assert_suite_refused(long_key, "1:1", "aaa\"...; expected");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(line_ends_marks_and_blank_lines_change_nothing),
		cmocka_unit_test(utf16_with_a_mark_is_read),
		cmocka_unit_test(flow_style_and_json_read_like_block_style),
		cmocka_unit_test(aliases_and_merges_read_like_the_text_they_stand_for),
		cmocka_unit_test(null_takes_back_a_merged_key),
		cmocka_unit_test(a_duplicate_key_is_refused_at_its_second_place),
		cmocka_unit_test(broken_yaml_is_refused_with_its_place),
		cmocka_unit_test(places_are_the_same_with_crlf_and_a_mark),
		cmocka_unit_test(a_filter_that_yaml_would_cut_short_is_refused),
		cmocka_unit_test(an_alias_needs_a_finished_anchor),
		cmocka_unit_test(size_is_limited_to_the_byte),
		cmocka_unit_test(nesting_is_limited_to_the_level),
		cmocka_unit_test(aliases_that_multiply_are_refused),
		cmocka_unit_test(messages_hold_no_control_code_and_no_flood),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
