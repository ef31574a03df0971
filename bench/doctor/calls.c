/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "doctor/calls.h"

#include "base/paths.h"
#include "base/process-tree.h"

#define TIMEOUT_S 10
/* A call served without entering the kernel costs well under this share of one that does. */
#define SYSTEM_CALL_SHARE 0.7
/* A plug-in is slow once it adds this to each event. */
#define PLUGIN_SLOW_NS 20

G_STATIC_ASSERT(CALL_TIMES_FD == COMMAND_SHARED_FD);

static const struct call {
	const char *name, *label, *variable, *function, *cure;
} calls[] = {
	[CALL_CLOCK] = { "clock", "Clock read", "LTTNG_UST_CLOCK_PLUGIN", "clock_gettime()",
			 "use a clock source that the vDSO can read, such as tsc or "
			 "arch_sys_counter" },
	[CALL_GETCPU] = { "getcpu", "getcpu", "LTTNG_UST_GETCPU_PLUGIN", "sched_getcpu()",
			  "use glibc 2.35 and Linux 4.18 or later, which answer it through rseq" },
};

void calls_judge(GPtrArray *findings, enum event_call_kind kind, const struct call_times *times,
		 const char *plugin)
{
	const struct call *call = &calls[kind];
	struct finding *finding;

	if (plugin && times->plugin_ns >= 0) {
		finding = findings_add(findings, call->label, NULL, "%.1f ns through %s=%s",
				       times->plugin_ns, call->variable, plugin);
		if (times->plugin_ns - times->libc_ns > PLUGIN_SLOW_NS)
			finding_flag(finding, SEVERITY_WARNING,
				     "this slow %s plug-in adds %.0f ns to every event, where %s "
				     "takes %.1f ns; unset %s to measure LTTng alone",
				     call->name, times->plugin_ns - times->libc_ns, call->function,
				     times->libc_ns, call->variable);
		return;
	}
	finding = findings_add(findings, call->label, NULL, "%.1f ns", times->libc_ns);
	if (plugin)
		finding_flag(finding, SEVERITY_WARNING,
			     "%s=%s loads, but overrides nothing; mend it, or unset it",
			     call->variable, plugin);
	else if (times->libc_ns > SYSTEM_CALL_SHARE * times->system_ns)
		finding_flag(finding, SEVERITY_WARNING,
			     "%s is as slow as a system call, and every event pays it; %s",
			     call->function, call->cure);
}

static bool take_times(enum event_call_kind kind, struct call_times *times, GError **error)
{
	g_autofree char *program = path_of_helper("time-calls");
	/* Without the other plug-in, a crash is this one's. */
	g_auto(GStrv) env = g_environ_unsetenv(
		g_get_environ(), calls[kind == CALL_CLOCK ? CALL_GETCPU : CALL_CLOCK].variable);
	AUTO_FD answer = process_log_create(error);
	const struct command command = {
		.argv = (const char *const[]){ program, calls[kind].name, NULL },
		.env = env,
		.shared_fd = answer,
	};

	if (answer < 0 || !process_tree_run(&command, TIMEOUT_S, NULL, error))
		return false;
	if (pread(answer, times, sizeof(*times), 0) != (ssize_t)sizeof(*times))
		return error_set(error, "%s exited without an answer", program);
	return true;
}

static void examine_call(GPtrArray *findings, enum event_call_kind kind)
{
	const struct call *call = &calls[kind];
	const char *plugin = g_getenv(call->variable);
	g_autoptr(GError) error = NULL;
	struct call_times times;

	if (plugin && !*plugin)
		plugin = NULL;
	if (take_times(kind, &times, &error))
		calls_judge(findings, kind, &times, plugin);
	else if (plugin)
		finding_flag(findings_add(findings, call->label, NULL, "fails through %s=%s",
					  call->variable, plugin),
			     SEVERITY_ERROR, "%s; mend the plug-in, or unset %s", error->message,
			     call->variable);
	else
		finding_flag(findings_add(findings, call->label, NULL, "not measured"),
			     SEVERITY_ERROR, "%s; install lttng-bench and LTTng-UST again",
			     error->message);
}

void calls_examine(GPtrArray *findings)
{
	examine_call(findings, CALL_CLOCK);
	examine_call(findings, CALL_GETCPU);
}
