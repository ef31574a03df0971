/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign.h"

#include <stdio.h>

#include "provider/pricing.h"

#define RATE_MAX 1e12

struct cost {
	struct campaign campaign;
	const struct provider_options *options;
	double rate; /* Events per second; 0 if none was given. */
	struct provider *provider;
	struct pricing *pricing;
};

static bool prepare(struct campaign *campaign, GError **error)
{
	struct cost *cost = (struct cost *)campaign;
	const char *path = campaign->options->operands[0];

	fprintf(stderr, "Compiling %s\n", path);
	cost->provider = provider_build(path, cost->options, campaign->plan, error);
	if (!cost->provider)
		return false;
	fprintf(stderr, "Compiled with %s\n", cost->provider->command);
	cost->pricing =
		pricing_create(cost->provider, cost->rate, campaign->plan, campaign->results);
	campaign->benchmark_s = pricing_budget_s(cost->pricing);
	return true;
}

static bool measure(struct campaign *campaign, struct workbench *bench, const char *benchmark,
		    GError **error)
{
	return pricing_measure(((struct cost *)campaign)->pricing, bench, benchmark, error);
}

static void conclude(struct campaign *campaign)
{
	pricing_order(campaign->results);
}

static bool parse_rate(const char *text, double *rate, GError **error)
{
	char *end;

	if (!text)
		return true;
	*rate = g_ascii_strtod(text, &end);
	if (end != text && *end && strchr("kKM", *end))
		*rate *= *end++ == 'M' ? 1e6 : 1e3;
	return (!*end && *rate > 0 && *rate <= RATE_MAX) ||
	       error_usage(
		       error,
		       "--rate: expected events per second, above 0 and up to %g, such as 5000, 2.5k or 1M, not \"%s\"",
		       RATE_MAX, text);
}

static bool check_options(const struct measuring_options *options, GError **error)
{
	return g_strv_length(options->operands) == 1 ||
	       error_usage(
		       error,
		       "give one provider header or .tp file (see \"lttng-bench cost --help\")");
}

static enum exit_status run(char **arguments, GError **error)
{
	static const struct campaign_ops ops = { prepare, measure, conclude };
	AUTO_PROVIDER_OPTIONS provider_options = { 0 };
	g_autofree char *rate = NULL;
	const GOptionEntry own[] = {
		PROVIDER_OPTION_ENTRIES(provider_options),
		{ "rate", 0, 0, G_OPTION_ARG_FILENAME, &rate,
		  "Add the share of a CPU and the trace bandwidth at this rate",
		  "EVENTS_PER_SECOND" },
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) words = provider_options_split(arguments);
	AUTO(measuring_options) options =
		measuring_options_parse(&cost_subcommand, words, own, error);
	struct cost cost = { .campaign = { .ops = &ops, .options = options },
			     .options = &provider_options };

	if (!options || !check_options(options, error) || !parse_rate(rate, &cost.rate, error))
		return EXIT_STATUS_USAGE;

	AUTO(plan) plan = cost.campaign.plan = measuring_options_plan(options, error);

	if (!plan)
		return EXIT_STATUS_USAGE;

	enum exit_status status = campaign_run(&cost.campaign, error);

	pricing_destroy(cost.pricing);
	provider_destroy(cost.provider);
	return status;
}

const struct subcommand cost_subcommand = {
	.name = "cost",
	.arguments = "PROVIDER",
	.summary = "Price each event of a provider header or .tp file.",
	.run = run,
	.left_out = (const char *const[]){ "only", "counters", NULL },
};
