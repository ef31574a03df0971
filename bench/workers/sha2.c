/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Real work around the tracepoint: rewrite 1 KiB and feed it to SHA-256. */
#include <sha2.h>

#include "tracepoints/emit.h"
#include "workers/workload.h"

/* Page-aligned, so that the data meets the same cache sets in both builds. */
static struct {
	uint8_t input[1024];
	SHA2_CTX context;
} state __attribute__((aligned(4096)));

void workload_setup(unsigned int argument)
{
	EMIT_SETUP(argument);
	SHA256Init(&state.context);
}

/* Out of line, so that both builds run the same instructions for it. */
__attribute__((noinline, aligned(4096))) static void hash_block(unsigned int round)
{
	for (unsigned int i = 0; i < sizeof(state.input); i++)
		state.input[i] = (uint8_t)(round ^ i);
	SHA256Update(&state.context, state.input, sizeof(state.input));
}

void workload_run(uint64_t iterations)
{
	while (iterations--) {
		hash_block((unsigned int)iterations);
		EMIT((unsigned int)iterations);
	}
}

void workload_fire(uint64_t sequence)
{
	EMIT_ONE((unsigned int)sequence);
}

bool workload_tracing_is(bool enabled)
{
	return EMIT_STATE_IS(enabled);
}
