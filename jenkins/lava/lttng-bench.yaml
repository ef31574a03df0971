# SPDX-License-Identifier: GPL-2.0-or-later
metadata:
  format: Lava-Test Test Definition 1.0
  name: lttng-bench
  description: Measure what LTTng tracing costs. Each result key is one test case.
  os:
    - debian
  scope:
    - performance
  environment:
    - lava-test-shell

params:
  # More options for "lttng-bench run", such as "--hotplug --cpus all".
  OPTIONS: ''

install:
  deps:
    - make

run:
  steps:
    - make deps
    - make -j"$(nproc)"
    - lava-test-case doctor --shell build/bin/lttng-bench doctor
    # As a test case, so that a run that dies before it reports still leaves a failure.
    - lava-test-case run --shell build/bin/lttng-bench run -o results --lava-output $OPTIONS
