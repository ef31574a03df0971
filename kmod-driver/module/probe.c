/* SPDX-License-Identifier: GPL-2.0-only */
/* Expands the LTTng probe, apart from the loops so that it is called as any other probe is. */
#include "probe.h"

#include <linux/module.h>

#include <lttng/events.h>
#include <lttng/tracer.h>

#define LTTNG_INSTRUMENTATION
#define LTTNG_PACKAGE_BUILD
#define TP_MODULE_NOAUTOLOAD
#define CREATE_TRACE_POINTS
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tracepoints
#include "tracepoints.h"

int probe_register(void)
{
	return __lttng_events_init__lttng_bench();
}

void probe_unregister(void)
{
	__lttng_events_exit__lttng_bench();
}
