/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <signal.h>

#include "base/process-tree.h"

#define SHELL(script) (&(struct command){ .argv = (const char *[]){ "sh", "-c", script, NULL } })

static void a_child_inherits_no_descriptor_of_ours(void **state)
{
	AUTO_FD null_fd = open("/dev/null", O_RDONLY);
	AUTO_FD inherited = dup2(null_fd, 50);
	g_autofree char *output = NULL;

	assert_int_equal(inherited, 50);
	assert_true(process_tree_run(SHELL("exec ls /proc/self/fd"), 10, &output, NULL));
	/* The last is ls's own. */
	assert_string_equal(output, "0\n1\n2\n3");
}

static void a_failure_quotes_the_output(void **state)
{
	g_autoptr(GError) error = NULL;

	assert_false(process_tree_run(SHELL("echo why >&2; exit 4"), 10, NULL, &error));
	assert_string_equal(error->message, "sh exited with status 4:\nwhy");
}

static void a_missing_program_is_named(void **state)
{
	g_autoptr(GError) error = NULL;

	assert_null(process_tree_start(
		&(struct command){ .argv = (const char *[]){ "/no/such", NULL } }, &error));
	assert_string_equal(error->message, "cannot start /no/such: No such file or directory");
}

static void a_detached_descendant_is_waited_for_and_killed(void **state)
{
	struct process_tree *tree = process_tree_start(SHELL("setsid sleep 100 &"), NULL);

	assert_true(process_tree_wait(tree, PROCESS_TREE_COMMAND_ENDED, 10, NULL));
	assert_false(process_tree_wait(tree, PROCESS_TREE_ENDED, 0.05, NULL));

	g_autoptr(GArray) members = process_tree_members(tree);

	assert_int_equal(members->len, 1);
	process_tree_destroy(tree);
	assert_int_equal(kill(g_array_index(members, pid_t, 0), 0), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_child_inherits_no_descriptor_of_ours),
		cmocka_unit_test(a_failure_quotes_the_output),
		cmocka_unit_test(a_missing_program_is_named),
		cmocka_unit_test(a_detached_descendant_is_waited_for_and_killed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
