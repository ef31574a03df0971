/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to measure: a suite, with the command line's flags laid over it. */
#pragma once

#include <stdint.h>

#include "base/auto.h"
#include "base/error.h"

struct server;

enum session_mode {
	SESSION_SNAPSHOT,
	SESSION_DISCARD,   /* With a consumer writing a trace. */
	SESSION_OVERWRITE, /* Likewise. */
};

/* One traced variant. Zeroed, it is a snapshot session with LTTng's default per-user buffers. */
struct configuration {
	char *name;
	enum session_mode mode;
	bool per_pid;
	uint64_t subbuf_size_bytes;  /* 0: LTTng's default. */
	uint64_t subbuf_count;	     /* 0: LTTng's default. */
	GStrv contexts;		     /* Names as in lttng-add-context(1), or NULL. */
	char *filter;		     /* Or NULL. */
	int64_t blocking_timeout_us; /* 0: never block. -1: for ever. */
	unsigned int read_timer_us;  /* Not in suites. 0: the writer wakes the consumer. */
	GStrv env;		     /* NAME=VALUE, or NULL. */
	GHashTable *places;	     /* Private. */
};

/*
 * Puts `mine.yaml:8:13: configuration "name": ` before an error that is set. The place is that of
 * a configuration's `key` (NULL: "name"), and is left out if no suite gave it. Returns false.
 */
bool configuration_wrap(const struct configuration *configuration, const char *key, GError **error);

/* Fails with an ERROR_USAGE that starts so. */
#define configuration_refuse(configuration, key, error, ...)                                       \
	({                                                                                         \
		error_usage(error, __VA_ARGS__);                                                   \
		configuration_wrap(configuration, key, error);                                     \
		false;                                                                             \
	})

/* How `cost` calls one of the user's events. */
struct event_call {
	char *arguments; /* C expressions, separated by commas; or NULL. */
	char *setup;	 /* C statements that run once before them; or NULL. */
};

struct plan {
	char *description;     /* Or NULL. */
	GPtrArray *benchmarks; /* char *: names. */
	bool benchmarks_named; /* By the user, so one that cannot run is a failure, not a skip. */
	GArray *cpu_counts;    /* unsigned int. Empty: the default sweep. */
	bool all_cpu_counts;   /* "all": every count up to the maximum. */
	/* struct configuration. The first is tracing_enabled, and the suite's own follow it. */
	GPtrArray *configurations;
	double time_s; /* Budget per benchmark and CPU count. 0: the default for these variants. */
	double precision_pct; /* 0: use the whole budget. */
	double timeout_s;     /* The longest wait for a daemon or a worker. */
	bool timeout_given;   /* By the suite or a flag. */
	uint32_t seed;
	bool latency;
	bool hotplug;
	GStrv counters;		 /* Performance counter names, or NULL. */
	GHashTable *event_calls; /* "provider:event" -> struct event_call */
	struct server *server;	 /* For `app`: see suite/server.h. Or NULL. */
};

/* A plan with tracing_enabled, default limits, a random seed and no benchmark. */
struct plan *plan_create(void);
void plan_destroy(struct plan *plan);
DEFINE_AUTO(plan, plan_destroy);

/* Makes `count` the only CPU count, unless the user chose some. */
void plan_default_cpus(struct plan *plan, unsigned int count);
