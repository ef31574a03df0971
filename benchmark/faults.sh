#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# usage: [RUNS=200] faults.sh RUNNER
exec "$(dirname "$0")/../tests/faults/faults.sh" "$1" "${RUNS:-200}" 2
