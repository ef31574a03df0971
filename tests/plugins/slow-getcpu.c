/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A LTTNG_UST_GETCPU_PLUGIN of known cost. LTTng-UST calls it once per event.
 *
 *   SLOW_NS     nanoseconds to add per event, on average
 *   SLOW_EVERY  pay them all at once, on every so many events (default: 20)
 */
#include <lttng/ust-getcpu.h>
#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"

static uint64_t stall_ns;
static unsigned long every;

static int slow_getcpu(void)
{
	static __thread __attribute__((tls_model("initial-exec"))) unsigned long calls;

	if (++calls >= every) {
		uint64_t start_ns = clock_now_ns();

		calls = 0;
		while (clock_now_ns() - start_ns < stall_ns)
			;
	}
	return sched_getcpu();
}

void lttng_ust_getcpu_plugin_init(void)
{
	every = strtoul(getenv("SLOW_EVERY") ?: "20", NULL, 10);
	stall_ns = (uint64_t)(strtod(getenv("SLOW_NS") ?: "100", NULL) * (double)every);
	lttng_ust_getcpu_override(slow_getcpu);
}
