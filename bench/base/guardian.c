/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/guardian.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/process.h"

struct guardian {
	pid_t pid;
	/* Never written. Later guardians and keepers inherit it, so it closes after they end. */
	int lifeline_fd;
};

struct guardian *guardian_start(void (*undo)(void *data), void *data, GError **error)
{
	int lifeline[2];

	if (pipe2(lifeline, O_CLOEXEC)) {
		error_errno(error, "cannot start a guardian process");
		return NULL;
	}

	pid_t pid = process_fork_aside("bench-guardian", error);

	if (pid == 0) {
		char byte;

		close(lifeline[1]);
		if (TEMP_FAILURE_RETRY(read(lifeline[0], &byte, 1)) == 0)
			undo(data);
		_exit(0);
	}
	close(lifeline[0]);
	if (pid < 0) {
		close(lifeline[1]);
		return NULL;
	}

	struct guardian *guardian = g_new(struct guardian, 1);

	*guardian = (struct guardian){ pid, lifeline[1] };
	return guardian;
}

void guardian_dismiss(struct guardian *guardian)
{
	if (!guardian)
		return;
	process_kill(guardian->pid);
	close(guardian->lifeline_fd);
	g_free(guardian);
}
