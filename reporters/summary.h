/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For people, what one cause did to hundreds of keys is said once. */
#pragma once

#include "results/comparison.h"

/* Untrusted text (char *) after "Incomplete: ", "Invalid: ", "Skipped x: " or "Warning: ". */
GPtrArray *summary_remarks(const struct results *results);

/* A line of a comparison: one change, or all the vanished keys that a pattern matches. */
struct change_row {
	enum verdict verdict;
	char *key;		  /* Or a pattern, such as "2_cpus.*.*.*". */
	const struct series *now; /* NULL if it vanished. */
	char *old, *change;	  /* As format_change_old() and format_change() word them. */
	size_t count;		  /* Of keys. */
};

/* struct change_row, in the order of the changes. The caller frees the array. */
GPtrArray *summary_changes(const struct comparison *comparison);
