/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a run is measured on. Results record it, and `doctor` shows it. */
#pragma once

#include "machine/finding.h"
#include "results/results.h"

/* Adds the versions of lttng-bench, LTTng and the compiler, then the machine's conditions. */
void machine_examine(GPtrArray *findings);

/*
 * Fills in "platform" and "environment" (all but cpu_limit and isolation), and warns of what will
 * disturb a measurement. Call it before starting anything, which would count as load.
 */
void machine_describe(struct results *results);
