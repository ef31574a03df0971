# SPDX-License-Identifier: GPL-2.0-or-later
description: buffer sizes, per-process buffers, and a consumer writing the trace
benchmarks: [basic]
# Small buffers are measured in snapshot mode only: a consumer could not keep up with them.
configurations:
  - {name: snapshot-4x512k} # LTTng's default. The others are compared with the first.
  - {name: snapshot-4x4k, subbuf-size: 4k, subbuf-count: 4}
  - {name: snapshot-4x64k, subbuf-size: 64k, subbuf-count: 4}
  - {name: snapshot-4x2M, subbuf-size: 2M, subbuf-count: 4}
  - {name: per-pid-4x512k, buffers: per-pid, subbuf-size: 512k, subbuf-count: 4}
  - {name: discard-8x512k, mode: discard, subbuf-size: 512k, subbuf-count: 8}
  - {name: overwrite-8x512k, mode: overwrite, subbuf-size: 512k, subbuf-count: 8}
  - {name: blocking-8x512k, mode: discard, subbuf-size: 512k, subbuf-count: 8, blocking-timeout: inf}
