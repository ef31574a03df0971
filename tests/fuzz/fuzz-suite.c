/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any input is either refused with its place, or gives a plan that survives being printed. */
#include "suite/document.h"
#include "suite/suite.h"

static char *print(const struct plan *plan)
{
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	suite_print(plan, stream);
	fclose(stream);
	return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GError) error = NULL;
	AUTO(plan) plan = suite_parse("fuzz.yaml", (const char *)data, size, &error);

	if (!plan) {
		g_assert_error(error, ERROR_DOMAIN, ERROR_USAGE);
		g_assert(g_regex_match_simple(
			"^fuzz\\.yaml:[1-9][0-9]*:[1-9][0-9]*: ", error->message, G_REGEX_RAW, 0));
		return 0;
	}

	g_autofree char *printed = print(plan);

	if (strlen(printed) > DOCUMENT_BYTES_MAX)
		return 0;

	AUTO(plan) again = suite_parse("printed.yaml", printed, strlen(printed), &error);

	g_assert_no_error(error);

	g_autofree char *printed_again = print(again);

	g_assert_cmpstr(printed, ==, printed_again);
	return 0;
}
