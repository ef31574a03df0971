/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * kmod-drive CPUS LOOP STEPS ITERATIONS [PAUSE_US [each]]: hands the module one request, unchecked,
 * and prints each CPU's total time and its probe count. With no argument it only asks for the
 * version, on the descriptor that is its standard input.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "kmod-driver/module/abi.h"

#define CPUS_MAX 16
#define STEPS_MAX (KBENCH_STEPS_MAX + 1)
#define SAMPLES_MAX 65536

static uint32_t cpus[CPUS_MAX], samples[SAMPLES_MAX];
static struct kbench_step steps[STEPS_MAX];
static struct kbench_reading readings[CPUS_MAX * STEPS_MAX];

static uint32_t number(const char *text)
{
	return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
	if (argc < 5)
		return ioctl(0, KBENCH_IOC_VERSION) == KBENCH_ABI_VERSION ? 0
									  : (warn("version"), 1);

	struct kbench_request request = {
		.step_count = number(argv[3]),
		.cpus = (uintptr_t)cpus,
		.steps = (uintptr_t)steps,
		.readings = (uintptr_t)readings,
		.samples = argc > 6 ? (uintptr_t)samples : 0,
	};
	int fd = open("/proc/" KBENCH_PROC_NAME, O_RDWR);

	for (char *cpu = strtok(argv[1], ","); cpu && request.cpu_count < CPUS_MAX;
	     cpu = strtok(NULL, ","))
		cpus[request.cpu_count++] = number(cpu);
	for (size_t i = 0; i < STEPS_MAX; i++)
		steps[i] = (struct kbench_step){ .loop = number(argv[2]),
						 .iterations = number(argv[4]),
						 .pause_us = argc > 5 ? number(argv[5]) : 0 };
	if (fd < 0)
		err(1, "open");
	if (ioctl(fd, KBENCH_IOC_RUN, &request))
		err(1, "run");
	for (uint32_t i = 0; i < request.cpu_count; i++) {
		const struct kbench_reading *own = &readings[i * request.step_count];
		unsigned long long total_ns = 0;

		for (uint32_t step = 0; step < request.step_count; step++)
			total_ns += own[step].duration_ns;
		printf("cpu %u: %llu ns, %u probes\n", cpus[i], total_ns, own->probes_after);
	}
	return 0;
}
