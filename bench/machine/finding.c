/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "machine/finding.h"

static void finding_destroy(void *data)
{
	struct finding *finding = data;

	g_free(finding->value);
	g_free(finding->remedy);
	g_free(finding);
}

GPtrArray *findings_create(void)
{
	return g_ptr_array_new_with_free_func(finding_destroy);
}

struct finding *findings_add(GPtrArray *findings, const char *label, const char *key,
			     const char *format, ...)
{
	struct finding *finding = g_new(struct finding, 1);
	va_list arguments;

	va_start(arguments, format);
	*finding = (struct finding){ label, key, g_strdup_vprintf(format, arguments), SEVERITY_OK,
				     NULL };
	va_end(arguments);
	g_ptr_array_add(findings, finding);
	return finding;
}

void finding_flag(struct finding *finding, enum severity severity, const char *format, ...)
{
	va_list arguments;

	g_free(finding->remedy);
	va_start(arguments, format);
	finding->remedy = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	finding->severity = severity;
}
