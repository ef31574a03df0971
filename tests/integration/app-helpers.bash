# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # The test files use these variables.

SAMPLE=$BUILD/tests/programs/app-sample

# The fewest runs that there can be: five passes of one round.
app() {
	"$BENCH" app --time 0.001 "$@"
}

# figure VARIANT.METRIC [BENCHMARK]: its estimate, at the run's only CPU count.
figure() {
	value "$(jq -r '.average | keys[0]' benchmarks.json).${2:-app}.$1"
}

is_running() {
	[[ -n $(started_processes "$1") ]]
}
