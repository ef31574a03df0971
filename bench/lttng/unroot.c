/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Preloaded into a daemon that root starts without a namespace. Before 2.14 root's daemon can only
 * be the system's one, in /var/run/lttng. Told that it is some other user, it obeys LTTNG_HOME.
 * Its real identity is left alone, so no other user gains any hold on it.
 */
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lttng/override.h"

#define PRETENDED_UID 65533

/* Not its forks: the daemon's run-as worker must know who it really is. */
static pid_t pretending_pid;

__attribute__((constructor)) static void start_pretending(void)
{
	pretending_pid = getpid();
}

uid_t getuid(void)
{
	return pretending_pid == getpid() ? PRETENDED_UID : 0;
}

uid_t geteuid(void)
{
	return getuid();
}

/* The two calls that hand the pretended id back to the kernel, which may refuse it. */

int fchown(int fd, uid_t owner, gid_t group)
{
	return REAL(fchown)(fd, owner == PRETENDED_UID ? 0 : owner, group);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	struct cmsghdr *control = CMSG_FIRSTHDR(message);

	if (control && control->cmsg_level == SOL_SOCKET && control->cmsg_type == SCM_CREDENTIALS)
		memset(CMSG_DATA(control) + offsetof(struct ucred, uid), 0, sizeof(uid_t));
	return REAL(sendmsg)(fd, message, flags);
}
