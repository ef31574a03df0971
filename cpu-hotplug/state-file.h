/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The file that says how the machine was before hotplug. It is also the lock: a live run, or its
 * guardian, holds it, so one that nobody holds was left by a run that died.
 */
#pragma once

#include "base/auto.h"
#include "base/error.h"

#define STATE_FILE_FOLDER "/run"
#define STATE_FILE_NAME "lttng-bench.hotplug"
#define STATE_FILE_PATH STATE_FILE_FOLDER "/" STATE_FILE_NAME

struct state_file;

bool state_file_exists(const char *root);

/* Opens or creates it, and locks it. Refuses a file that anybody else could have written. */
struct state_file *state_file_lock(const char *root, GError **error);

/* The caller frees it. Empty if nothing was saved. */
char *state_file_read(const struct state_file *file, GError **error);
bool state_file_write(const struct state_file *file, const char *text, GError **error);

/* Works from any mount namespace. The lock lasts until state_file_close(). */
void state_file_remove(const struct state_file *file);

/* Accepts NULL. */
void state_file_close(struct state_file *file);
DEFINE_AUTO(state_file, state_file_close);
