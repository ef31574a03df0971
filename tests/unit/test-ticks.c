/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "workers/ticks.h"

static void only_gaps_that_recur_at_a_tick_rate_are_ticks(void **state)
{
	/* 250 Hz from 100, 100 Hz from 2500 and 3 µs late the second time, and two strays. */
	const uint64_t gaps_us[] = { 100, 2500, 3333, 4100, 8100, 9000, 12100, 12503, 16100 };
	const uint32_t ticks_us[] = { 100, 2500, 4100, 8100, 12100, 12503, 16100 };
	uint64_t gaps_ns[G_N_ELEMENTS(gaps_us)];
	struct ticks ticks;

	for (size_t i = 0; i < G_N_ELEMENTS(gaps_us); i++)
		gaps_ns[i] = 7 * TICKS_CYCLE_NS + gaps_us[i] * NS_PER_US;
	ticks_select(&ticks, gaps_ns, G_N_ELEMENTS(gaps_ns));
	assert_int_equal(ticks.count, G_N_ELEMENTS(ticks_us));
	for (size_t i = 0; i < ticks.count; i++)
		assert_int_equal(ticks.phases_ns[i], ticks_us[i] * NS_PER_US);
}

static void more_ticks_than_fit_are_left_out(void **state)
{
	uint64_t gaps_ns[200];
	struct ticks ticks;

	for (size_t i = 0; i < G_N_ELEMENTS(gaps_ns); i++)
		gaps_ns[i] = i * 100 * NS_PER_US;
	ticks_select(&ticks, gaps_ns, G_N_ELEMENTS(gaps_ns));
	assert_int_equal(ticks.count, TICKS_MAX);
}

static void a_slice_waits_for_each_tick_that_would_fall_in_it(void **state)
{
	int waited = 0;

	/* Being preempted between the two lets a slice start at once, rightly. */
	for (int i = 0; i < 20; i++) {
		uint64_t first_ns = clock_now_ns() + 300 * NS_PER_US;
		uint64_t second_ns = first_ns + 400 * NS_PER_US;
		struct ticks ticks = { .count = 2,
				       .phases_ns = { second_ns % TICKS_CYCLE_NS,
						      first_ns % TICKS_CYCLE_NS } };

		ticks_avoid(&ticks, 500 * NS_PER_US, false);
		waited += clock_now_ns() > second_ns;
	}
	assert_in_range(waited, 17, 20);
}

static void a_slice_that_fits_or_never_could_starts_at_once(void **state)
{
	const uint64_t durations_ns[] = { 0, NS_PER_MS, 15 * NS_PER_MS };

	for (size_t d = 0; d < G_N_ELEMENTS(durations_ns); d++) {
		int waited = 0;

		for (int i = 0; i < 20; i++) {
			uint64_t tick_ns = clock_now_ns() + 10 * NS_PER_MS;
			struct ticks ticks = { .count = 1,
					       .phases_ns = { tick_ns % TICKS_CYCLE_NS } };

			ticks_avoid(&ticks, durations_ns[d], false);
			waited += clock_now_ns() > tick_ns;
		}
		assert_in_range(waited, 0, 3);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_gaps_that_recur_at_a_tick_rate_are_ticks),
		cmocka_unit_test(more_ticks_than_fit_are_left_out),
		cmocka_unit_test(a_slice_waits_for_each_tick_that_would_fall_in_it),
		cmocka_unit_test(a_slice_that_fits_or_never_could_starts_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
