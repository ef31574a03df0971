#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck disable=SC2016,SC2154,SC2030,SC2031 # Filters are jq's; bats sets $stderr; tests are subshells.
# What Jenkins, LAVA and other programs get from a real run.

load helpers
load results

with_lava() {
	PATH=$BUILD/lava/bin:$PATH LAVA_RESULT_DIR=$PWD/lava "$@"
}

validate() {
	/usr/bin/python3 -m jsonschema -i "$1" "$ROOT/docs/results.schema.json"
}

@test "under a decimal-comma locale, plots and LAVA get the JSON's numbers in ASCII with a point" {
	localedef -i de_DE -f UTF-8 "$SANDBOX/de_DE.UTF-8"
	german=(env "LOCPATH=$SANDBOX" LC_ALL=de_DE.UTF-8)
	[[ $("${german[@]}" printf %.1f 1) == 1,0 ]]
	with_lava "${german[@]}" "$BENCH" run "${QUICK[@]}" --lava-output >out
	jq -r '. as $r | .average["1_cpus"] | keys[] | "1_cpus.\(.) \($r.metrics[split(".")[2]].unit)"' benchmarks.json >keys
	while read -r key unit; do
		[[ $(<"jenkins_plot_data/$key.properties") =~ ^YVALUE=(-?[0-9]+(\.[0-9]+)?)$ ]]
		holds "${BASH_REMATCH[1]} == $(value "$key")"
		grep -xF "<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=$(uname -m).$key RESULT=pass UNITS=$unit MEASUREMENT=${BASH_REMATCH[1]}>" out
	done <keys
	grep -F "$ENABLED" keys
	[[ $(grep -c LAVA_SIGNAL out) == $(wc -l <keys) && $(find jenkins_plot_data -type f | wc -l) == $(wc -l <keys) ]]
}

@test "LAVA gets fail and skip without a measurement, whatever the environment holds" {
	edited r.json '.average = {} | .invalid["1_cpus"]["basic.tracing_enabled.ns_per_event"] = "lost" | .complete = false'
	MEASUREMENT=1 UNITS=s with_lava "$BENCH" report r.json --lava-output | grep LAVA_SIGNAL >signals
	diff signals - <<-EOF
		<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=x86_64.$ENABLED RESULT=fail>
		<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=x86_64.kernel RESULT=skip>
		<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=x86_64.complete RESULT=fail>
	EOF
	"$BENCH" report r.json --format lava | with_lava sh | diff signals -
}

@test "a failed benchmark reaches LAVA as fail, and leaves the earlier result" {
	cp "$SAVED" benchmarks.json
	echo '{benchmarks: [basic], configurations: [{name: broken, env: {LD_TRACE_LOADED_OBJECTS: "1"}}]}' >suite.yaml
	run -1 with_lava "$BENCH" run suite.yaml --cpus 1 --time 0.15 --lava-output
	[[ $output == *"broken.ns_per_event RESULT=fail>"* && $output != *MEASUREMENT* ]]
	cmp "$SAVED" benchmarks.json
}

@test "a missing lava-test-case or a bad folder is found before measuring or writing" {
	run -2 --separate-stderr "$BENCH" run "${QUICK[@]}" --lava-output
	[[ $stderr == *"cannot find lava-test-case"* && $stderr != *measuring* ]]
	run -2 "$BENCH" report "$SAVED" --lava-output -o report.md
	run -2 with_lava "$BENCH" report "$SAVED" "$SAVED" --as boards --lava-output -o report.md
	[[ ! -e report.md ]]
	touch file
	run ! --separate-stderr "$BENCH" run "${QUICK[@]}" -o file/out
	[[ $stderr == *"file/out"*"Not a directory"* && $stderr != *measuring* ]]
}

@test "a run that fails before measuring leaves no new folder" {
	run -2 "$BENCH" run "${QUICK[@]}" -o new/out --format pdf
	echo 'configurations: [{name: a, filter: "z >"}]' >suite.yaml
	run -2 "$BENCH" run suite.yaml "${QUICK[@]}" -o new/out
	[[ ! -e new ]]
}

@test "a lava-test-case that fails is an error, and the files are saved" {
	mkdir bin
	ln -s /bin/false bin/lava-test-case
	PATH=$PWD/bin:$PATH run -1 "$BENCH" run "${QUICK[@]}" --lava-output
	[[ $output == *"to LAVA: "*"/lava-test-case exited with status 1"* ]]
	measured_tracing benchmarks.json
}

@test "with standard output closed the files are saved, and match the schema and what report writes" {
	run -1 bash -c '"$@" >&-' - "$BENCH" run "${QUICK[@]}" --latency --format csv
	validate benchmarks.json
	"$BENCH" report benchmarks.json -f csv | cmp - report.csv
	"$BENCH" report benchmarks.json -f properties -o again
	diff -r jenkins_plot_data again/jenkins_plot_data
}

@test "the schema accepts the saved result and refuses a damaged one" {
	validate "$SAVED"
	for damage in '.average["1_cpus"]["a.b.c"] = "1"' '.interval["1_cpus"]["a.b.c"] = [1]' '.average.cpus = {}' 'del(.data)'; do
		edited bad.json "$damage"
		run -1 validate bad.json
	done
}

@test "a folder that may not be written is refused with that cause" {
	mkdir -p locked/jenkins_plot_data
	cp "$SAVED" saved.json
	chmod 555 locked locked/jenkins_plot_data
	run -1 unprivileged "$BENCH" run "${QUICK[@]}" -o locked
	[[ $output == *"cannot write locked/jenkins_plot_data/*.properties: Permission denied" ]]
	run -1 unprivileged "$BENCH" report saved.json -o locked/report.html
	[[ $output == *"cannot write locked/report.html: Permission denied" ]]
	chmod -R u+w locked
}
