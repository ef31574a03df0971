# SPDX-License-Identifier: GPL-2.0-or-later
# The Jenkinsfile's job for Jenkins Job Builder: one freestyle job per board.
# Set the repository and your agents' labels here. docs/jenkins-lava.md has the rest.
- project:
    name: lttng-bench
    repository: https://git.example.com/lttng-bench.git
    branch: main
    board:
      - amd64
      - arm64
    jobs:
      - lttng-bench-{board}

- job-template:
    name: lttng-bench-{board}
    description: What LTTng tracing costs on {board}.
    node: '{board}'
    concurrent: false

    properties:
      - copyartifact:
          projects: lttng-bench-{board}

    parameters:
      - bool:
          name: ACCEPT_CHANGES
          default: false
          description: Skip the gate, so that this build becomes the baseline.

    triggers:
      - timed: H H * * *

    wrappers:
      - timeout:
          timeout: 120
          fail: true

    scm:
      - git:
          url: '{repository}'
          branches:
            - '{branch}'
          skip-tag: true
          # Plot and JUnit would take an earlier build's files for this one's.
          wipe-workspace: true

    builders:
      - copyartifact:
          project: lttng-bench-{board}
          which-build: last-successful
          stable: true
          filter: results/{board}/benchmarks.json
          target: baseline
          flatten: true
          optional: true
      - shell: jenkins/benchmark.sh "results/{board}" baseline/benchmarks.json

    publishers:
      - archive:
          artifacts: results/{board}/**
          allow-empty: true
      - junit:
          results: results/{board}/junit.xml
          allow-empty-results: true
      - plot:
          - title: Cost per event, tracing enabled, 1 CPU
            <<: &plot {group: '{board}', style: line, num-builds: '200', keep-records: true}
            yaxis: ns/event
            csv-file-name: plot-{board}-enabled.csv
            series:
              - label: basic
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.basic.tracing_enabled.ns_per_event.properties
              - label: sha2
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.sha2.tracing_enabled.ns_per_event.properties
              - label: gen-tp
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.gen-tp.tracing_enabled.ns_per_event.properties
          - title: Cost per event, tracing disabled, 1 CPU
            <<: *plot
            yaxis: ns/event
            csv-file-name: plot-{board}-disabled.csv
            series:
              - label: basic
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.basic.tracing_disabled.ns_per_event.properties
              - label: sha2
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.sha2.tracing_disabled.ns_per_event.properties
              - label: gen-tp
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.gen-tp.tracing_disabled.ns_per_event.properties
          - title: Start-up overhead, tracing enabled, 1 CPU
            <<: *plot
            yaxis: s
            csv-file-name: plot-{board}-start.csv
            series:
              - label: basic
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.basic.tracing_enabled.start_overhead_s.properties
              - label: sha2
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.sha2.tracing_enabled.start_overhead_s.properties
              - label: gen-tp
                format: properties
                file: results/{board}/jenkins_plot_data/1_cpus.gen-tp.tracing_enabled.start_overhead_s.properties
          # Boards differ in their CPU counts, so these series are picked from the CSV by pattern.
          - title: Cost per event by CPU count
            <<: *plot
            yaxis: ns/event
            csv-file-name: plot-{board}-scaling.csv
            series:
              - format: csv
                file: results/{board}/report.csv
                inclusion-flag: include-by-string
                exclude: '[0-9]+_cpus[.](basic|kernel)[.]tracing_enabled[.]ns_per_event'
