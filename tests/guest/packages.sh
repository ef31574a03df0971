#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Gets Debian packages of any architecture from this machine's APT sources, and installs nothing.
#   packages.sh FOLDER ARCHITECTURE depends PACKAGE   prints what a metapackage stands for
#   packages.sh FOLDER ARCHITECTURE get PACKAGE...    puts them in FOLDER/debs
#   packages.sh FOLDER ARCHITECTURE closure PACKAGE...  likewise, with all that they depend on
set -euo pipefail

mkdir -p "$1"/{lists/partial,debs/partial}
folder=$(realpath "$1") architecture=$2 action=$3
shift 3
options=(-qq -o Dir::State="$folder" -o Dir::State::status=/dev/null -o Dir::Cache="$folder"
	-o Dir::Cache::archives="$folder/debs" -o Dir::Cache::pkgcache=pkgcache.bin
	-o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
	-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::GzipIndexes=false
	-o Debug::NoLocking=true)

# Debian's servers drop superseded packages, so lists do not keep.
if [[ -z $(find "$folder" -maxdepth 1 -name updated -mmin -600) ]]; then
	apt-get "${options[@]}" update >&2
	touch "$folder/updated"
fi
case $action in
depends) apt-cache "${options[@]}" depends "$1" | awk '$1 == "Depends:" { print $2; exit }' ;;
get) cd "$folder/debs" && apt-get "${options[@]}" download "$@" ;;
closure) apt-get "${options[@]}" install -y --download-only --no-install-recommends "$@" ;;
esac
