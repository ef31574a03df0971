/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lttng/confine.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define PRETENDED_UID 65533

/* The C library's own function. Looked up once: a user's program may call it often. */
#define REAL(function)                                                                             \
	({                                                                                         \
		static __typeof__(function) *_Atomic real_;                                        \
		real_ ?: (real_ = (__typeof__(function) *)dlsym(RTLD_NEXT, #function));            \
	})

/* Not its forks: the daemon's run-as worker must know who it really is. */
static pid_t pretending_pid;

__attribute__((constructor)) static void start_pretending(void)
{
	if (getenv(CONFINE_AS_USER_VARIABLE))
		pretending_pid = getpid();
}

static bool has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool redirect_socket(const struct sockaddr *address, socklen_t size, struct sockaddr_un *to)
{
	if (!address || size > sizeof(*to) || size < sizeof(sa_family_t) ||
	    address->sa_family != AF_UNIX)
		return false;

	char path[sizeof(to->sun_path) + 1] = "";
	const char *home = getenv(CONFINE_VARIABLE);

	memcpy(path, address->sa_data, size - sizeof(sa_family_t));

	const char *name = basename(path);

	if (!home || has_prefix(path, home) ||
	    (!has_prefix(name, "lttng-ust-sock") && strcmp(name, CONFINE_CLIENT_SOCKET) != 0))
		return false;
	*to = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return snprintf(to->sun_path, sizeof(to->sun_path), "%s" CONFINE_SYSTEM "%s", home, name) >
	       0;
}

int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t size)
{
	struct sockaddr_un ours;

	if (redirect_socket(address.__sockaddr__, size, &ours))
		return REAL(connect)(fd, (struct sockaddr *)&ours, sizeof(ours));
	return REAL(connect)(fd, address, size);
}

int shm_open(const char *name, int flags, mode_t mode)
{
	const char *home = getenv(CONFINE_VARIABLE);
	char path[PATH_MAX];

	if (!home || !has_prefix(name, "/lttng-ust-wait"))
		return REAL(shm_open)(name, flags, mode);
	snprintf(path, sizeof(path), "%s" CONFINE_SYSTEM "%s", home, name);
	return open(path, flags | O_CLOEXEC | O_NOFOLLOW, mode);
}

uid_t getuid(void)
{
	return pretending_pid && pretending_pid == getpid() ? PRETENDED_UID : REAL(getuid)();
}

int fchown(int fd, uid_t owner, gid_t group)
{
	return REAL(fchown)(fd, pretending_pid && owner == PRETENDED_UID ? geteuid() : owner,
			    group);
}
