#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck disable=SC2154 # bats sets stderr.

load helpers

@test "a bad suite exits 2 with its place, and writes nothing" {
	printf 'configurations:\n  - name: a\n    subbuf-sise: 4k\n' >bad.yaml
	run -2 --separate-stderr "$BENCH" run -o out bad.yaml
	[[ $stderr == *'bad.yaml:3:5: unknown key "subbuf-sise"; did you mean "subbuf-size"?' ]]
	[[ -z $output && ! -e out ]]
	nothing_left
}

@test "a suite that never ends is refused" {
	run -2 "$BENCH" run <(yes '# more')
	[[ $output == *'larger than the limit'* ]]
}

@test "a printed suite holds the flags, and loads back the same" {
	"$BENCH" run --print-suite buffers --only sha2 --cpus 1 --time 250ms >printed.yaml
	grep -Fx 'benchmarks: [sha2]' printed.yaml
	grep -Fx 'time: 0.25' printed.yaml
	"$BENCH" run --print-suite printed.yaml | diff printed.yaml -
}

@test "every example in the manual of suites loads" {
	awk '/^```/ { file = $0 == "```yaml" ? "example-" NR ".yaml" : ""; next }
		file { print >file }' "$ROOT/docs/suites.md"
	for example in example-*.yaml; do
		"$BENCH" run --print-suite "$example"
	done
}

@test "the ready filters accept every event or none, as their names say" {
	"$BENCH" run filters --cpus 1 --time 0.2
	for name in field-accepts four-tests-accept context-accepts glob-accepts; do
		holds "$(value "1_cpus.basic.$name.events_recorded_pct") == 100"
	done
	for name in field-rejects context-rejects glob-rejects; do
		holds "$(value "1_cpus.basic.$name.events_recorded_pct") == 0"
	done
}
