#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# tracer.sh FOLDER RELEASE: builds the LTTng tracer that headers.sh unpacked, and installs it under
# FOLDER/root. As with DKMS, the source stays clean.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

cd "$1"
modules=$PWD/root/lib/modules/$2
rm -rf tracer
cp -rH lttng-modules tracer
# The probes of the kernel's own tracepoints are not needed, and some no longer compile.
printf '%s\n' "TOP_LTTNG_MODULES_DIR := $PWD/tracer" "include $PWD/tracer/src/Kbuild.common" \
	"ccflags-y += -I$PWD/tracer/include" \
	'obj-m += lttng-kprobes.o lttng-uprobes.o lttng-kretprobes.o' >tracer/src/probes/Kbuild
MAKEFLAGS='' make -s -j"$(nproc)" -C "$modules/build" M="$PWD/tracer/src" CONFIG_LTTNG=m \
	KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES= modules
find tracer -name '*.ko' -exec install -D -m 644 -t "$modules/extra" {} +
depmod -b root "$2"
