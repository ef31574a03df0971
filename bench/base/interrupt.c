/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t received;

static void note_signal(int number)
{
	if (!received)
		received = number;
}

void interrupt_install(void)
{
	const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };
	struct sigaction hangup;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGQUIT, &action, NULL);
	/* nohup(1) keeps its meaning. */
	sigaction(SIGHUP, NULL, &hangup);
	if (hangup.sa_handler != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
}

bool interrupt_pending(void)
{
	return received != 0;
}

bool interrupt_check(GError **error)
{
	return !received || error_code(error, ERROR_INTERRUPTED, "stopped by a signal (%s)",
				       g_strsignal(received));
}

void interrupt_resend(void)
{
	if (!received)
		return;
	signal(received, SIG_DFL);
	raise(received);
}
