/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An instrumented program for `app`. Its arguments are pairs of an action and a number, in order:
 *
 *   emit N     N sample:step events, numbered from 0
 *   text N     one sample:text event of N bytes
 *   threads N  N events from each of 4 threads
 *   fork N     N events from a child that does not exec
 *   detach N   become a daemon, and sleep for N ms
 *   spin N     events for N ms
 *   touch N    use N MiB of memory
 *   serve N    for each line written to the FIFO "requests", N events, then a line to "replies"
 */
#define _LGPL_SOURCE
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "tests/programs/app-sample-tp.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

#define THREADS 4

static int emit(long count)
{
	for (long i = 0; i < count; i++)
		lttng_ust_tracepoint(sample, step, (int)i);
	return 0;
}

static char *allocate(size_t size)
{
	char *bytes =
		mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (bytes == MAP_FAILED)
		abort();
	return memset(bytes, 'x', size);
}

static int text(long size)
{
	const char *bytes = allocate((size_t)size);

	lttng_ust_tracepoint(sample, text, bytes);
	return 0;
}

static void *emit_in_thread(void *count)
{
	emit(*(long *)count);
	return NULL;
}

static int threads(long count)
{
	pthread_t ids[THREADS];

	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&ids[i], NULL, emit_in_thread, &count))
			abort();
	for (int i = 0; i < THREADS; i++)
		pthread_join(ids[i], NULL);
	return 0;
}

static int in_child(long count)
{
	pid_t child = fork();
	int status = 1;

	if (child == 0)
		exit(emit(count));
	waitpid(child, &status, 0);
	return status;
}

static int detach(long ms)
{
	return daemon(1, 1) || usleep((useconds_t)ms * 1000);
}

static int spin(long ms)
{
	uint64_t start_ns = clock_now_ns();

	while (clock_now_ns() - start_ns < (uint64_t)ms * NS_PER_MS)
		emit(1);
	return 0;
}

static int touch(long mebibytes)
{
	return !allocate((size_t)mebibytes << 20);
}

static int serve(long count)
{
	FILE *requests = fopen("requests", "r+"), *replies = fopen("replies", "r+");
	char line[64];

	if (!requests || !replies)
		abort();
	fputs("serving\n", stderr);
	while (fgets(line, sizeof(line), requests) && !emit(count) && fputs("done\n", replies) >= 0)
		fflush(replies);
	fclose(replies);
	fclose(requests);
	return 1;
}

static int act(const char *name, long number)
{
	static const struct {
		const char *name;
		int (*run)(long number);
	} actions[] = {
		{ "emit", emit },     { "text", text },	    { "threads", threads },
		{ "fork", in_child }, { "detach", detach }, { "spin", spin },
		{ "touch", touch },   { "serve", serve },
	};

	for (size_t i = 0; i < sizeof(actions) / sizeof(*actions); i++)
		if (strcmp(name, actions[i].name) == 0)
			return actions[i].run(number);
	printf("unknown action %s\n", name);
	return 1;
}

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2)
		if (act(argv[i], strtol(argv[i + 1], NULL, 10)))
			return 1;
	return 0;
}
