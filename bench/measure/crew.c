/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "measure/crew-private.h"

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/paths.h"
#include "base/process.h"
#include "lttng/session.h"

#define POLL_NS (50 * NS_PER_MS)
#define QUOTED_LOG_BYTES 1000

static size_t seat_count(const struct crew *crew)
{
	return (size_t)crew->board->variants * crew->board->lanes;
}

static bool create_board(struct crew *crew, size_t variants, GError **error)
{
	unsigned int lanes = crew->bench->cpu_count;
	size_t size = board_size(variants, lanes);
	struct board *board = MAP_FAILED;

	crew->board_fd = memfd_create(BOARD_NAME, MFD_CLOEXEC);
	if (crew->board_fd >= 0 && ftruncate(crew->board_fd, (off_t)size) == 0)
		board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, crew->board_fd, 0);
	if (board == MAP_FAILED)
		return error_errno(error, "cannot create the memory that is shared with workers");
	board->lanes = lanes;
	board->variants = (uint32_t)variants;
	board->lanes_per_process = crew->benchmark->kind == BENCHMARK_THREADS ? lanes : 1;
	board->argument = crew->benchmark->argument;
	board->startup_only = crew->options.startup_only;
	sem_init(&board->done, true, 0);
	crew->board = board;
	crew->pids = g_new0(pid_t, seat_count(crew));
	return true;
}

struct crew *crew_create(struct workbench *bench, const struct benchmark *benchmark,
			 const struct variant *variants, size_t count,
			 const struct crew_options *options, GError **error)
{
	AUTO(crew) crew = g_new(struct crew, 1);

	*crew = (struct crew){
		.bench = bench,
		.benchmark = benchmark,
		.variants = variants,
		.options = *options,
		.board_fd = -1,
		.log_fd = process_log_create(error),
	};
	if (options->timeout_s <= 0)
		crew->options.timeout_s = bench->plan->timeout_s;
	return crew->log_fd >= 0 && create_board(crew, count, error) ? g_steal_pointer(&crew)
								     : NULL;
}

void crew_destroy(struct crew *crew)
{
	if (!crew)
		return;
	if (crew->board) {
		/* All first, so that they die side by side. */
		for (size_t i = 0; i < seat_count(crew); i++)
			if (crew->pids[i])
				kill(crew->pids[i], SIGKILL);
		for (size_t i = 0; i < seat_count(crew); i++)
			process_kill(crew->pids[i]);
		munmap(crew->board, board_size(crew->board->variants, crew->board->lanes));
	}
	descriptor_release(&crew->board_fd);
	descriptor_release(&crew->log_fd);
	g_free(crew->pids);
	g_free(crew);
}

void crew_wake(struct crew *crew, size_t variant, size_t stride, uint32_t step)
{
	int own_cpu = sched_getcpu();

	/* The worker on our own CPU last: it would take the CPU before we had woken the others. */
	for (int last = 0; last <= 1; last++) {
		for (size_t lane = 0; lane < crew->board->lanes; lane += stride) {
			struct board_seat *seat = board_seat(crew->board, variant, lane);

			if (((int)seat->cpu == own_cpu) == last)
				board_wake(seat, step);
		}
	}
}

static bool report_end(struct crew *crew, size_t seat, int status, GError **error)
{
	g_autofree char *how = process_describe_status(status);
	g_autofree char *log = process_log_read(crew->log_fd, QUOTED_LOG_BYTES);

	return error_set(error, "the %s worker on CPU %u %s%s%s",
			 crew->variants[seat / crew->board->lanes].name,
			 crew->board->seats[seat].cpu, how, *log ? ": " : "", log);
}

static bool check_alive(struct crew *crew, GError **error)
{
	for (size_t seat = 0; seat < seat_count(crew); seat++) {
		int status;

		if (crew->pids[seat] && waitpid(crew->pids[seat], &status, WNOHANG) > 0) {
			crew->pids[seat] = 0;
			return report_end(crew, seat, status, error);
		}
	}
	return true;
}

static bool report_stuck(const struct crew *crew, const char *awaited, GError **error)
{
	return error_code(
		error, ERROR_STUCK,
		"a worker did not %s within %g s: it or lttng-sessiond is stuck (raise --timeout on a slow machine)",
		awaited, crew->options.timeout_s);
}

bool crew_await(struct crew *crew, const char *awaited, GError **error)
{
	uint32_t progress = crew->board->progress;

	/* Counting polls, not reading a clock, forgives the time that we spend suspended. */
	for (uint64_t idle_ns = 0; (double)idle_ns < crew->options.timeout_s * 1e9;) {
		struct timespec deadline = clock_timespec(clock_now_ns() + POLL_NS);

		if (sem_clockwait(&crew->board->done, CLOCK_MONOTONIC, &deadline) == 0)
			return true;
		if (!interrupt_check(error) || !check_alive(crew, error))
			return false;
		idle_ns = progress == crew->board->progress ? idle_ns + POLL_NS : 0;
		progress = crew->board->progress;
	}
	return report_stuck(crew, awaited, error);
}

bool crew_check_state(struct crew *crew, size_t variant, enum tracing_state state, GError **error)
{
	const struct variant *checked = &crew->variants[variant];
	bool traced = checked->kind == VARIANT_KIND_TRACED;

	if (state == (traced ? TRACING_ON : TRACING_OFF))
		return true;
	if (!daemon_check(crew->bench->daemon, error))
		return false;
	if (!traced)
		return error_set(error,
				 "a worker of \"%s\" was traced, by a session that is not ours",
				 checked->name);

	GStrv contexts = checked->configuration->contexts;
	g_autofree char *names = contexts ? g_strjoinv(", ", contexts) : NULL;

	return error_set(
		error,
		"a worker of \"%s\" was not traced: lttng-sessiond refused its LTTng-UST (are their versions alike?), or could not set up its buffers (is /dev/shm full?)%s%s%s",
		checked->name, names ? " or one of its contexts, " : "", names ?: "",
		names && strstr(names, "perf") ? " (a hardware counter needs a PMU, and permission)"
					       : "");
}

