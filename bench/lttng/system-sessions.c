/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lttng/system-sessions.h"

#include <lttng/lttng.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "base/auto.h"
#include "base/process.h"

#define ANSWER_S 5

static bool matches(const struct lttng_event *rule, const char *const *tracepoints)
{
	if (rule->type != LTTNG_EVENT_TRACEPOINT && rule->type != LTTNG_EVENT_ALL)
		return false;
	while (*tracepoints && !g_pattern_match_simple(rule->name, *tracepoints))
		tracepoints++;
	return *tracepoints != NULL;
}

/* It runs in a child that exits straight after, so it frees nothing. */
static bool records(const char *session, const char *const *tracepoints)
{
	struct lttng_domain domain = { .type = LTTNG_DOMAIN_KERNEL,
				       .buf_type = LTTNG_BUFFER_GLOBAL };
	struct lttng_handle *handle = lttng_create_handle(session, &domain);
	struct lttng_channel *channels;

	for (int channel = lttng_list_channels(handle, &channels); channel-- > 0;) {
		struct lttng_event *rules;

		for (int rule = lttng_list_events(handle, channels[channel].name, &rules);
		     rule-- > 0;)
			if (matches(&rules[rule], tracepoints))
				return true;
	}
	return false;
}

static G_NORETURN void look(const char *const *tracepoints, int answer_fd)
{
	struct lttng_session *sessions;

	signal(SIGALRM, SIG_DFL);
	alarm(ANSWER_S);
	for (int i = lttng_list_sessions(&sessions); i-- > 0;)
		if (sessions[i].enabled && records(sessions[i].name, tracepoints))
			_exit(dprintf(answer_fd, "%s", sessions[i].name) < 0);
	_exit(0);
}

/* In a child, as liblttng-ctl waits for ever on a daemon that is stuck. */
char *system_session_recording(const char *const *tracepoints)
{
	AUTO_FD answer_fd = process_log_create(NULL);
	pid_t pid = answer_fd < 0 ? -1 : fork();

	if (pid == 0)
		look(tracepoints, answer_fd);
	if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0)) < 0)
		return NULL;

	g_autofree char *name = process_log_read(answer_fd, LTTNG_NAME_MAX);

	return *name ? g_steal_pointer(&name) : NULL;
}
