/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A suite's `server:` section, which `app` runs. The loader has checked all of it. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "results/metric.h"

enum load_parameter {
	LOAD_CONNECTIONS,
	LOAD_RATE, /* Requests per second, over all connections. */
	LOAD_RATE_PER_CONNECTION,
	LOAD_DURATION, /* Seconds. */
	LOAD_REQUESTS,
	LOAD_PARAMETER_COUNT,
};

/* One point of the sweep. */
struct load {
	/*
	 * The swept values, such as "c16-r1000-d5"; "" if there are none. Unique, and short and
	 * plain enough that "app-<name>" passes name_is_safe().
	 */
	char *name;
	double values[LOAD_PARAMETER_COUNT]; /* Swept or derived. 0: neither. */
	GStrv client;			     /* The client's arguments, placeholders filled in. */
};

/* A number in the client's output. */
struct client_metric {
	char *name; /* Safe in a key, and not that of a built-in metric. */
	char *unit; /* Safe for LAVA. */
	enum metric_worse worse;
	GRegex *pattern; /* Multi-line, for any bytes. Its one group is the number. */
};

/* How to tell that the server is ready. Exactly one member is set. */
struct readiness {
	GStrv command;	/* Exits with status 0; try until it does. */
	uint32_t port;	/* A TCP port on the loopback interface accepts a connection. */
	GRegex *output; /* The server's output matches. Multi-line, for any bytes. */
};

/* Commands are argument vectors. One that the suite gives as text is "/bin/sh", "-c", text. */
struct server {
	GStrv command;
	char *folder; /* Where every command runs: absolute, or NULL for the current folder. */
	struct readiness ready;
	GStrv client;			     /* With its placeholders; run those of `loads`. */
	GArray *sweep[LOAD_PARAMETER_COUNT]; /* double, or NULL: the lists as given. */
	GPtrArray *loads;		     /* struct load: every combination, at least one. */
	GPtrArray *metrics;		     /* struct client_metric */
};

/* Accepts NULL. */
void server_destroy(struct server *server);
