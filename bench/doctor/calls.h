/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What reading the clock and the CPU number costs, which every event does. */
#pragma once

#include "doctor/time-calls.h"
#include "machine/finding.h"

enum event_call_kind {
	CALL_CLOCK,
	CALL_GETCPU,
};

/* Measures both, through the plug-ins that the environment names. */
void calls_examine(GPtrArray *findings);

/* Adds the finding for times already taken. `plugin` is the one that was asked for, or NULL. */
void calls_judge(GPtrArray *findings, enum event_call_kind kind, const struct call_times *times,
		 const char *plugin);
