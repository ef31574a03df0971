/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A process that holds LTTng-UST must fork through LTTng's fork helper, or its child may hang or
 * go untraced. Preloading that helper would pull the tracer into every shell and tool of the tree,
 * and their registering would be counted as overhead. This hands over to it only where the tracer
 * is loaded already.
 */
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "app/ust-libraries.h"
#include "lttng/override.h"

static __thread bool in_helper;

static int match_tracer(struct dl_phdr_info *object, size_t size __attribute__((unused)),
			void *data __attribute__((unused)))
{
	return strstr(object->dlpi_name, UST_LIBRARY) != NULL;
}

static void *find_in_helper(const char *name)
{
	/* A helper that the program has loaded ahead of us calls us in turn. */
	if (in_helper || !dl_iterate_phdr(match_tracer, NULL))
		return NULL;

	void *helper = dlopen(UST_HELPER("fork"), RTLD_LAZY);

	return helper ? dlsym(helper, name) : NULL;
}

#define HAND_OVER(function, ...)                                                                   \
	({                                                                                         \
		__typeof__(function) *helper_ = find_in_helper(#function);                         \
		bool outer_ = in_helper;                                                           \
		in_helper = true;                                                                  \
		int result_ = (helper_ ? helper_ : REAL(function))(__VA_ARGS__);                   \
		in_helper = outer_;                                                                \
		result_;                                                                           \
	})

pid_t fork(void)
{
	return HAND_OVER(fork);
}

int daemon(int nochdir, int noclose)
{
	return HAND_OVER(daemon, nochdir, noclose);
}
