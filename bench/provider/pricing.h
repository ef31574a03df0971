/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Measuring a provider's events one after the other, and what follows from their costs. */
#pragma once

#include "measure/workbench.h"
#include "provider/provider.h"

struct pricing;

/*
 * Makes the events that can be called the plan's benchmarks, on one CPU unless it says otherwise,
 * and reports the others as skipped. `rate` is in events per second, or 0. The provider and the
 * plan are borrowed until pricing_destroy(), which accepts NULL.
 */
struct pricing *pricing_create(const struct provider *provider, double rate, struct plan *plan,
			       struct results *results);
void pricing_destroy(struct pricing *pricing);

/* For each event and CPU count. */
double pricing_budget_s(const struct pricing *pricing);

/* An event that crashes or hangs gives an ERROR_FAILED, so that the others can go on. */
bool pricing_measure(struct pricing *pricing, struct workbench *bench, const char *benchmark,
		     GError **error);

/* Puts the series of the dearest event first, and drops those that say nothing of an event. */
void pricing_order(struct results *results);
