# SPDX-License-Identifier: GPL-2.0-or-later
description: the latency of single events, up to the worst, with and without a consumer
benchmarks: [basic]
latency: true
configurations:
  - {name: snapshot-4x512k} # LTTng's default. The others are compared with the first.
  - {name: snapshot-4x4k, subbuf-size: 4k, subbuf-count: 4}
  - {name: discard-8x512k, mode: discard, subbuf-size: 512k, subbuf-count: 8}
