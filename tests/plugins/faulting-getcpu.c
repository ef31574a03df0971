/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A LTTNG_UST_GETCPU_PLUGIN that makes exactly one page fault on every tenth event. */
#include <lttng/ust-getcpu.h>
#include <sched.h>
#include <sys/mman.h>

static int faulting_getcpu(void)
{
	static __thread __attribute__((tls_model("initial-exec"))) unsigned int calls;

	if (++calls % 10 == 0) {
		char *page =
			mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		*(volatile char *)page = 1;
		munmap(page, 1);
	}
	return sched_getcpu();
}

void lttng_ust_getcpu_plugin_init(void)
{
	lttng_ust_getcpu_override(faulting_getcpu);
}
