/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our module and the tracer: finding, loading, unloading. Failures are ERROR_UNAVAILABLE. */
#pragma once

#include "base/undo.h"

/* Unloads those of our module and of the tracer's own that were not loaded at undo_begin(). */
extern const struct undo_kind modules_undo;

/* Whether both are loaded or can be found for the running kernel. Loads nothing. */
bool modules_check(GError **error);

/* Loads what is not loaded yet. */
bool modules_load(GError **error);
