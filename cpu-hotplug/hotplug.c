/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cpu-hotplug/hotplug.h"

#include <stdio.h>

#include "base/guardian.h"
#include "base/paths.h"
#include "cpu-hotplug/cpusets.h"
#include "cpu-hotplug/threads.h"

/* The boot's id, the online CPUs, the cpusets and the affinities. */
#define STATE_TYPE "(ss" CPUSETS_TYPE AFFINITIES_TYPE ")"
#define STATE_FORMAT "(&s&s@" CPUSETS_TYPE "@" AFFINITIES_TYPE ")"

struct hotplug {
	const char *root;
	struct state_file *file;
	GVariant *state;
	struct guardian *guardian;
};

static char *boot_id(const char *root)
{
	g_autofree char *path = g_strconcat(root, "/proc/sys/kernel/random/boot_id", NULL);

	return file_read_stripped(path) ?: g_strdup("");
}

static GVariant *state_capture(const char *root, GError **error)
{
	g_autoptr(GArray) online = sysfs_cpus(root, "online", error);

	if (!online)
		return NULL;

	g_autofree char *boot = boot_id(root), *cpus = cpu_list_format(online);

	return g_variant_ref_sink(g_variant_new(STATE_FORMAT, boot, cpus, cpusets_save(root),
						affinities_save(root, online)));
}

static bool state_apply(const char *root, GVariant *state, GError **error)
{
	g_autoptr(GVariant) cpusets = NULL;
	g_autoptr(GVariant) affinities = NULL;
	const char *cpus;

	g_variant_get(state, STATE_FORMAT, NULL, &cpus, &cpusets, &affinities);

	g_autoptr(GArray) online = cpu_list_parse(cpus, error);
	bool ok = online && sysfs_set_online(root, online, error);

	ok &= cpusets_restore(root, cpusets, ok ? error : NULL);
	affinities_restore(root, affinities);
	return ok ||
	       error_wrap(
		       error,
		       "cannot restore the CPUs (\"lttng-bench doctor --restore\" tries again; removing " STATE_FILE_PATH
		       " gives up)");
}

static bool repair(const char *root, const struct state_file *file, bool *repaired, GError **error)
{
	g_autofree char *text = state_file_read(file, error);

	*repaired = false;
	if (!text)
		return false;
	/* A run changes nothing until its state is written to the last byte, a newline. */
	if (!g_str_has_suffix(text, "\n"))
		return true;

	g_autoptr(GVariant) state =
		g_variant_parse(G_VARIANT_TYPE(STATE_TYPE), text, NULL, NULL, NULL);
	g_autofree char *boot = boot_id(root);
	const char *saved_boot;

	if (!state)
		return error_set(error, STATE_FILE_PATH " is damaged (check " SYSFS_CPUS
							"/online, then remove it)");
	g_variant_get_child(state, 0, "&s", &saved_boot);
	if (!g_str_equal(boot, saved_boot))
		return true;
	*repaired = state_apply(root, state, error);
	return *repaired;
}

bool hotplug_repair(const char *root, bool *repaired, GError **error)
{
	*repaired = false;
	if (!state_file_exists(root))
		return true;

	AUTO(state_file) file = state_file_lock(root, error);

	if (!file || !repair(root, file, repaired, error))
		return false;
	state_file_remove(file);
	return true;
}

bool hotplug_restore(struct hotplug *hotplug, GError **error)
{
	return state_apply(hotplug->root, hotplug->state, error);
}

static bool restore_and_forget(struct hotplug *hotplug, GError **error)
{
	if (!hotplug_restore(hotplug, error))
		return false;
	state_file_remove(hotplug->file);
	return true;
}

static void restore_as_guardian(void *hotplug)
{
	g_autoptr(GError) error = NULL;

	if (!restore_and_forget(hotplug, &error))
		fprintf(stderr, "lttng-bench: %s\n", error->message);
}

static void hotplug_free(struct hotplug *hotplug)
{
	guardian_dismiss(hotplug->guardian);
	g_clear_pointer(&hotplug->state, g_variant_unref);
	state_file_close(hotplug->file);
	g_free(hotplug);
}

static bool protect(struct hotplug *hotplug, GError **error)
{
	hotplug->state = state_capture(hotplug->root, error);
	if (!hotplug->state)
		return false;

	g_autofree char *value = g_variant_print(hotplug->state, false);
	g_autofree char *line = g_strconcat(value, "\n", NULL);

	hotplug->guardian = guardian_start(restore_as_guardian, hotplug, error);
	return hotplug->guardian && state_file_write(hotplug->file, line, error);
}

struct hotplug *hotplug_begin(const char *root, GError **error)
{
	struct hotplug *hotplug = g_new(struct hotplug, 1);
	bool repaired;

	*hotplug = (struct hotplug){ .root = root, .file = state_file_lock(root, error) };
	if (hotplug->file && repair(root, hotplug->file, &repaired, error)) {
		if (protect(hotplug, error))
			return hotplug;
		state_file_remove(hotplug->file);
	}
	hotplug_free(hotplug);
	return NULL;
}

bool hotplug_keep(struct hotplug *hotplug, const GArray *cpus, GError **error)
{
	g_autoptr(GArray) online = sysfs_cpus(hotplug->root, "online", error);

	/* A CPU that comes back is of no use to us until our own cpuset has it again. */
	return online && (cpu_list_includes(online, cpus) || hotplug_restore(hotplug, error)) &&
	       sysfs_set_online(hotplug->root, cpus, error);
}

bool hotplug_end(struct hotplug *hotplug, GError **error)
{
	if (!hotplug)
		return true;

	bool ok = restore_and_forget(hotplug, error);

	hotplug_free(hotplug);
	return ok;
}
