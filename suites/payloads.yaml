# SPDX-License-Identifier: GPL-2.0-or-later
description: how the cost grows with the payload, from 0 to 4 KiB
benchmarks: [payload-0, payload-16, payload-64, payload-256, payload-1024, payload-4096]
