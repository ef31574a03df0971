#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# build.sh KDIR [MAKE ARGUMENT...]: builds lttng-bench.ko in this script's folder, for make or DKMS.
#   LTTNG_MODULES_DIR  the source of the tracer that is installed; default: Debian's newest
#   INSTALL_MOD_PATH   the root under which that tracer is installed; default: /
set -eu
PATH=$PATH:/usr/sbin:/sbin

die() {
	echo "cannot build lttng-bench.ko: $*" >&2
	exit 1
}

# A DKMS build keeps no Module.symvers, so take the symbols' checksums from its modules.
installed_symbols() {
	for module in lttng-tracer lttng-wrapper lttng-lib-ring-buffer; do
		file=$(modinfo -b "${INSTALL_MOD_PATH:-/}" -k "$release" -n "$module") ||
			die "lttng-modules is neither built in $lttng nor installed for Linux $release"
		modprobe --show-exports "$file" | awk -v module="$module" -v OFS='\t' \
			'{ print $1, $2, module, "EXPORT_SYMBOL_GPL", "" }'
	done
}

here=$(cd "$(dirname "$0")" && pwd)
kdir=$1
shift
lttng=${LTTNG_MODULES_DIR:-$(printf '%s\n' /usr/src/lttng-modules-* | sort -V | tail -n 1)}

[ -f "$kdir/include/generated/utsrelease.h" ] ||
	die "no kernel headers in $kdir (install linux-headers-$(uname -r), or set KDIR)"
[ -f "$lttng/src/Kbuild.common" ] ||
	die "no lttng-modules 2.13 or later in $lttng (install lttng-modules-dkms, or set LTTNG_MODULES_DIR)"
lttng=$(cd "$lttng" && pwd)
release=$(cut -d '"' -f 2 "$kdir/include/generated/utsrelease.h")

if [ -f "$lttng/src/Module.symvers" ]; then
	cat "$lttng/src/Module.symvers"
else
	installed_symbols
fi >"$here/lttng.symvers"
# BTF is of no use here, and would need pahole.
exec make -C "$kdir" M="$here" LTTNG_MODULES_DIR="$lttng" CONFIG_DEBUG_INFO_BTF_MODULES= \
	KBUILD_EXTRA_SYMBOLS="$here/lttng.symvers" "$@" modules
