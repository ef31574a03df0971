/* SPDX-License-Identifier: GPL-2.0-or-later */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER lttng_bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "tracepoints/payload.h"

#if !defined(TRACEPOINTS_PAYLOAD_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TRACEPOINTS_PAYLOAD_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(lttng_bench, payload,
			   LTTNG_UST_TP_ARGS(const uint8_t *, data, unsigned int, size),
			   LTTNG_UST_TP_FIELDS(lttng_ust_field_sequence(uint8_t, data, data, unsigned int, size)))

#endif

#include <lttng/tracepoint-event.h>
