/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "abi.h"

/* Checks a caller's request, runs it and hands back the results. 0 or a negative errno. */
int request_serve(const struct kbench_request __user *user_request);
