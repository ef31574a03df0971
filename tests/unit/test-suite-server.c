/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "results/metric.h"
#include "suite-support.h"
#include "suite/server.h"

/* What follows these starts at column 3 of line 4, and of line 5. */
#define SERVER "server:\n  command: s\n  ready: {port: 80}\n  "
#define WITH_CLIENT SERVER "client: c\n  "

static void assert_load(const struct plan *plan, guint index, const char *name, const char *client)
{
	const struct load *load = plan->server->loads->pdata[index];

	assert_string_equal(load->name, name);
	assert_strings(load->client, client);
}

static void a_list_is_a_command_and_text_is_a_script(void **state)
{
	AUTO(plan) plan =
		plan_from("server: {command: [s, --save, '', 010], ready: {command: a | b},"
			  " client: c}");

	assert_strings(plan->server->command, "s|--save||010");
	assert_strings(plan->server->ready.command, "/bin/sh|-c|a | b");
	assert_null(plan->server->folder);
	assert_int_equal(plan->server->loads->len, 1);
	assert_load(plan, 0, "", "/bin/sh|-c|c");
	assert_suite_refused(SERVER "client: []", "4:11", "needs a program");
	assert_suite_refused(SERVER "client: [c, {rate}]", "4:15", "quotes around braces");
}

static void a_server_needs_a_command_a_client_and_one_readiness_check(void **state)
{
	AUTO(plan) plan = plan_from("server: {command: s, client: c, ready: {output: ^Ready$}}");

	assert_true(g_regex_match(plan->server->ready.output, "\xff\nReady\nmore", 0, NULL));
	assert_suite_refused(SERVER, "2:3", "a value for \"client\"");
	assert_suite_refused("server: {command: s, client: c}", "1:9", "a value for \"ready\"");
	assert_suite_refused("server: {command: s, ready: 80}", "1:29", "exactly one");
	assert_suite_refused("server: {command: s, ready: {port: 1, command: c}}", "1:29",
			     "exactly one");
	assert_suite_refused("server: {command: s, ready: {port: 65536}}", "1:36", "to 65535");
}

static void the_sweep_is_every_combination(void **state)
{
	AUTO(plan) plan =
		plan_from(SERVER "client: [c, '-c{connections}', '{duration}s', '{requests}']\n"
				 "  sweep: {connections: [1, 16], duration: [250ms, 1m], "
				 "requests: 1e12}");

	assert_int_equal(plan->server->loads->len, 4);
	assert_load(plan, 0, "c1-d0_25-n1000000000000", "c|-c1|0.25s|1000000000000");
	assert_load(plan, 1, "c1-d60-n1000000000000", "c|-c1|60s|1000000000000");
	assert_load(plan, 2, "c16-d0_25-n1000000000000", "c|-c16|0.25s|1000000000000");
	assert_load(plan, 3, "c16-d60-n1000000000000", "c|-c16|60s|1000000000000");
}

static void rates_and_request_counts_follow_from_the_others(void **state)
{
	AUTO(plan) down = plan_from(SERVER "client: ['{rate_per_connection}', '{requests}']\n"
					   "  sweep: {connections: 3, rate: 2000, duration: 2}");
	AUTO(plan) up =
		plan_from(SERVER "client: ['{rate}', '{requests}']\n"
				 "  sweep: {connections: 3, rate-per-connection: 50, duration: 2}");

	assert_load(down, 0, "c3-r2000-d2", "667|4000");
	assert_load(up, 0, "c3-rc50-d2", "150|300");
}

static void the_longest_load_name_is_still_safe(void **state)
{
	AUTO(plan) plan = plan_from(SERVER "client: c {rate} {duration} {requests}\n"
					   "  sweep: {connections: 1e6, rate-per-connection: 1e9, "
					   "duration: 86399.9991, requests: 1e12}");
	const struct load *load = plan->server->loads->pdata[0];
	g_autofree char *name = g_strconcat("app-", load->name, NULL);

	assert_true(name_is_safe(name));
}

