#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# tidy.sh KDIR FOLDER: clang-tidy on the module that was built in FOLDER, with the preprocessor
# flags that Kbuild recorded there.
set -euo pipefail

kdir=$1 folder=$(realpath "$2") settings=$PWD/.clang-tidy
cd "$kdir"
mapfile -t flags < <(grep -m 1 'cmd_' "$folder/.run.o.cmd" |
	grep -oE ' (-I|-D|-include |-isystem )[^ ]+' | tr -d "'" | sed 's/^ //; s/ /\n/')
# The kernel's own macros do not pass the checks that are left out.
printf '%s\n' "$folder"/*.c | grep -v '\.mod\.c$' | xargs -P "$(nproc)" -I{} \
	clang-tidy --quiet --config-file="$settings" --checks=-bugprone-branch-clone {} -- \
	-std=gnu11 -nostdinc -O2 -w -fno-caret-diagnostics "${flags[@]}"
