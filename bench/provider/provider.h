/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A user's tracepoint provider, built into workers that can call each of its events. */
#pragma once

#include "elf/code-size.h"
#include "suite/plan.h"

struct provider_options {
	GStrv include_folders, defines, undefines; /* Or NULL. */
	GStrv patterns;				   /* Of the events to build. NULL: all. */
	char *language;				   /* "c", "c++", or NULL to find out. */
};

/* The GOptionEntry rows of -I, -D, -U, --event and --language. */
#define PROVIDER_OPTION_ENTRIES(options)                                                           \
	{ "include",                                                                               \
	  'I',                                                                                     \
	  0,                                                                                       \
	  G_OPTION_ARG_FILENAME_ARRAY,                                                             \
	  &(options).include_folders,                                                              \
	  "Look for headers here too",                                                             \
	  "DIR" },                                                                                 \
		{ "define",                                                                        \
		  'D',                                                                             \
		  0,                                                                               \
		  G_OPTION_ARG_FILENAME_ARRAY,                                                     \
		  &(options).defines,                                                              \
		  "Define a macro",                                                                \
		  "NAME[=VALUE]" },                                                                \
		{ "undefine",                                                                      \
		  'U',                                                                             \
		  0,                                                                               \
		  G_OPTION_ARG_FILENAME_ARRAY,                                                     \
		  &(options).undefines,                                                            \
		  "Undefine a macro, such as _LGPL_SOURCE",                                        \
		  "NAME" },                                                                        \
		{ "event",                                                                         \
		  0,                                                                               \
		  0,                                                                               \
		  G_OPTION_ARG_FILENAME_ARRAY,                                                     \
		  &(options).patterns,                                                             \
		  "Only the events whose name or provider:name matches; may be repeated",          \
		  "GLOB" },                                                                        \
	{                                                                                          \
		"language", 0, 0, G_OPTION_ARG_FILENAME, &(options).language,                      \
			"Compile the provider as c or c++ (default: whichever works)", "LANGUAGE"  \
	}

/* A copy of a command line with -IDIR, -DNAME and -UNAME as two words each, which GLib needs. */
GStrv provider_options_split(char **arguments);

void provider_options_clear(struct provider_options *options);
#define AUTO_PROVIDER_OPTIONS                                                                      \
	__attribute__((cleanup(provider_options_clear))) struct provider_options

struct provider_event {
	/* Named <provider>-<event>, with `events` as provider:event. Not to be run if `obstacle`.
	 */
	struct benchmark benchmark;
	struct code_size code_size;
	char *arguments; /* What it is called with, for people. */
	char *obstacle;	 /* Why it cannot be called, and the remedy; or NULL. */
	char *remedy;	 /* What to try if it crashes. */
};

struct provider {
	GPtrArray *events;   /* struct provider_event: those that match, in the file's order. */
	GPtrArray *warnings; /* char * */
	char *command;	     /* The compiler and its flags. */
};

/*
 * Builds in the scratch folder, calling events as plan->event_calls says; so call it from a
 * campaign's prepare(). What does not compile, or has no matching event, is an ERROR_USAGE.
 */
struct provider *provider_build(const char *path, const struct provider_options *options,
				const struct plan *plan, GError **error);
void provider_destroy(struct provider *provider);
DEFINE_AUTO(provider, provider_destroy);

/*
 * <provider>-<event>. One that name_is_safe() would refuse is cut short, and ends with a hash of
 * the whole. The caller frees it.
 */
char *provider_benchmark_name(const char *provider, const char *event);
