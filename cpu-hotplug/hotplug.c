/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cpu-hotplug/hotplug.h"

#include "cpu-hotplug/cpusets.h"
#include "cpu-hotplug/threads.h"

#define STATE_FORMAT "(&s@" CPUSETS_TYPE "@" AFFINITIES_TYPE ")"

static GVariant *capture(const char *root, GError **error)
{
	g_autoptr(GArray) online = sysfs_cpus(root, "online", error);

	if (!online)
		return NULL;

	g_autofree char *cpus = cpu_list_format(online);

	return g_variant_new(STATE_FORMAT, cpus, cpusets_save(root), affinities_save(root, online));
}

static bool restore(const char *root, GVariant *state, GError **error)
{
	g_autoptr(GVariant) cpusets = NULL;
	g_autoptr(GVariant) affinities = NULL;
	const char *cpus;

	g_variant_get(state, STATE_FORMAT, &cpus, &cpusets, &affinities);

	g_autoptr(GArray) online = cpu_list_parse(cpus, error);
	bool ok = online && sysfs_set_online(root, online, error);

	ok &= cpusets_restore(root, cpusets, ok ? error : NULL);
	affinities_restore(root, affinities);
	return ok;
}

const struct undo_kind hotplug_undo = {
	.path = "/run/lttng-bench.hotplug",
	.what = "the CPUs",
	.type = "(s" CPUSETS_TYPE AFFINITIES_TYPE ")",
	.capture = capture,
	.restore = restore,
};

bool hotplug_keep(const struct undo *undo, const char *root, const GArray *cpus, GError **error)
{
	g_autoptr(GArray) online = sysfs_cpus(root, "online", error);

	/* A CPU that comes back is of no use to us until our own cpuset has it again. */
	return online && (cpu_list_includes(online, cpus) || undo_restore(undo, error)) &&
	       sysfs_set_online(root, cpus, error);
}
