/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A guardian is a forked process that undoes something if the runner dies without doing so. */
#pragma once

#include "base/error.h"

struct guardian;

/*
 * `undo` runs in the guardian, on the memory and descriptors as they are now, once the runner is
 * gone and every guardian and process tree started after this one has ended: clean-up unwinds in
 * reverse, as it does in the runner.
 */
struct guardian *guardian_start(void (*undo)(void *data), void *data, GError **error);

/* Ends the guardian without running `undo`. Call it after cleaning up. Accepts NULL. */
void guardian_dismiss(struct guardian *guardian);
