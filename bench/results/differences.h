/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the circumstances of runs differ. */
#pragma once

#include "results/results.h"

/* True if host name, architecture and CPU model are the same. */
bool results_share_machine(const struct results *a, const struct results *b);

/* A sentence (char *) for each way in which an older run's machine, software or plan differs. */
GPtrArray *differences_describe(const struct results *const *older, size_t old_count,
				const struct results *results);
