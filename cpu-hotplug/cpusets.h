/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Taking a CPU offline removes it from every cgroup v1 cpuset for good, and moves the threads of a
 * cpuset that is left empty to an ancestor. cgroup v2 keeps both, and needs none of this.
 */
#pragma once

#include "base/error.h"

/* Per cpuset, parents first: the path of its CPU file, its CPUs, and its threads. */
#define CPUSETS_TYPE "a(aysa(it))"

/* A floating value of CPUSETS_TYPE. */
GVariant *cpusets_save(const char *root);

/* Call it with the CPUs online. Passes over what has vanished; goes on after a failure. */
bool cpusets_restore(const char *root, GVariant *saved, GError **error);
