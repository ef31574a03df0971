/* SPDX-License-Identifier: GPL-2.0-only */
/* The LTTng probe. lttng-modules reads this file many times, with other macros each time. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM lttng_bench

#if !defined(KBENCH_TRACEPOINTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define KBENCH_TRACEPOINTS_H

#include <lttng/tracepoint-event.h>

/* clang-format off */
/* Kernel sessions cannot be told apart by process, so each gets a tracepoint of its own. */
#define EIGHT_EVENTS(each, n) \
	each(lttng_bench_event_##n##0) each(lttng_bench_event_##n##1) \
	each(lttng_bench_event_##n##2) each(lttng_bench_event_##n##3) \
	each(lttng_bench_event_##n##4) each(lttng_bench_event_##n##5) \
	each(lttng_bench_event_##n##6) each(lttng_bench_event_##n##7)
#define ALL_EVENTS(each) \
	EIGHT_EVENTS(each, 0) EIGHT_EVENTS(each, 1) EIGHT_EVENTS(each, 2) EIGHT_EVENTS(each, 3)

#define EVENT_INSTANCE(name) \
	LTTNG_TRACEPOINT_EVENT_INSTANCE(lttng_bench_event, name, TP_PROTO(int z), TP_ARGS(z))

LTTNG_TRACEPOINT_EVENT_CLASS(lttng_bench_event,
	TP_PROTO(int z),
	TP_ARGS(z),
	TP_FIELDS(ctf_integer(int, z, z))
)

ALL_EVENTS(EVENT_INSTANCE)
/* clang-format on */

#endif

#include <lttng/define_trace.h>
