# SPDX-License-Identifier: GPL-2.0-or-later
description: every key of a run
benchmarks: [basic, sha2, 'payload-1*']
skip-unavailable: false
cpus: [1, 2]
hotplug: no
time: 1500ms
precision: 0.5
timeout: 20
seed: 7
latency: true
counters: [instructions, cycles]
x-small: &small {subbuf-size: 4k, subbuf-count: 2}
configurations:
  - name: small-discard
    <<: *small
    mode: discard
    buffers: per-pid
    blocking-timeout: 5ms
    contexts: &ids [vpid, vtid]
    filter: 'z > 0'
    env: {LD_LIBRARY_PATH: /opt/ust-new/lib, EMPTY: ''}
  - {name: ids, contexts: *ids}
