/* SPDX-License-Identifier: GPL-2.0-or-later */
/* g_autoptr() for our structs, which have no typedef: `AUTO(plan) plan = plan_create();`. */
#pragma once

#include <glib.h>
#include <unistd.h>

#define DEFINE_AUTO(type, destroy)                                                                 \
	G_GNUC_UNUSED static inline void type##_release(struct type **object)                      \
	{                                                                                          \
		destroy(*object);                                                                  \
	}                                                                                          \
	struct type

#define AUTO(type) __attribute__((cleanup(type##_release))) struct type *

G_GNUC_UNUSED static inline void descriptor_release(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

/* A descriptor that is closed at the end of its scope, unless it is negative. */
#define AUTO_FD __attribute__((cleanup(descriptor_release))) int
