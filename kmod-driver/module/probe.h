/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

/* Makes the events known to the LTTng tracer. */
int probe_register(void);
void probe_unregister(void);
