/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The worker processes of some variants, one per CPU, and the board that drives them. */
#pragma once

#include "measure/lineup.h"
#include "suite/catalog.h"

struct crew;

struct crew_options {
	bool startup_only; /* Workers are launched together, timed, and run no slice. */
	/* A command that execs each worker, such as valgrind; or NULL. */
	const char *const *wrapper;
	double timeout_s; /* 0: the plan's. */
};

/* All arguments are borrowed until crew_destroy(). Traced variants have started sessions. */
struct crew *crew_create(struct workbench *bench, const struct benchmark *benchmark,
			 const struct variant *variants, size_t count,
			 const struct crew_options *options, GError **error);

/* Kills the workers that are left. Accepts NULL. */
void crew_destroy(struct crew *crew);
DEFINE_AUTO(crew, crew_destroy);

/* Starts the workers of `count` variants from `first`, and confirms which of them are traced. */
bool crew_launch(struct crew *crew, size_t first, size_t count, GError **error);

/* As an emitter's run(). */
bool crew_run(struct crew *crew, struct slice *slices, size_t count, GError **error);

struct crew_times {
	double start_ns; /* From just before exec to main; the mean of the workers. */
	double exit_ns;	 /* From the end of main until the process could be reaped. */
};

/* Has a variant's workers exit normally. `times` may be NULL. */
bool crew_dismiss(struct crew *crew, size_t variant, struct crew_times *times, GError **error);

/* The real path of the liblttng-ust that a launched variant loaded; "" for none. Borrowed. */
const char *crew_library(const struct crew *crew, size_t variant);
