#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# sysroot.sh FOLDER ARCHITECTURE PACKAGE...: unpacks those packages, and all that they depend on, in
# FOLDER/sysroot: to build against, and to be a guest's root.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
mkdir -p "$1"
cd "$1"
architecture=$2
shift 2

rm -rf sysroot sysroot-apt/debs
"$here/packages.sh" sysroot-apt "$architecture" closure "$@"
mkdir sysroot
# Some -dev packages depend on interpreters for their own tools, which are of no use here.
find sysroot-apt/debs -name '*.deb' -not -name '*python*' -not -name '*perl*' -print0 |
	xargs -0 -P "$(nproc)" -I{} dpkg-deb -x {} sysroot
rm -r sysroot-apt/debs
# The linker would follow an absolute link out of the sysroot.
find sysroot -type l -lname '/*' -name '*.so*' -printf '%p %l\n' | while read -r link target; do
	ln -sfr "sysroot$target" "$link"
done
echo 'root:x:0:0::/tmp:/bin/sh' >sysroot/etc/passwd
echo 'root:x:0:' >sysroot/etc/group
