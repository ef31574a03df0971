/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "kmod-driver/modules.h"

#include <libkmod.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/auto.h"
#include "base/paths.h"

#define OURS "lttng_bench"
#define TRACER "lttng_tracer"

/* The kernel frees a dead daemon's sessions, and so their hold on the modules, in its own time. */
#define UNLOAD_ATTEMPTS 200
#define UNLOAD_PAUSE_US 25000

/* What the tracer needs and the daemon loads. Probes and plug-ins can only be someone else's. */
static const char *const tracer_patterns[] = {
	TRACER,		 "lttng_wrapper",  "lttng_clock",	  "lttng_statedump",
	"lttng_*probes", "lttng_counter*", "lttng_*ring_buffer*",
};

static void context_destroy(struct kmod_ctx *context)
{
	kmod_unref(context);
}
DEFINE_AUTO(kmod_ctx, context_destroy);
DEFINE_AUTO(kmod_module, kmod_module_unref);
DEFINE_AUTO(kmod_list, kmod_module_unref_list);

/* The system's folders and settings: nothing comes from the environment or the current folder. */
static struct kmod_ctx *context_create(void)
{
	struct kmod_ctx *context = kmod_new(NULL, NULL);

	if (!context)
		g_error("cannot start libkmod");
	kmod_set_log_priority(context, 0);
	return context;
}

static struct kmod_module *module_named(struct kmod_ctx *context, const char *name)
{
	struct kmod_module *module;

	if (kmod_module_new_from_name(context, name, &module))
		g_error("cannot allocate a libkmod module");
	return module;
}

static bool is_available(struct kmod_module *module)
{
	return kmod_module_get_initstate(module) >= 0 || kmod_module_get_path(module);
}

/* Whoever could replace the runner may supply its module; nobody else. */
static bool check_owner(const char *path, const struct stat *file, GError **error)
{
	struct stat runner;
	bool is_trusted = file->st_uid == 0 ||
			  (stat("/proc/self/exe", &runner) == 0 && file->st_uid == runner.st_uid);

	return (is_trusted && !(file->st_mode & (S_IWGRP | S_IWOTH))) ||
	       error_unavailable(
		       error,
		       "%s can be written by someone other than root and the owner of lttng-bench (chown and chmod it)",
		       path);
}

/* One that "make kmod" put beside the runner comes before one that DKMS installed. */
static struct kmod_module *find_ours(struct kmod_ctx *context, const char *release, GError **error)
{
	g_autofree char *name = g_build_filename("kmod", release, "lttng-bench.ko", NULL);
	g_autofree char *path = path_of_helper(name);
	AUTO(kmod_module) module = NULL;
	struct stat status;

	if (stat(path, &status) == 0 && !check_owner(path, &status, error))
		return NULL;
	if (kmod_module_new_from_path(context, path, &module))
		module = module_named(context, OURS);
	if (is_available(module))
		return g_steal_pointer(&module);
	error_unavailable(error, "lttng-bench.ko is not built for Linux %s (run \"make kmod\")",
			  release);
	return NULL;
}

static const char *load_remedy(int cause)
{
	switch (cause) {
	case EPERM:
		return "a container, a lockdown or kernel.modules_disabled forbids it; load it from outside";
	case EKEYREJECTED:
	case ENOKEY:
		return "sign it, or turn Secure Boot off";
	default:
		return "see dmesg, and rebuild it for this kernel and this lttng-modules";
	}
}

static bool load(struct kmod_module *module, GError **error)
{
	int cause = abs(kmod_module_probe_insert_module(module, KMOD_PROBE_IGNORE_COMMAND, NULL,
							NULL, NULL, NULL));

	return !cause ||
	       error_unavailable(error, "cannot load %s: %s (%s)",
				 kmod_module_get_path(module) ?: kmod_module_get_name(module),
				 g_strerror(cause), load_remedy(cause));
}

