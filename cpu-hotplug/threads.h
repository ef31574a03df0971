/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A thread's affinity is widened for good once its CPUs all go offline or its cpuset changes. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Per thread that is kept off some online CPU: its id, its birth and its CPUs. */
#define AFFINITIES_TYPE "a(its)"

/* When a thread started, which tells it from a later one of the same id. 0 if there is none. */
guint64 thread_birth(const char *root, pid_t thread);

/* A floating value of AFFINITIES_TYPE. */
GVariant *affinities_save(const char *root, const GArray *online);

/* Narrows again each affinity that has been widened. */
void affinities_restore(const char *root, GVariant *saved);
