/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "suite-support.h"

struct plan *plan_from(const char *yaml)
{
	g_autoptr(GError) error = NULL;
	struct plan *plan = suite_parse("s.yaml", yaml, strlen(yaml), &error);

	g_assert_no_error(error);
	return plan;
}

char *plan_printed(const struct plan *plan)
{
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	suite_print(plan, stream);
	assert_int_equal(fclose(stream), 0);
	return text;
}

void assert_usage_error(const GError *error, const char *start, const char *words)
{
	if (!error)
		fail_msg("accepted, instead of: %s...%s", start, words);
	else if (!error_is(error, ERROR_USAGE) || !g_str_has_prefix(error->message, start) ||
		 !strstr(error->message, words))
		fail_msg("%s\ninstead of: %s...%s", error->message, start, words);
}

void assert_suite_refused(const char *yaml, const char *place, const char *words)
{
	g_autofree char *start = g_strdup_printf("s.yaml:%s: ", place);
	g_autoptr(GError) error = NULL;
	AUTO(plan) plan = suite_parse("s.yaml", yaml, strlen(yaml), &error);

	assert_usage_error(error, start, words);
	assert_null(plan);
}

static char *resolved(const char *yaml)
{
	AUTO(plan) plan = plan_from(yaml);

	plan->seed = 0;
	return plan_printed(plan);
}

void assert_suites_alike(const char *yaml, const char *other_yaml)
{
	g_autofree char *one = resolved(yaml);
	g_autofree char *other = resolved(other_yaml);

	assert_string_equal(one, other);
}

void assert_strings(GStrv strings, const char *expected)
{
	g_autofree char *joined = strings ? g_strjoinv("|", strings) : g_strdup("(none)");

	assert_string_equal(joined, expected);
}
