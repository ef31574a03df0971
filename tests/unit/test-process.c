/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>

#include "base/interrupt.h"
#include "base/paths.h"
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

static void a_command_that_overruns_is_an_error(void **state)
{
	g_autoptr(GError) error = NULL;

	assert_false(process_run(SHELL("sleep 100"), 0.05, &error));
	assert_string_equal(error->message, "sh did not end in 0.05 s");
}

static bool refuse(void *reason, GError **error)
{
	return error_unavailable(error, "%s", (char *)reason);
}

static bool die(void *data, GError **error)
{
	return raise(SIGKILL) == 0;
}

static void work_aside_hands_back_its_error_or_its_death(void **state)
{
	g_autoptr(GError) error = NULL;

	assert_false(process_call_aside("work", refuse, "no way", &error));
	assert_true(error_is(error, ERROR_UNAVAILABLE));
	assert_string_equal(error->message, "no way");
	g_clear_error(&error);
	assert_false(process_call_aside("work", die, NULL, &error));
	assert_true(error_is(error, ERROR_FAILED));
	assert_string_equal(error->message, "work was killed by signal 9 (Killed)");
}

static bool run_after_a_signal(void *data, GError **error)
{
	sigset_t none;
	int status;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	interrupt_install();
	raise(SIGTERM);
	if (process_wait(process_start(SHELL("exec sleep 5"), NULL), 10, &status))
		return error_set(error, "process_wait() went on waiting");
	return process_run(SHELL("sleep 0.1"), 10, error);
}

static void a_signal_ends_a_wait_but_not_a_run(void **state)
{
	assert_true(process_call_aside("work", run_after_a_signal, NULL, NULL));
}

static void a_process_name_cannot_shift_the_fields_of_its_stat_file(void **state)
{
	prctl(PR_SET_NAME, "a) S 1 (b\n");
	assert_int_equal(proc_stat_field(MACHINE_ROOT, getpid(), STAT_PARENT), getppid());
	assert_int_equal(proc_stat_field(MACHINE_ROOT, -1, STAT_PARENT), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_child_inherits_no_descriptor_of_ours),
		cmocka_unit_test(a_failure_quotes_the_output),
		cmocka_unit_test(a_missing_program_is_named),
		cmocka_unit_test(a_detached_descendant_is_waited_for_and_killed),
		cmocka_unit_test(a_command_that_overruns_is_an_error),
		cmocka_unit_test(work_aside_hands_back_its_error_or_its_death),
		cmocka_unit_test(a_signal_ends_a_wait_but_not_a_run),
		cmocka_unit_test(a_process_name_cannot_shift_the_fields_of_its_stat_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
