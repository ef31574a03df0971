/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Errors are GErrors. A function that can fail returns false or NULL and takes `GError **error`
 * last; each layer adds its cause with error_wrap(), and main prints the chain once.
 * Every macro here evaluates to false, so that `return error_set(...)` ends a function.
 */
#pragma once

#include <errno.h>
#include <glib.h>
#include <stdbool.h>

enum error_code {
	ERROR_FAILED,	   /* Exit status 1. */
	ERROR_USAGE,	   /* Misuse or a bad input file: exit status 2. */
	ERROR_UNAVAILABLE, /* This machine cannot do it; the message has the reason and remedy. */
	ERROR_STUCK,	   /* Something hung, or the daemon is gone: measuring cannot go on. */
	ERROR_INTERRUPTED, /* A signal asked us to stop. */
};

#define ERROR_DOMAIN g_quark_from_static_string("lttng-bench")
#define error_is(error, code) g_error_matches(error, ERROR_DOMAIN, code)

#define error_code(error, code, ...)                                                               \
	({                                                                                         \
		g_set_error(error, ERROR_DOMAIN, code, __VA_ARGS__);                               \
		false;                                                                             \
	})
#define error_set(error, ...) error_code(error, ERROR_FAILED, __VA_ARGS__)
#define error_usage(error, ...) error_code(error, ERROR_USAGE, __VA_ARGS__)
#define error_unavailable(error, ...) error_code(error, ERROR_UNAVAILABLE, __VA_ARGS__)

/* Ends the message with the text of errno. */
#define error_errno(error, format, ...)                                                            \
	({                                                                                         \
		int cause_ = errno;                                                                \
		error_set(error, format ": %s", ##__VA_ARGS__, g_strerror(cause_));                \
	})

/* Puts "<text>: " before the message of an error that is already set. */
#define error_wrap(error, format, ...)                                                             \
	({                                                                                         \
		g_prefix_error(error, format ": ", ##__VA_ARGS__);                                 \
		false;                                                                             \
	})
