/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "workers/tracer.h"

#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "workers/board.h"

static void check_plugin(const char *variable, const char *entry_point)
{
	const char *path = getenv(variable);

	if (!path || !*path)
		return;

	void *plugin = dlopen(path, RTLD_NOW);

	if (!plugin || !dlsym(plugin, entry_point))
		errx(1, "cannot use %s: %s", variable, dlerror());
}

void tracer_inspect(char *library, size_t size)
{
	void *function = dlsym(RTLD_DEFAULT, "lttng_ust_probe_register");
	char path[PATH_MAX];
	Dl_info found;

	library[0] = '\0';
	if (!function || !dladdr(function, &found))
		return;
	snprintf(library, size, "%s", realpath(found.dli_fname, path) ?: found.dli_fname);
	check_plugin("LTTNG_UST_GETCPU_PLUGIN", "lttng_ust_getcpu_plugin_init");
	check_plugin("LTTNG_UST_CLOCK_PLUGIN", "lttng_ust_clock_plugin_init");
}

void tracer_touch_buffers(void)
{
	uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE), start, end;
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL;
	size_t size = 0;

	if (!maps)
		err(1, "cannot read /proc/self/maps");
	while (getline(&line, &size, maps) > 0) {
		if (!strstr(line, " rw-s ") || strstr(line, BOARD_NAME) ||
		    sscanf(line, "%" SCNxPTR "-%" SCNxPTR, &start, &end) != 2)
			continue;
		/* Atomic, as other lanes and the consumer use the same pages. */
		for (uintptr_t page = start; page < end; page += page_bytes)
			atomic_fetch_add((volatile _Atomic uint32_t *)page, 0);
	}
	free(line);
	fclose(maps);
}
