/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "explain/explanation.h"

#include "explain/counters.h"
#include "explain/profile.h"
#include "suite/spelling.h"

/* Without --time, an explanation gets this many of run's budgets. They are shared out so: */
#define DEFAULT_BUDGETS 10
#define COST_SHARE 0.2
#define COUNTERS_SHARE 0.15
#define PROFILE_SHARE 0.65

/* Where the cost is not wanted, it is measured only to prove that events are recorded. */
#define PROOF_BUDGET_S 0.05

static int choose(const char *flag, const char *typed, const char *const *words, GError **error)
{
	int index = spelling_find(typed, words);
	g_autofree char *advice = spelling_advice(typed, words);

	if (index < 0)
		error_usage(error, "--%s: unknown word \"%s\"%s", flag, typed, advice);
	return index;
}

bool explanation_init(struct explanation *explanation, const struct plan *plan, const char *parts,
		      const char *order, GError **error)
{
	static const char *const part_words[] = { [EXPLAIN_COST] = "cost",
						  [EXPLAIN_COUNTERS] = "counters",
						  [EXPLAIN_INSTRUCTIONS] = "instructions",
						  [EXPLAIN_PROFILE] = "profile",
						  [EXPLAIN_SIZE] = "size",
						  NULL };
	static const char *const order_words[] = {
		[ORDER_FIRST_CALL] = "first-call", [ORDER_FREQUENCY] = "frequency", NULL
	};
	g_auto(GStrv) typed = g_strsplit(parts ?: "", ",", -1);
	int index = order ? choose("order", order, order_words, error) : ORDER_FIRST_CALL;

	if (index < 0)
		return false;
	explanation->order = (enum function_order)index;
	for (size_t i = 0; i < EXPLAIN_PART_COUNT; i++)
		explanation->wanted[i] = !typed[0];
	for (char **word = typed; *word; word++) {
		index = choose("parts", g_strstrip(*word), part_words, error);
		if (index < 0)
			return false;
		explanation->wanted[index] = true;
	}
	explanation->wanted[EXPLAIN_COST] |= explanation->wanted[EXPLAIN_PROFILE] ||
					     explanation->wanted[EXPLAIN_COUNTERS] ||
					     plan->counters;
	return true;
}

double explanation_budget_s(const struct plan *plan)
{
	return plan_budget_s(plan) * (plan->time_s > 0 ? 1 : DEFAULT_BUDGETS);
}

double explanation_cost_budget_s(const struct explanation *explanation, const struct plan *plan)
{
	return explanation->wanted[EXPLAIN_COST] ? COST_SHARE * explanation_budget_s(plan)
						 : PROOF_BUDGET_S;
}

static bool is_estimate(const struct series *series)
{
	return !series->invalid && series->passes->len > 1;
}

static int estimates_last(const void *a, const void *b)
{
	return is_estimate(*(struct series *const *)a) - is_estimate(*(struct series *const *)b);
}

void explanation_conclude(const struct explanation *explanation, struct results *results)
{
	guint kept = 0;

	if (explanation->wanted[EXPLAIN_COST])
		return;
	g_ptr_array_sort(results->series, estimates_last);
	while (kept < results->series->len && !is_estimate(results->series->pdata[kept]))
		kept++;
	results_truncate(results, kept);
}

bool explanation_add(const struct explanation *explanation, struct specimen *specimen,
		     struct output *output, GError **error)
{
	const bool *wanted = explanation->wanted;
	double budget_s = explanation_budget_s(specimen->bench->plan);
	struct results *results = specimen->bench->results;
	GError *cause = NULL;

	/* The profile first: the closer in time to the cost, the better the two agree. */
	if (wanted[EXPLAIN_PROFILE] &&
	    !profile_explain(specimen, output, PROFILE_SHARE * budget_s, &cause) &&
	    !exhibit_leave_out(results, "the profile", g_steal_pointer(&cause), error))
		return false;
	if (wanted[EXPLAIN_INSTRUCTIONS] &&
	    !instructions_explain(specimen, output, explanation->order, &cause) &&
	    !exhibit_leave_out(results, "instructions_per_event, its mix and the order file",
			       g_steal_pointer(&cause), error))
		return false;
	return wanted[EXPLAIN_COUNTERS]
		       ? counters_explain(specimen, COUNTERS_SHARE * budget_s, error)
		       : counters_count(specimen, COUNTERS_SHARE * budget_s, error);
}