static void braces_of_the_shell_and_of_awk_are_left_alone(void **state)
{
	AUTO(plan) plan = plan_from(SERVER "client: c ${rate} | awk '{print}'");

	assert_load(plan, 0, "", "/bin/sh|-c|c ${rate} | awk '{print}'");
}

static void placeholders_and_sweep_must_agree(void **state)
{
	assert_suite_refused(SERVER "client: c {conections}", "4:11", "mean {connections}?");
	assert_suite_refused(SERVER "client: c {rate}", "4:11", "add rate to sweep");
	assert_suite_refused(WITH_CLIENT "sweep: {rate: [1, 2]}", "5:17", "client has no {rate}");
	assert_suite_refused(SERVER "client: c {rate-per-connection}\n"
				    "  sweep: {rate: 1, connections: 9}",
			     "4:11", "rounds to 0");
}

static void a_bad_sweep_is_refused(void **state)
{
	assert_suite_refused(WITH_CLIENT "sweep: {rate: []}", "5:17", "at least one");
	assert_suite_refused(WITH_CLIENT "sweep: {rate: [1, 1]}", "5:21", "duplicate");
	assert_suite_refused(WITH_CLIENT "sweep: {rate: [10,000]}", "5:21", "whole number");
	assert_suite_refused(WITH_CLIENT "sweep: {rate: 1, rate-per-connection: 1}", "5:41",
			     "one follows from the other");
	assert_suite_refused(WITH_CLIENT "sweep: {rate: &v [1, 2, 3, 4, 5], duration: *v, "
					 "requests: *v}",
			     "5:10", "limit of 100");
}

static void a_metric_has_a_pattern_a_unit_and_a_direction(void **state)
{
	AUTO(plan) plan =
		plan_from(WITH_CLIENT "metrics:\n"
				      "  - {name: speed, pattern: '^(\\S+) rps', unit: req/s, "
				      "better: higher}\n"
				      "  - {name: p99, pattern: (.), unit: ms, better: lower}");
	const struct client_metric *speed = plan->server->metrics->pdata[0];
	const struct client_metric *p99 = plan->server->metrics->pdata[1];

	assert_string_equal(speed->name, "speed");
	assert_string_equal(speed->unit, "req/s");
	assert_int_equal(speed->worse, WORSE_LOWER);
	assert_int_equal(p99->worse, WORSE_HIGHER);
	assert_true(g_regex_match(speed->pattern, "\xff\n12.5 rps", 0, NULL));
}

#define METRIC(name, pattern, unit)                                                                \
	"\n  - name: " name "\n    pattern: " pattern "\n    unit: " unit "\n    better: lower"

static void a_bad_metric_is_refused(void **state)
{
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a.b", "(.)", "s"), "6:11", "safe");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("run_time", "(.)", "s"), "6:11",
			     "built-in");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a", "(", "s"), "7:14", "bad pattern");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a", "x", "s"), "7:14", "one (group)");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a", "(.)(.)", "s"), "7:14",
			     "one (group)");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a", "(.)", "per s"), "8:11", "LAVA");
	assert_suite_refused(WITH_CLIENT "metrics:" METRIC("a", "(.)", "s") METRIC("a", "(.)", "s"),
			     "10:11", "duplicate");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_list_is_a_command_and_text_is_a_script),
		cmocka_unit_test(a_server_needs_a_command_a_client_and_one_readiness_check),
		cmocka_unit_test(the_sweep_is_every_combination),
		cmocka_unit_test(rates_and_request_counts_follow_from_the_others),
		cmocka_unit_test(the_longest_load_name_is_still_safe),
		cmocka_unit_test(braces_of_the_shell_and_of_awk_are_left_alone),
		cmocka_unit_test(placeholders_and_sweep_must_agree),
		cmocka_unit_test(a_bad_sweep_is_refused),
		cmocka_unit_test(a_metric_has_a_pattern_a_unit_and_a_direction),
		cmocka_unit_test(a_bad_metric_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
