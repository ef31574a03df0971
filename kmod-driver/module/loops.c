/* SPDX-License-Identifier: GPL-2.0-only */
#include "loops.h"

#include <linux/tracepoint.h>

#define LTTNG_INSTRUMENTATION
#include "tracepoints.h"

/* The same as the others, but no tracer has a probe for it, so no session can turn it on. */
LTTNG_TRACEPOINT_EVENT_INSTANCE(none, lttng_bench_disabled, TP_PROTO(int z), TP_ARGS(z))

/* The step of `basic`. The compiler can neither drop nor merge its stores. */
#define DEFINE_LOOP(name, emit)                                                                    \
	static noinline __aligned(64) void name(struct fibonacci *state, u32 iterations)           \
	{                                                                                          \
		u32 x = state->x, y = state->y;                                                    \
                                                                                                   \
		while (iterations--) {                                                             \
			u32 z = x + y;                                                             \
                                                                                                   \
			x = y;                                                                     \
			y = z;                                                                     \
			WRITE_ONCE(state->x, x);                                                   \
			WRITE_ONCE(state->y, y);                                                   \
			emit((int)z);                                                              \
		}                                                                                  \
	}

#define DEFINE_TRACED_LOOP(name)                                                                   \
	DEFINE_TRACE(name, TP_PROTO(int z), TP_ARGS(z));                                           \
	DEFINE_LOOP(run_##name, trace_##name)

#define TRACED_LOOP(name) { run_##name, &__tracepoint_##name },

/* clang-format off */
DEFINE_LOOP(run_baseline, (void))
DEFINE_TRACED_LOOP(lttng_bench_disabled)
ALL_EVENTS(DEFINE_TRACED_LOOP)

const struct loop loops[] = {
	{ run_baseline, NULL },
	TRACED_LOOP(lttng_bench_disabled)
	ALL_EVENTS(TRACED_LOOP)
};
/* clang-format on */

unsigned int loop_probes(const struct loop *loop)
{
	const struct tracepoint_func *probes;
	unsigned int count = 0;

	if (!loop->tracepoint)
		return 0;
	rcu_read_lock_sched();
	probes = rcu_dereference_sched(loop->tracepoint->funcs);
	while (probes && READ_ONCE(probes[count].func))
		count++;
	rcu_read_unlock_sched();
	return count;
}
