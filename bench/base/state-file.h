/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file under /run that only root can read, and that is its own lock. */
#pragma once

#include "base/auto.h"
#include "base/error.h"

struct state_file;

/*
 * Opens or creates it, and locks it; ERROR_UNAVAILABLE if another process keeps the lock.
 * Refuses a file that anybody else could have written.
 */
struct state_file *state_file_lock(const char *path, GError **error);

/* The caller frees it. Empty if nothing was saved. */
char *state_file_read(const struct state_file *file, GError **error);
bool state_file_write(const struct state_file *file, const char *text, GError **error);

/* Works from any mount namespace. The lock lasts until state_file_close(). */
void state_file_remove(const struct state_file *file);

/* Accepts NULL. */
void state_file_close(struct state_file *file);
DEFINE_AUTO(state_file, state_file_close);
