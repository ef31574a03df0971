/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "measure/trial.h"

#include "base/clock.h"
#include "lttng/buffers.h"

/* Of the budget. Latency, where it is wanted, has one of its own. */
#define STARTUP_SHARE 0.25

bool trial_open(struct trial *trial, struct variant *variants, size_t count, GError **error)
{
	trial->emitter_started = variants_open_sessions(variants, count, trial->bench->daemon,
							trial->emitter->kernel, error);
	return trial->emitter_started &&
	       trial->emitter->ops->start(trial->emitter, variants, count, error);
}

void trial_close(struct trial *trial, struct variant *variants, size_t count)
{
	if (trial->emitter_started)
		trial->emitter->ops->stop(trial->emitter);
	trial->emitter_started = false;
	if (trial->emitter->kernel)
		variants_close_sessions(variants, count);
	else
		variants_keep_sessions(variants, count);
}

struct series *trial_series(const struct trial *trial, size_t variant, enum metric_id metric)
{
	return workbench_series(trial->bench, trial->benchmark->name,
				trial->lineup->variants[variant].name, metric);
}

double trial_buffer_bytes(const struct trial *trial, size_t variant)
{
	struct buffers buffers =
		buffers_of(trial->lineup->variants[variant].configuration, trial->emitter->kernel);

	return (double)(buffers.subbuf_size_bytes * MAX(buffers.subbuf_count - 1, 1));
}

/* A suite's configurations apply to the kernel where LTTng allows. */
static bool keep_kernel_configurations(struct trial *trial, GError **error)
{
	struct lineup *lineup = trial->lineup;
	size_t kept = LINEUP_FIRST_CONFIGURATION;

	for (size_t i = kept; i < lineup->count; i++) {
		g_autoptr(GError) cause = NULL;

		if (configuration_check(lineup->variants[i].configuration, trial->bench->daemon,
					true, &cause)) {
			lineup->variants[kept++] = lineup->variants[i];
		} else if (error_is(cause, ERROR_USAGE)) {
			results_warn(trial->bench->results, "left out of the kernel benchmark: %s",
				     cause->message);
		} else {
			g_propagate_error(error, g_steal_pointer(&cause));
			return false;
		}
	}
	lineup->count = kept;
	return true;
}

static bool measure_cost(struct trial *trial, double budget_s, GError **error)
{
	struct subject *cost = trial_begin_cost(trial, budget_s);
	bool ok = engine_measure(cost, budget_s, error);

	trial_end_cost(cost, ok);
	return ok;
}

static bool measure_startup(struct trial *trial, double budget_s, GError **error)
{
	struct subject *startup = trial_begin_startup(trial);
	bool ok = engine_measure(startup, budget_s, error);

	trial_end_startup(startup, ok);
	return ok;
}

static bool measure_cost_and_startup(struct trial *trial, double budget_s, GError **error)
{
	const double budgets_s[] = { budget_s * (1 - STARTUP_SHARE), budget_s * STARTUP_SHARE };

	/* They can take turns only on sessions that outlast a pass. */
	for (size_t i = LINEUP_ENABLED; i < trial->lineup->count; i++)
		if (!variant_keeps_session(&trial->lineup->variants[i]))
			return measure_cost(trial, budgets_s[0], error) &&
			       measure_startup(trial, budgets_s[1], error);

	struct subject *const subjects[] = { trial_begin_cost(trial, budgets_s[0]),
					     trial_begin_startup(trial) };
	bool ok = engine_measure_in_turns(subjects, budgets_s, G_N_ELEMENTS(subjects), error);

	trial_end_cost(subjects[0], ok);
	trial_end_startup(subjects[1], ok);
	return ok;
}

static bool run_phases(struct trial *trial, double budget_s, bool startup, GError **error)
{
	uint64_t start_ns = clock_now_ns();

	for (size_t i = LINEUP_ENABLED; i < trial->lineup->count; i++)
		if (!trial_prove(trial, i, error))
			return false;
	if (budget_s <= 0)
		return true;

	double left_s = MAX(budget_s - clock_seconds_since(start_ns), budget_s / 2);

	if (trial->benchmark->kind == BENCHMARK_STARTUP)
		return measure_startup(trial, left_s, error);
	if (!(startup ? measure_cost_and_startup : measure_cost)(trial, left_s, error))
		return false;
	for (size_t i = LINEUP_ENABLED; i < trial->lineup->count; i++)
		if (trial->lineup->variants[i].configuration->mode != SESSION_SNAPSHOT &&
		    !trial_measure_loss(trial, i, error))
			return false;
	return !trial->bench->plan->latency || trial_measure_latency(trial, budget_s, error);
}

bool trial_measure(struct workbench *bench, const struct benchmark *benchmark,
		   struct emitter *emitter, double budget_s, bool cost_only, GError **error)
{
	AUTO(lineup) lineup = lineup_create(bench->plan);
	g_autofree double *bytes_per_iteration = g_new0(double, lineup->count);
	struct trial trial = { bench, benchmark, emitter, lineup, bytes_per_iteration, false };

	return (!emitter->kernel || keep_kernel_configurations(&trial, error)) &&
	       run_phases(&trial, budget_s, !cost_only && !emitter->kernel, error);
}
