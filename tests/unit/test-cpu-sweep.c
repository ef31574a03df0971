/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sweep and hotplug on a temporary tree, in which write() does what the kernel would. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "base/paths.h"
#include "cpu-hotplug/hotplug.h"
#include "cpu-hotplug/sweep.h"

#define ONLINE SYSFS_CPUS "/online"
#define CPUSET "/cpuset/jobs/cpuset.cpus"

static char *root;
static struct plan *plan;
static GError *error;

/* What the next `times` writes to a CPU's switch do instead of switching it. */
static struct fault {
	unsigned int cpu;
	char value;
	int cause; /* 0: claim success. */
	int times;
} fault;

static char *path_of(const char *name)
{
	return g_strconcat(root, name, NULL);
}

static void put(const char *name, const char *text)
{
	g_autofree char *path = path_of(name), *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, 0700);
	unlink(path);
	assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static char *get(const char *name)
{
	g_autofree char *path = path_of(name);

	return file_read_stripped(path);
}

static void assert_file(const char *name, const char *expected)
{
	g_autofree char *text = get(name);

	assert_string_equal(text, expected);
}

static void edit_list(const char *name, unsigned int cpu, bool add)
{
	g_autofree char *before = get(name);
	g_autoptr(GArray) list = cpu_list_parse(before, NULL);

	for (guint i = list->len; i--;)
		if (cpu_list_at(list, i) == cpu)
			g_array_remove_index(list, i);
	if (add)
		g_array_append_val(list, cpu);

	g_autoptr(GArray) sorted = cpu_list_of((unsigned int *)list->data, list->len);
	g_autofree char *after = cpu_list_format(sorted);

	put(name, after);
}

ssize_t write(int fd, const void *data, size_t size)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autofree char *path = g_file_read_link(link, NULL);

	if (!path || !g_pattern_match_simple("*" SYSFS_CPUS "/cpu*/online", path) || size != 2)
		return syscall(SYS_write, fd, data, size);

	unsigned int cpu = (unsigned int)g_ascii_strtoull(g_strrstr(path, "cpu") + 3, NULL, 10);
	char value = *(const char *)data;

	if (fault.cpu == cpu && fault.value == value && fault.times-- > 0) {
		errno = fault.cause;
		return fault.cause ? -1 : 2;
	}
	edit_list(ONLINE, cpu, value == '1');
	if (value == '0')
		edit_list(CPUSET, cpu, false);
	return 2;
}

/* CPU 0 has no switch. CPUs 2n and 2n + 1 share a core if `smt` is set. */
static void make_cpus(unsigned int present, const char *online, bool smt)
{
	put(ONLINE, online);
	put(CPUSET, online);
	for (unsigned int cpu = 0; cpu < present; cpu++) {
		g_autofree char *toggle = g_strdup_printf(SYSFS_CPUS "/cpu%u/online", cpu);
		g_autofree char *siblings =
			g_strdup_printf(SYSFS_CPUS "/cpu%u/topology/thread_siblings_list", cpu);
		g_autofree char *core = g_strdup_printf("%u-%u", cpu & ~1U, cpu | 1);

		if (cpu)
			put(toggle, "");
		if (smt)
			put(siblings, core);
	}
}

static int set_up(void **state)
{
	root = g_dir_make_tmp(NULL, NULL);
	plan = plan_create();
	plan->hotplug = true;
	fault = (struct fault){ 0 };

	g_autofree char *mounts = g_strdup_printf("cgroup %s/cpuset cgroup rw,cpuset 0 0\n", root);

	put("/run/other", "");
	put("/proc/self/mounts", mounts);
	put("/proc/sys/kernel/random/boot_id", "first");
	put("/cpuset/cpuset.cpus", "0-3");
	make_cpus(4, "0-3", false);
	return 0;
}

static int tear_down(void **state)
{
	g_clear_error(&error);
	plan_destroy(plan);
	folder_remove(root);
	g_free(root);
	return 0;
}

static struct cpu_sweep *create(const char *allowed_text)
{
	g_autoptr(GArray) allowed = cpu_list_parse(allowed_text, NULL);

	return cpu_sweep_create_at(root, allowed, plan, &error);
}

static void ask_for(unsigned int count)
{
	g_array_append_val(plan->cpu_counts, count);
}

