/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether the default suite has what it needs here. */
#pragma once

#include "base/error.h"
#include "machine/finding.h"

/* Adds CPUs, isolation, /dev/shm, the trace reader and the kernel benchmark. Changes nothing. */
bool readiness_examine(GPtrArray *findings, GError **error);
