/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What tracing adds to starting and ending a process. A slice is one launch on every CPU. */
#include "measure/crew.h"
#include "measure/trial.h"

#include "lttng/session.h"

/* An interval this wide, as a share of the overhead, is poor. */
#define POOR_SHARE 0.25

enum reading {
	READING_START_NS,
	READING_EXIT_NS,
};

struct startup {
	struct subject subject;
	struct trial *trial;
	struct crew *crew;
};

static bool run(struct subject *subject, struct slice *slices, size_t count, GError **error)
{
	struct crew *crew = ((struct startup *)subject)->crew;

	for (struct slice *slice = slices; slice < slices + count; slice++) {
		struct session *session = subject->lineup->variants[slice->variant].session;
		struct crew_times times;

		if (!crew_launch(crew, slice->variant, 1, error) ||
		    !crew_dismiss(crew, slice->variant, &times, error))
			return false;
		/* This makes the daemon finish with them now, and not during the next start. */
		if (session && !session_track_all(session, false, error))
			return false;
		slice->readings[READING_START_NS] = times.start_ns;
		slice->readings[READING_EXIT_NS] = times.exit_ns;
	}
	return true;
}

static bool reports_exit(const struct trial *trial)
{
	return trial->benchmark->kind == BENCHMARK_STARTUP;
}

static void record_time(const struct trial *trial, const struct slice *means, size_t variant,
			enum reading reading, enum metric_id time, enum metric_id overhead)
{
	double time_s = means[variant].readings[reading] / 1e9;

	series_add_pass(trial_series(trial, variant, time), time_s);
	if (variant != LINEUP_BASELINE)
		series_add_pass(trial_series(trial, variant, overhead),
				time_s - means[LINEUP_BASELINE].readings[reading] / 1e9);
}

static bool record(struct subject *subject, const struct slice *means, GError **error G_GNUC_UNUSED)
{
	const struct trial *trial = ((struct startup *)subject)->trial;
	double baseline_ns = means[LINEUP_BASELINE].readings[READING_START_NS];

	for (size_t i = 0; i < subject->lineup->count; i++) {
		record_time(trial, means, i, READING_START_NS, METRIC_START_TIME,
			    METRIC_START_OVERHEAD_S);
		if (i != LINEUP_BASELINE)
			series_add_pass(
				trial_series(trial, i, METRIC_START_OVERHEAD_PCT),
				100 * (means[i].readings[READING_START_NS] / baseline_ns - 1));
		if (reports_exit(trial))
			record_time(trial, means, i, READING_EXIT_NS, METRIC_EXIT_TIME,
				    METRIC_EXIT_OVERHEAD_S);
	}
	return true;
}

/* Trimmed means do not add up by themselves. The paired overhead is the better estimate. */
static void reconcile(const struct trial *trial, size_t variant, enum metric_id time,
		      enum metric_id overhead)
{
	series_recenter(trial_series(trial, variant, time),
			trial_series(trial, LINEUP_BASELINE, time)->estimate +
				trial_series(trial, variant, overhead)->estimate);
}

/* The percentage is the overhead's, and is known no better than that. */
static void reconcile_percentage(const struct trial *trial, size_t variant)
{
	const struct series *overhead = trial_series(trial, variant, METRIC_START_OVERHEAD_S);
	struct series *percentage = trial_series(trial, variant, METRIC_START_OVERHEAD_PCT);
	double scale = 100 / trial_series(trial, LINEUP_BASELINE, METRIC_START_TIME)->estimate;

	series_recenter(percentage, scale * overhead->estimate);
	percentage->low = MIN(percentage->low, scale * overhead->low);
	percentage->high = MAX(percentage->high, scale * overhead->high);
}

static void conclude(const struct trial *trial, size_t variant)
{
	reconcile(trial, variant, METRIC_START_TIME, METRIC_START_OVERHEAD_S);
	reconcile_percentage(trial, variant);
	if (reports_exit(trial))
		reconcile(trial, variant, METRIC_EXIT_TIME, METRIC_EXIT_OVERHEAD_S);
}

static bool needs_more(struct subject *subject)
{
	for (size_t i = LINEUP_ENABLED; i < subject->lineup->count; i++) {
		const struct series *overhead = trial_series(((struct startup *)subject)->trial, i,
							     METRIC_START_OVERHEAD_S);

		if (overhead->high - overhead->estimate > POOR_SHARE * overhead->estimate)
			return true;
	}
	return false;
}

/* One crew, and the same sessions, serve every pass. */
static bool start(struct subject *subject, GError **error)
{
	struct startup *startup = (struct startup *)subject;
	const struct benchmark *benchmark = startup->trial->benchmark;
	struct variant *variants = subject->lineup->variants;
	size_t count = subject->lineup->count;

	if (startup->crew)
		return true;
	if (!variants_open_sessions(variants, count, subject->bench->daemon, false, error) ||
	    !variants_start_sessions(variants, count, benchmark->events, error))
		return false;
	startup->crew = crew_create(subject->bench, benchmark, variants, count,
				    &(struct crew_options){ .startup_only = true }, error);
	/* A session's first process also pays for creating the per-user buffers. */
	for (size_t i = LINEUP_ENABLED; startup->crew && i < count; i++)
		if (!variants[i].session_kept &&
		    !run(subject, &(struct slice){ .variant = i }, 1, error))
			return false;
	return startup->crew != NULL;
}

static const struct subject_ops ops = { start, run, record, NULL, needs_more };

struct subject *trial_begin_startup(struct trial *trial)
{
	struct startup *startup = g_new0(struct startup, 1);

	startup->trial = trial;
	startup->subject = (struct subject){
		.ops = &ops,
		.bench = trial->bench,
		.benchmark = trial->benchmark->name,
		.phase = "start",
		.lineup = trial->lineup,
		.goal = &metrics[METRIC_START_OVERHEAD_S],
		/* Every launch is a fresh process already, so a round is a pass. */
		.rounds = 1,
	};
	return &startup->subject;
}

void trial_end_startup(struct subject *subject, bool measured)
{
	struct startup *startup = (struct startup *)subject;

	crew_destroy(startup->crew);
	variants_keep_sessions(subject->lineup->variants, subject->lineup->count);
	for (size_t i = LINEUP_DISABLED; measured && i < subject->lineup->count; i++)
		conclude(startup->trial, i);
	g_free(startup);
}
