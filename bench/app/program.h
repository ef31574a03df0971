/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The user's own program, and what each variant of it is started with. */
#pragma once

#include "measure/lineup.h"

struct program_options {
	char *events, *baseline_command;
	GStrv preloads;
	gboolean no_fork_helper;
};

/* The options that fill in `options`, for measuring_options_parse(). The caller frees the array. */
GOptionEntry *program_option_entries(struct program_options *options);
void program_options_clear(struct program_options *options);

struct app_program {
	GStrv command, baseline_command;
	GStrv events;	 /* Patterns. */
	GStrv libraries; /* Preloaded in every variant but the baseline. */
	bool fork_helper;
	const struct server *server; /* The plan's, if the command is its server. */
	GStrv outside_env; /* Ours before the daemon changed it, for commands that we do not trace.
			    */
	double limit_s;	   /* The longest that a run may take. */
	double idle_limit_s; /* The longest that it may use no CPU time. 0: as long as it likes. */
	bool limit_given;    /* By the user. */
};

/*
 * `command` is empty if the plan has a server. `timeout_given` tells that --timeout was. Call it
 * before the daemon starts. Misuse is ERROR_USAGE.
 */
struct app_program *app_program_create(const struct program_options *options, char *const *command,
				       const struct plan *plan, bool timeout_given, GError **error);
void app_program_destroy(struct app_program *program);
DEFINE_AUTO(app_program, app_program_destroy);

/* Notes in results->about, as `app`, what is measured. */
void program_describe(const struct app_program *program, struct results *results);

/* Makes all allowed CPUs the only count, unless the user chose some. */
bool program_default_cpus(struct plan *plan, GError **error);

/* The caller frees it. */
GStrv program_environment(const struct app_program *program, const struct daemon *daemon,
			  const struct variant *variant);