static bool find(bool and_load, GError **error)
{
	AUTO(kmod_ctx) context = context_create();
	AUTO(kmod_module) tracer = module_named(context, TRACER);
	struct utsname system;

	uname(&system);
	if (access("/proc/modules", F_OK))
		return error_unavailable(
			error,
			"Linux %s has no module support (boot a kernel with CONFIG_MODULES, and install lttng-modules)",
			system.release);
	if (!is_available(tracer))
		return error_unavailable(
			error,
			"lttng-modules is not installed for Linux %s (install lttng-modules-dkms and this kernel's headers, then run \"make kmod\")",
			system.release);

	AUTO(kmod_module) ours = find_ours(context, system.release, error);

	return ours && (!and_load || (load(tracer, error) && load(ours, error)));
}

bool modules_check(GError **error)
{
	return find(false, error);
}

bool modules_load(GError **error)
{
	return find(true, error);
}

static bool is_part_of_tracer(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(tracer_patterns); i++)
		if (g_pattern_match_simple(tracer_patterns[i], name))
			return true;
	return false;
}

/* The names of the loaded modules that a run may have loaded, apart from `except`. */
static GStrv list_loaded(struct kmod_ctx *context, const char *const *except)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	AUTO(kmod_list) loaded = NULL;
	struct kmod_list *entry;

	kmod_module_new_from_loaded(context, &loaded);
	kmod_list_foreach(entry, loaded) {
		AUTO(kmod_module) module = kmod_module_get_module(entry);
		const char *name = kmod_module_get_name(module);

		if ((g_str_equal(name, OURS) || is_part_of_tracer(name)) &&
		    !g_strv_contains(except, name))
			g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}

static GVariant *capture(const char *root G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	AUTO(kmod_ctx) context = context_create();
	g_auto(GStrv) names = list_loaded(context, (const char *const[]){ NULL });

	return g_variant_new_strv((const char *const *)names, -1);
}

/* A daemon holds the tracer, but not the other modules that it will need for its next session. */
static bool tracer_has_users(struct kmod_ctx *context)
{
	AUTO(kmod_module) tracer = module_named(context, TRACER);
	AUTO(kmod_list) holders = kmod_module_get_holders(tracer);
	int users = kmod_module_get_refcnt(tracer);
	struct kmod_list *entry;

	kmod_list_foreach(entry, holders)
		users--;
	return users > 0;
}

/* /proc/modules lists the newest first, so each comes before those that it depends on. */
static GStrv unload_unused(struct kmod_ctx *context, const char *const *kept)
{
	g_auto(GStrv) names = list_loaded(context, kept);
	bool is_shared = tracer_has_users(context);

	for (char **name = names; *name; name++) {
		AUTO(kmod_module) module = module_named(context, *name);

		if (!is_shared || g_str_equal(*name, OURS))
			kmod_module_remove_module(module, 0);
	}
	return list_loaded(context, kept);
}

static bool restore(const char *root G_GNUC_UNUSED, GVariant *state, GError **error G_GNUC_UNUSED)
{
	g_autofree const char **kept = g_variant_get_strv(state, NULL);
	AUTO(kmod_ctx) context = context_create();

	for (int attempt = 1;; attempt++) {
		g_auto(GStrv) left = unload_unused(context, kept);
		g_autofree char *names = g_strjoinv(" ", left);

		if (!*left)
			return true;
		/* Someone has begun to use them, so they are no longer ours to unload. */
		if (attempt == UNLOAD_ATTEMPTS) {
			fprintf(stderr,
				"lttng-bench: these modules are in use, and stay loaded (rmmod them later): %s\n",
				names);
			return true;
		}
		g_usleep(UNLOAD_PAUSE_US);
	}
}

const struct undo_kind modules_undo = {
	.path = "/run/lttng-bench.modules",
	.what = "the list of kernel modules",
	.type = "as",
	.capture = capture,
	.restore = restore,
};
