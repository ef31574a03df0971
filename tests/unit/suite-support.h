/* SPDX-License-Identifier: GPL-2.0-or-later */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "suite/suite.h"

/* Fails the test if the suite is refused. Its file is named "s.yaml". */
struct plan *plan_from(const char *yaml);

/* The caller frees it. */
char *plan_printed(const struct plan *plan);

/* Checks for a usage error that starts with `start` and holds `words`. */
void assert_usage_error(const GError *error, const char *start, const char *words);

/* `place` is "line:column". */
void assert_suite_refused(const char *yaml, const char *place, const char *words);

/* Compares everything but the seed. */
void assert_suites_alike(const char *yaml, const char *other_yaml);

/* `expected` has the strings joined by '|'. */
void assert_strings(GStrv strings, const char *expected);
