/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where our own files are. Nothing is ever looked up in the current folder. */
#pragma once

#include "base/error.h"

/* `name` under libexec/lttng-bench or share/lttng-bench, beside our bin/. The caller frees it. */
char *path_of_helper(const char *name);
char *path_of_data(const char *name);

/*
 * This run's private temporary folder, made on first use, and removed by a guardian if we die.
 * Borrowed; valid until scratch_remove(), which main calls.
 */
const char *scratch_folder(GError **error);
void scratch_remove(void);

/* Removes a folder of ours and all that is in it, following no link. */
void folder_remove(const char *path);

/* The text of a small file, such as one in sysfs, without blanks at either end; or NULL. */
char *file_read_stripped(const char *path);
