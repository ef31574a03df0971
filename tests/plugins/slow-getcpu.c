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

/* A longer jump of the clock was another task's time, which the harness takes out. */
#define PREEMPTION_NS 50000
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))

static int64_t stall_ns;
static unsigned long every;

/* What one stall runs over, by the clock's step or an interrupt, comes off the next ones. */
static void stall(void)
{
	static PER_THREAD int64_t owed_ns;
	uint64_t last_ns = clock_now_ns();

	for (owed_ns += stall_ns; owed_ns > 0;) {
		uint64_t now_ns = clock_now_ns();

		if (now_ns - last_ns < PREEMPTION_NS)
			owed_ns -= (int64_t)(now_ns - last_ns);
		last_ns = now_ns;
	}
}

static int slow_getcpu(void)
{
	static PER_THREAD unsigned long calls;

	if (++calls >= every) {
		calls = 0;
		stall();
	}
	return sched_getcpu();
}

void lttng_ust_getcpu_plugin_init(void)
{
	every = strtoul(getenv("SLOW_EVERY") ?: "20", NULL, 10);
	stall_ns = (int64_t)(strtod(getenv("SLOW_NS") ?: "100", NULL) * (double)every);
	lttng_ust_getcpu_override(slow_getcpu);
}
