/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One fact about this machine, and what to do about it. */
#pragma once

#include <glib.h>

enum severity {
	SEVERITY_OK,
	SEVERITY_NOTE,	  /* Worth knowing; only `doctor` says it. */
	SEVERITY_WARNING, /* Disturbs a measurement. */
	SEVERITY_ERROR,	  /* The default suite cannot run. */
};

struct finding {
	const char *label;
	const char *key; /* Its name under "environment" in results; NULL if it is not recorded. */
	char *value;
	enum severity severity;
	char *remedy; /* The effect, then what to do. NULL for SEVERITY_OK. */
};

/* An empty array of struct finding, which owns them. */
GPtrArray *findings_create(void);

/* Adds a finding that is SEVERITY_OK. `label` and `key` are not copied. Borrowed result. */
struct finding *findings_add(GPtrArray *findings, const char *label, const char *key,
			     const char *format, ...) G_GNUC_PRINTF(4, 5);

void finding_flag(struct finding *finding, enum severity severity, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
