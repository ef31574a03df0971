/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A signal only sets a flag. Loops and waits make it an error, which unwinds like any other. */
#pragma once

#include "base/error.h"

/* Catches SIGINT, SIGTERM, SIGHUP and SIGQUIT. Until it is called they keep their default. */
void interrupt_install(void);

/* Safe in a signal handler. */
bool interrupt_pending(void);

/* False, with ERROR_INTERRUPTED, once a signal has come. */
bool interrupt_check(GError **error);

/* Dies of the signal that came. Returns if none did. */
void interrupt_resend(void);
