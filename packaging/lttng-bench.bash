# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Bash completion. Commands, options and names come from the program, so none is listed here.

# _lttng_bench_offer WORD [PREFIX]: offers the lines of standard input that start with WORD.
_lttng_bench_offer() {
	local line
	while IFS= read -r line; do
		if [[ $line == "$1"* ]]; then
			COMPREPLY+=("${2-}$line")
		fi
	done
}

# _lttng_bench_names PROGRAM HEADING: the names in one part of "run --list".
_lttng_bench_names() {
	"$1" run --list 2>/dev/null | sed -nE "/^$2/,/^\$/s/^  ([^ ]+).*/\1/p"
}

_lttng_bench() {
	local program=${1/#\~\//$HOME/} word=$2 previous=$3 command=run commands item
	COMPREPLY=()

	# Bash breaks "--only=basic" into three words.
	if [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	elif [[ $word == = ]]; then
		word=
	fi
	# What follows "--" is the user's own command.
	for item in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $item != -- ]] || return 0
	done
	commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)( .*)?$/\1/p')
	if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then
		command=${COMP_WORDS[1]}
	fi

	item=${word##*,}
	if [[ $word == -* ]]; then
		_lttng_bench_offer "$word" < <(
			"$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p'
			((COMP_CWORD > 1)) || echo --version
		)
	elif [[ $previous == --only ]]; then
		_lttng_bench_offer "$item" "${word%"$item"}" < <(_lttng_bench_names "$program" Benchmarks)
	elif [[ $previous == --format || $previous == -f ]]; then
		_lttng_bench_offer "$item" "${word%"$item"}" < <(
			"$program" report --help 2>/dev/null | sed -n 's/.*--format=FORMAT//p' | tr -s ', ' '\n' | grep .
		)
	elif [[ $previous == explain ]]; then
		_lttng_bench_offer "$word" < <(_lttng_bench_names "$program" Benchmarks)
	elif [[ $previous == run ]]; then
		_lttng_bench_offer "$word" < <(_lttng_bench_names "$program" Ready)
		compopt -o filenames 2>/dev/null
		_lttng_bench_offer "$word" < <(compgen -f -- "$word")
	elif ((COMP_CWORD == 1)); then
		_lttng_bench_offer "$word" <<<"$commands"
	fi
}

# With nothing to offer, bash falls back on file names.
complete -o default -F _lttng_bench lttng-bench
