/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign.h"

#include "app/figures.h"
#include "app/overhead.h"

#define BENCHMARK "app"

struct app_campaign {
	struct campaign campaign;
	const struct app_program *program;
	GHashTable *loads; /* Benchmark name -> struct load, for a server. */
};

static bool prepare(struct campaign *campaign, GError **error)
{
	struct app_campaign *own = (struct app_campaign *)campaign;
	struct plan *plan = campaign->plan;
	guint count = plan->server ? plan->server->loads->len : 1;

	g_ptr_array_set_size(plan->benchmarks, 0);
	plan->benchmarks_named = true;
	for (guint i = 0; i < count; i++) {
		struct load *load = plan->server ? plan->server->loads->pdata[i] : NULL;
		char *name = g_strjoin("-", BENCHMARK, load && count > 1 ? load->name : NULL, NULL);

		g_ptr_array_add(plan->benchmarks, name);
		g_hash_table_insert(own->loads, g_strdup(name), load);
	}
	program_describe(own->program, campaign->results);
	return program_default_cpus(plan, error);
}

static bool measure(struct campaign *campaign, struct workbench *bench, const char *benchmark,
		    GError **error)
{
	const struct app_campaign *own = (struct app_campaign *)campaign;
	struct app app = { .program = own->program,
			   .bench = bench,
			   .load = g_hash_table_lookup(own->loads, benchmark) };
	g_autofree char *name =
		g_strdup_printf("%u_cpus.%s.client.log", bench->cpu_count, benchmark);
	g_autoptr(GString) log = g_string_new(NULL);
	bool ok = overhead_measure(&app, benchmark, log, error);

	return (!log->len ||
		output_write_file(campaign->output, name, log->str, log->len, ok ? error : NULL)) &&
	       ok;
}

static enum exit_status measure_program(const struct measuring_options *options,
					const struct program_options *program_options,
					GError **error)
{
	static const struct campaign_ops ops = { .prepare = prepare, .measure = measure };
	AUTO(plan) plan = measuring_options_plan(options, error);

	if (!plan || !figures_check_names(plan->server, error))
		return EXIT_STATUS_USAGE;

	AUTO(app_program) program = app_program_create(program_options, options->operands, plan,
						       options->timeout, error);
	g_autoptr(GHashTable) loads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct app_campaign own = {
		.campaign = { .ops = &ops,
			      .options = options,
			      .plan = plan,
			      .no_namespaces = true,
			      .benchmark_s = overhead_budget_s(plan) },
		.program = program,
		.loads = loads,
	};

	return program ? campaign_run(&own.campaign, error) : EXIT_STATUS_USAGE;
}

static enum exit_status run(char **arguments, GError **error)
{
	struct program_options program_options = { 0 };
	g_autofree GOptionEntry *entries = program_option_entries(&program_options);
	AUTO(measuring_options) options =
		measuring_options_parse(&app_subcommand, arguments, entries, error);
	enum exit_status status =
		options ? measure_program(options, &program_options, error) : EXIT_STATUS_USAGE;

	program_options_clear(&program_options);
	return status;
}

const struct subcommand app_subcommand = {
	.name = "app",
	.arguments = "-- COMMAND...",
	.summary = "Measure what tracing adds to your own program, or to a suite's server.",
	.run = run,
	.left_out = (const char *const[]){ "only", "latency", "counters", NULL },
};