static void assert_numbers(const unsigned int *numbers, guint count, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);

	assert_non_null(numbers);
	for (guint i = 0; i < count; i++)
		g_string_append_printf(text, "%s%u", i ? " " : "", numbers[i]);
	assert_string_equal(text->str, expected);
}

static void assert_counts(const char *allowed, const char *expected)
{
	struct cpu_sweep *sweep = create(allowed);
	const GArray *counts = cpu_sweep_counts(sweep);

	assert_numbers(&cpu_list_at(counts, 0), counts->len, expected);
	assert_true(cpu_sweep_finish(sweep, NULL));
}

static void assert_error(const char *part)
{
	assert_non_null(error);
	if (!strstr(error->message, part))
		fail_msg("\"%s\" is not in: %s", part, error->message);
	g_clear_error(&error);
}

static void assert_restored(const char *online)
{
	assert_file(ONLINE, online);
	assert_file(CPUSET, online);
	assert_false(undo_is_pending(&hotplug_undo, root));
}

static void assert_refused(const char *allowed, const char *message)
{
	assert_null(create(allowed));
	assert_error(message);
	assert_restored("0-3");
}

static void default_counts_are_one_to_eight_then_powers_of_two_and_the_maximum(void **state)
{
	assert_counts("0-3", "4 3 2 1");
	plan->hotplug = false;
	assert_counts("0-47", "1 2 3 4 5 6 7 8 16 32 48");
	assert_counts("7", "1");
	plan->all_cpu_counts = true;
	assert_counts("2-11", "1 2 3 4 5 6 7 8 9 10");
}

static void a_count_above_the_allowed_cpus_is_misuse(void **state)
{
	ask_for(3);
	assert_counts("0-3", "3");
	assert_null(create("0,2"));
	assert_true(error_is(error, ERROR_USAGE));
	assert_error("only 2 are online and allowed (by id: 0,2)");
}

static void pinning_takes_allowed_cpus_on_separate_cores_first_and_switches_none(void **state)
{
	make_cpus(8, "0-7", true);
	plan->hotplug = false;

	struct cpu_sweep *sweep = create("1-5,7");

	assert_numbers(cpu_sweep_enter(sweep, 6, NULL), 6, "1 2 4 7 3 5");
	assert_numbers(cpu_sweep_enter(sweep, 1, NULL), 1, "1");
	assert_restored("0-7");
	assert_true(cpu_sweep_finish(sweep, NULL));
}

static void hotplug_reaches_each_count_in_any_order_and_records_it(void **state)
{
	make_cpus(4, "0-3", true);

	struct cpu_sweep *sweep = create("0-3");
	json_t *record;
	const char *online;

	assert_numbers(cpu_sweep_enter(sweep, 1, NULL), 1, "0");
	assert_file(ONLINE, "0");
	assert_numbers(cpu_sweep_enter(sweep, 2, NULL), 2, "0 2");
	assert_file(CPUSET, "0,2");
	record = cpu_sweep_describe(sweep, 2);
	assert_int_equal(json_unpack(record, "{ss}", "online", &online), 0);
	assert_string_equal(online, "0,2");
	json_decref(record);
	assert_true(cpu_sweep_finish(sweep, NULL));
	assert_restored("0-3");
}

static void restore_keeps_an_initially_offline_cpu_offline(void **state)
{
	make_cpus(4, "0,2-3", false);
	assert_counts("0,2-3", "3 2 1");
	assert_restored("0,2-3");
}

static void a_cpu_without_a_switch_is_in_every_count(void **state)
{
	g_autofree char *toggle = path_of(SYSFS_CPUS "/cpu3/online");

	unlink(toggle);
	assert_refused("0-3", "CPUs 0,3 cannot go offline (ask for 2 or more");
	ask_for(2);
	assert_refused("0-2", "(0,3) are not all allowed");

	struct cpu_sweep *sweep = create("0-3");

	assert_numbers(cpu_sweep_enter(sweep, 2, NULL), 2, "0 3");
	assert_true(cpu_sweep_finish(sweep, NULL));
}

