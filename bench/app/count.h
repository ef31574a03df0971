/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What became of a program's events. count.c also holds app_count_events(), of run.h. */
#pragma once

#include "app/run.h"

struct event_count {
	double recorded; /* Written to a snapshot's buffers, or to the trace. */
	double lost;
	bool estimated;
};

/*
 * Stops a variant's session and accounts for the events that its runs `offered`, a number that is
 * `exact` if the program always offers as many.
 */
bool count_session(const struct variant *variant, double offered, bool exact,
		   struct event_count *count, GError **error);

/* app_count_events(), which also hands over what a server's client printed. */
bool count_offered(struct app *app, const struct configuration *configuration, uint64_t *events,
		   GString *client_output, GError **error);
