/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the module and the runner share. The layout is the same for 32- and 64-bit callers. */
#pragma once

#include <linux/ioctl.h>
#include <linux/types.h>

/* Under /proc. Opening it, and every request, needs CAP_SYS_ADMIN. */
#define KBENCH_PROC_NAME "lttng-bench"

/* Raise it with any change to this file, or to what a loop does. */
#define KBENCH_ABI_VERSION 1

/* The loops. Traced loop KBENCH_LOOP_TRACED + n emits the event of that number. */
#define KBENCH_LOOP_BASELINE 0
#define KBENCH_LOOP_DISABLED 1
#define KBENCH_LOOP_TRACED 2
#define KBENCH_EVENTS 32
#define KBENCH_LOOPS (KBENCH_LOOP_TRACED + KBENCH_EVENTS)
#define KBENCH_EVENT_FORMAT "lttng_bench_event_%02o"

#define KBENCH_STEPS_MAX 1024
#define KBENCH_ITERATIONS_MAX (1U << 30)
#define KBENCH_PAUSE_US_MAX 100000
#define KBENCH_SAMPLES_MAX (1U << 24) /* Over all CPUs. */
#define KBENCH_RUN_SECONDS_MAX 60

/* One slice, which all CPUs start together. */
struct kbench_step {
	__u32 loop;
	__u32 lead_in; /* Iterations before the timing starts. */
	__u32 iterations;
	__u32 pause_us; /* Sleep afterwards. */
};

struct kbench_reading {
	__aligned_u64 duration_ns; /* Without the time that other tasks had the CPU. */
	__u16 probes_before;	   /* How many were attached to the loop's tracepoint. */
	__u16 probes_after;
	__u32 preempted;
};

struct kbench_request {
	__u32 cpu_count;
	__u32 step_count;
	__aligned_u64 cpus;	/* __u32[cpu_count]: distinct and online. */
	__aligned_u64 steps;	/* struct kbench_step[step_count] */
	__aligned_u64 readings; /* struct kbench_reading[cpu_count][step_count], filled in. */
	/* 0; or, to time each iteration of a single step, __u32[cpu_count][iterations], in ns. */
	__aligned_u64 samples;
};

/* Returns KBENCH_ABI_VERSION. */
#define KBENCH_IOC_VERSION _IO(0xF6, 0xE0)

/* Returns the number of probes attached to all of the module's tracepoints. */
#define KBENCH_IOC_PROBES _IO(0xF6, 0xE1)

/*
 * Runs the steps on one bound thread per CPU. Callers take turns, and only a fatal signal stops
 * one. EINVAL: out of bounds. ENXIO: a CPU is, or went, offline. ETIMEDOUT: it ran too long.
 */
#define KBENCH_IOC_RUN _IOW(0xF6, 0xE2, struct kbench_request)
