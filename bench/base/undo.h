/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A change to the whole machine that is always taken back: by the runner; by a guardian if the
 * runner dies; or, if both die, by a later run, from a state file. That file is also a lock, so
 * one that nobody holds was left by a dead run. `root` (see MACHINE_ROOT) is borrowed.
 */
#pragma once

#include "base/error.h"

struct undo_kind {
	const char *path; /* Of the state file. */
	const char *what; /* "the CPUs" */
	const char *type; /* The GVariant type of the state. */
	/* Returns a floating value. */
	GVariant *(*capture)(const char *root, GError **error);
	bool (*restore)(const char *root, GVariant *state, GError **error);
};

struct undo;

/*
 * Takes the lock (ERROR_UNAVAILABLE while another run has it), repairs what a dead run left, saves
 * the state and starts a guardian.
 */
struct undo *undo_begin(const struct undo_kind *kind, const char *root, GError **error);

/* Restores the state, and stays on guard. */
bool undo_restore(const struct undo *undo, GError **error);

/* Restores and frees. After a failure the state file stays, for undo_repair(). Accepts NULL. */
bool undo_end(struct undo *undo, GError **error);

/* Whether a run, live or dead, has such a change outstanding. Any user can tell. */
bool undo_is_pending(const struct undo_kind *kind, const char *root);

/*
 * Restores what a dead run saved; `*repaired` says whether there was any. ERROR_UNAVAILABLE while
 * a live run holds the lock.
 */
bool undo_repair(const struct undo_kind *kind, const char *root, bool *repaired, GError **error);
