/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A LTTNG_UST_GETCPU_PLUGIN of known length. With LONG_GETCPU set, each event executes exactly 200
 * more instructions than without.
 */
#include <lttng/ust-getcpu.h>
#include <sched.h>
#include <stdlib.h>

static int short_getcpu(void)
{
	return sched_getcpu();
}

static int long_getcpu(void)
{
	__asm__ volatile(".rept 200\n\tnop\n\t.endr");
	return sched_getcpu();
}

void lttng_ust_getcpu_plugin_init(void)
{
	lttng_ust_getcpu_override(getenv("LONG_GETCPU") ? long_getcpu : short_getcpu);
}
