/* SPDX-License-Identifier: GPL-2.0-or-later */
#pragma once

/*
 * The one lasting copy of a text, so that equal texts are equal pointers. NULL gives NULL.
 * Not g_intern_string(), which leaks its table each time that it grows.
 */
const char *intern(const char *text);
