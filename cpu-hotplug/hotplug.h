/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking CPUs offline in such a way that the machine always comes back. */
#pragma once

#include "cpu-hotplug/state-file.h"
#include "cpu-hotplug/sysfs.h"

struct hotplug;

/*
 * Takes the lock, repairs what a dead run left, saves the machine's state and starts a guardian.
 * `root` (see sysfs.h) is borrowed until hotplug_end().
 */
struct hotplug *hotplug_begin(const char *root, GError **error);

/* Leaves only `cpus` online, all of which were so at hotplug_begin(). */
bool hotplug_keep(struct hotplug *hotplug, const GArray *cpus, GError **error);

/* Puts back the online CPUs, cgroup v1 cpusets and threads' affinities. */
bool hotplug_restore(struct hotplug *hotplug, GError **error);

/* Restores and frees. After a failure the saved state stays, for hotplug_repair(). Accepts NULL. */
bool hotplug_end(struct hotplug *hotplug, GError **error);

/*
 * Restores what a dead run saved; `*repaired` says whether there was any. Fails while a live run
 * holds the lock. state_file_exists() says, to any user, whether there is one or the other.
 */
bool hotplug_repair(const char *root, bool *repaired, GError **error);