static void a_cpu_that_will_not_go_is_reported_before_measuring(void **state)
{
	fault = (struct fault){ 1, '0', EACCES, 1 };
	assert_refused("0-3",
		       "cannot offline CPU 1: Permission denied (run as root, or drop --hotplug)");
	fault = (struct fault){ 2, '0', EBUSY, INT_MAX };
	assert_refused("0-3", "cannot offline CPU 2: Device or resource busy");
	fault = (struct fault){ 2, '0', 0, 1 };
	assert_refused("0-3", "CPUs 0,2 are online instead of 0");
}

static void a_passing_ebusy_is_waited_out(void **state)
{
	fault = (struct fault){ 2, '0', EBUSY, 2 };
	assert_counts("0-3", "4 3 2 1");
	assert_true(fault.times < 0);
}

/* Leaves CPU 1 offline, and the state file with no owner. */
static void fail_to_restore(void)
{
	struct cpu_sweep *sweep = create("0-3");

	assert_non_null(cpu_sweep_enter(sweep, 1, NULL));
	fault = (struct fault){ 1, '1', EIO, 1 };
	assert_false(cpu_sweep_finish(sweep, &error));
	assert_error("cannot online CPU 1");
	assert_file(ONLINE, "0,2-3");
}

static bool repair(void)
{
	bool repaired;

	return undo_repair(&hotplug_undo, root, &repaired, &error) && repaired;
}

static void a_failed_restore_can_be_repaired_later(void **state)
{
	fail_to_restore();
	assert_true(repair());
	assert_restored("0-3");
	assert_false(repair());
	assert_null(error);
}

static void state_from_before_a_reboot_is_dropped(void **state)
{
	fail_to_restore();
	put("/proc/sys/kernel/random/boot_id", "second");
	assert_false(repair());
	assert_file(ONLINE, "0,2-3");
	assert_false(undo_is_pending(&hotplug_undo, root));
}

static void half_written_state_is_dropped_and_damaged_state_is_reported(void **state)
{
	put(hotplug_undo.path, "('first', ('0-");
	assert_false(repair());
	assert_restored("0-3");
	put(hotplug_undo.path, "('first', 7)\n");
	assert_false(repair());
	assert_error("is damaged");
}

static void a_state_file_that_others_could_write_is_refused(void **state)
{
	g_autofree char *path = path_of(hotplug_undo.path);

	assert_int_equal(symlink("other", path), 0);
	assert_null(create("0-3"));
	assert_error("not a plain file that is private");
	assert_file("/run/other", "");
	unlink(path);
	fail_to_restore();
	chmod(path, 0666);
	assert_false(repair());
	assert_error("not a plain file that is private");
}

static void only_one_run_may_hotplug(void **state)
{
	struct cpu_sweep *first = create("0-3");

	assert_non_null(cpu_sweep_enter(first, 2, NULL));
	assert_null(create("0-1"));
	assert_error("another run holds");
	assert_file(ONLINE, "0-1");
	assert_true(cpu_sweep_finish(first, NULL));
}

static void the_guardian_restores_after_sigkill(void **state)
{
	pid_t runner = fork();
	int status;

	if (runner == 0) {
		if (cpu_sweep_enter(create("0-3"), 1, NULL))
			raise(SIGKILL);
		_exit(1);
	}
	waitpid(runner, &status, 0);
	assert_true(WIFSIGNALED(status));
	for (int i = 0; i < 2000 && undo_is_pending(&hotplug_undo, root); i++)
		g_usleep(10000);
	assert_restored("0-3");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(default_counts_are_one_to_eight_then_powers_of_two_and_the_maximum),
		TEST(a_count_above_the_allowed_cpus_is_misuse),
		TEST(pinning_takes_allowed_cpus_on_separate_cores_first_and_switches_none),
		TEST(hotplug_reaches_each_count_in_any_order_and_records_it),
		TEST(restore_keeps_an_initially_offline_cpu_offline),
		TEST(a_cpu_without_a_switch_is_in_every_count),
		TEST(a_cpu_that_will_not_go_is_reported_before_measuring),
		TEST(a_passing_ebusy_is_waited_out),
		TEST(a_failed_restore_can_be_repaired_later),
		TEST(state_from_before_a_reboot_is_dropped),
		TEST(half_written_state_is_dropped_and_damaged_state_is_reported),
		TEST(a_state_file_that_others_could_write_is_refused),
		TEST(only_one_run_may_hotplug),
		TEST(the_guardian_restores_after_sigkill),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
