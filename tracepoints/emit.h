/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tracepoints that a workload's loop holds, chosen by one -DEMIT_... flag; none without one.
 *
 *   EMIT(value)             every tracepoint of one iteration
 *   EMIT_ONE(value)         one of them
 *   EMIT_SETUP(argument)    takes the benchmark's argument
 *   EMIT_STATE_IS(enabled)  whether all of them are in that state
 */
#pragma once

#define TRACEPOINT_IS(provider, name, enabled)                                                     \
	(!!lttng_ust_tracepoint_enabled(provider, name) == (enabled))

#if defined(EMIT_SUM)
#include "tracepoints/sum.h"
#define EMIT(value) lttng_ust_tracepoint(lttng_bench, sum, (int)(value))
#define EMIT_STATE_IS(enabled) TRACEPOINT_IS(lttng_bench, sum, enabled)

#elif defined(EMIT_MESSAGE)
#include "tracepoints/message.h"
#define EMIT(value)                                                                                \
	do {                                                                                       \
		(void)(value);                                                                     \
		lttng_ust_tracepoint(lttng_bench, message, "Hello");                               \
	} while (0)
#define EMIT_STATE_IS(enabled) TRACEPOINT_IS(lttng_bench, message, enabled)

#elif defined(EMIT_PAYLOAD)
#include "tracepoints/payload.h"
static uint8_t payload[4096];
static unsigned int payload_bytes;
#define EMIT_SETUP(argument) memset(payload, 'p', payload_bytes = (argument))
#define EMIT(value)                                                                                \
	do {                                                                                       \
		(void)(value);                                                                     \
		lttng_ust_tracepoint(lttng_bench, payload, payload, payload_bytes);                \
	} while (0)
#define EMIT_STATE_IS(enabled) TRACEPOINT_IS(lttng_bench, payload, enabled)

#elif defined(EMIT_TRACEF)
#include <lttng/tracef.h>
#define EMIT(value) lttng_ust_tracef("z = %08x", value)
#define EMIT_STATE_IS(enabled) TRACEPOINT_IS(lttng_ust_tracef, event, enabled)

#elif defined(EMIT_TRACELOG)
#include <lttng/tracelog.h>
#define EMIT(value) lttng_ust_tracelog(LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO, "z = %08x", value)
#define EMIT_STATE_IS(enabled)                                                                     \
	TRACEPOINT_IS(lttng_ust_tracelog, LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO, enabled)

#elif defined(EMIT_GENERATED)
#include EMIT_GENERATED

#else
#define EMIT(value) (void)(value)
#define EMIT_STATE_IS(enabled) (!(enabled))
#endif

#ifndef EMIT_ONE
#define EMIT_ONE(value) EMIT(value)
#endif
#ifndef EMIT_SETUP
#define EMIT_SETUP(argument) (void)(argument)
#endif
