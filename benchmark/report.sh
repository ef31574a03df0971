#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Time and memory of `report` and `compare`, from 1 to 1,000 results and from 64 to 512 CPU counts.
# Usage: report.sh RUNNER
set -euo pipefail

bench=$(realpath "$1")
# shellcheck source=tests/integration/results.bash
source "$(dirname "$0")/../tests/integration/results.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed ARGUMENT...: prints one cell.
timed() {
	local start=$EPOCHREALTIME
	/usr/bin/time -f %M -o "$work/peak" "$bench" "$@" >"$work/out"
	printf '%8s s %4d MiB' "$(jq -n "($EPOCHREALTIME - $start) * 1000 | round / 1000")" \
		$(($(<"$work/peak") / 1024))
}

results=()
for ((i = 0; i < 1000; i++)); do
	results+=("$work/$i.json")
	cp "$SAVED" "$work/$i.json"
done
edited "$work/64-cpus.json" 'on_cpus(64)'
edited "$work/512-cpus.json" 'on_cpus(512)'

echo "Target: 1,000 results in under 2 s and 256 MiB; time and memory grow no faster than the input."
printf '%-12s' ''
printf '%19s' '1 result' '100 results' '1,000 results' '64 CPU counts' '512 CPU counts'
for format in text markdown html csv junit properties lava; do
	printf '\n%-12s' "$format"
	for count in 1 100 1000; do
		timed report --format "$format" "${results[@]:0:count}"
	done
	for count in 64 512; do
		timed report --format "$format" "$work/$count-cpus.json"
	done
done
printf '\n%-12s' compare
for count in 1 100 1000; do
	timed compare "${results[@]:0:count}" "$SAVED"
done
for count in 64 512; do
	timed compare "$work/$count-cpus.json" "$work/$count-cpus.json"
done
echo