static bool is_gated(const struct crew *crew, size_t variant)
{
	return crew->options.startup_only || crew->variants[variant].kind == VARIANT_KIND_TRACED;
}

static GStrv make_argv(const struct crew *crew, size_t variant, size_t seat)
{
	const char *name = crew->variants[variant].kind == VARIANT_KIND_BASELINE
				   ? crew->benchmark->baseline_program
				   : crew->benchmark->traced_program;
	g_autofree char *program = g_path_is_absolute(name) ? g_strdup(name) : path_of_helper(name);
	g_autofree char *gate = path_of_helper("gate");
	g_autofree char *number = g_strdup_printf("%zu", seat);
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	if (is_gated(crew, variant))
		g_strv_builder_add_many(argv, gate, number, NULL);
	if (crew->options.wrapper)
		g_strv_builder_addv(argv, (const char **)crew->options.wrapper);
	g_strv_builder_add_many(argv, program, number, NULL);
	return g_strv_builder_end(argv);
}

static bool spawn(struct crew *crew, size_t variant, GError **error)
{
	struct board *board = crew->board;
	const struct variant *spawned = &crew->variants[variant];
	g_auto(GStrv) env = daemon_app_environment(spawned->configuration);

	for (size_t lane = 0; lane < board->lanes; lane++) {
		struct board_seat *seat = board_seat(board, variant, lane);

		*seat = (struct board_seat){ .cpu = crew->bench->cpus[lane] };
		sem_init(&seat->turn, true, 0);
	}
	for (size_t lane = 0; lane < board->lanes; lane += board->lanes_per_process) {
		size_t seat = variant * board->lanes + lane;
		g_auto(GStrv) argv = make_argv(crew, variant, seat);
		const struct command command = {
			.argv = (const char *const *)argv,
			.env = env,
			.output_fd = crew->log_fd,
			.shared_fd = crew->board_fd,
			.cpus = &crew->bench->cpus[lane],
			.cpu_count = board->lanes_per_process,
		};

		/* A gate reports once, on arriving; a worker, once for each lane. */
		board->pending += is_gated(crew, variant) ? 1 : board->lanes_per_process;

		pid_t pid = process_start(&command, error);

		if (pid < 0)
			return false;
		crew->pids[seat] = pid;
		if (spawned->session && !session_track(spawned->session, pid, error))
			return false;
	}
	return true;
}

/* We hold one count ourselves while adding to `pending`, so that it cannot reach 0 too soon. */
static bool release_and_await(struct crew *crew, const char *awaited, GError **error)
{
	return --crew->board->pending == 0 || crew_await(crew, awaited, error);
}

static void open_gates(struct crew *crew, size_t variant)
{
	crew->board->pending += crew->board->lanes;
	crew_wake(crew, variant, crew->board->lanes_per_process, 0);
}

/* For a timed start, every gate must be still before the first one opens. */
static bool launch_together(struct crew *crew, size_t variant, GError **error)
{
	struct board *board = crew->board;

	if (!spawn(crew, variant, error) || !release_and_await(crew, "start", error))
		return false;
	board->pending = 1;
	board->gates_ready = 0;
	open_gates(crew, variant);
	return true;
}

static bool launch_soonest(struct crew *crew, size_t variant, GError **error)
{
	if (!spawn(crew, variant, error))
		return false;
	if (is_gated(crew, variant))
		open_gates(crew, variant);
	return true;
}

bool crew_launch(struct crew *crew, size_t first, size_t count, GError **error)
{
	struct board *board = crew->board;

	board->pending = 1;
	/* The traced ones first: they take longest, and register while the others start. */
	for (size_t i = first + count; i-- > first;)
		if (!(board->startup_only ? launch_together : launch_soonest)(crew, i, error))
			return false;
	if (!release_and_await(crew, "start and register", error))
		return false;
	for (size_t i = first; i < first + count; i++)
		for (size_t lane = 0; lane < board->lanes; lane += board->lanes_per_process)
			if (!crew_check_state(crew, i, board_seat(board, i, lane)->state, error))
				return false;
	return true;
}

static bool reap(struct crew *crew, size_t seat, GError **error)
{
	int status;

	if (!process_wait(crew->pids[seat], crew->options.timeout_s, &status))
		return interrupt_check(error) && report_stuck(crew, "exit", error);
	crew->pids[seat] = 0;
	return status == 0 || report_end(crew, seat, status, error);
}

bool crew_dismiss(struct crew *crew, size_t variant, struct crew_times *times, GError **error)
{
	struct board *board = crew->board;
	double processes = (double)board->lanes / board->lanes_per_process;
	struct crew_times mean = { 0 };

	crew_wake(crew, variant, board->lanes_per_process, BOARD_QUIT);
	for (size_t lane = 0; lane < board->lanes; lane += board->lanes_per_process) {
		const struct board_seat *seat = board_seat(board, variant, lane);

		if (!reap(crew, (size_t)(seat - board->seats), error))
			return false;
		mean.exit_ns += (double)(clock_now_ns() - seat->exit_ns) / processes;
		mean.start_ns += (double)(seat->main_ns - seat->exec_ns) / processes;
	}
	if (times)
		*times = mean;
	return true;
}

const char *crew_library(const struct crew *crew, size_t variant)
{
	return board_seat(crew->board, variant, 0)->library;
}
