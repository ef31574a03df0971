/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The loaded module's control file. */
#pragma once

#include "base/error.h"
#include "kmod-driver/module/abi.h"

#define CONTROL_PATH "/proc/" KBENCH_PROC_NAME

#define FOREIGN_SESSION_REMEDY "stop it, or keep it from enabling lttng_bench_*"

/* Returns its descriptor; or -1 with ERROR_UNAVAILABLE, also for a module of another version. */
int control_open(GError **error);
