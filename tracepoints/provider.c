/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The probes of the header that PROVIDER names, in an object of their own as users build them. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include PROVIDER
