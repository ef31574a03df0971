/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a worker does about the LTTng-UST in its own process, without linking to it. */
#pragma once

#include <stddef.h>

/*
 * Writes the real path of the loaded liblttng-ust, or "" if there is none. Exits if a plug-in
 * that the environment names is not loaded: LTTng-UST goes on without it and says nothing.
 */
void tracer_inspect(char *library, size_t size);

/* Writes to every page of the ring buffers, changing none, so that no slice pays a first touch. */
void tracer_touch_buffers(void);
