# SPDX-License-Identifier: GPL-2.0-or-later
description: what a filter costs when it accepts an event, and when it rejects one
benchmarks: [basic]
# Each filter accepts every event or none, whatever the value of the field z.
configurations:
  - {name: no-filter} # The others are compared with the first.
  - {name: field-accepts, filter: 'z != 4294967296'}
  - {name: field-rejects, filter: 'z == 4294967296'}
  - name: four-tests-accept
    filter: 'z < 4294967296 && z > -4294967296 && z != 4294967297 && z != 4294967298'
  - {name: context-accepts, filter: '$ctx.vtid != 0'}
  - {name: context-rejects, filter: '$ctx.vtid == 0'}
  - {name: glob-accepts, filter: '$ctx.procname != "no*such*name"'}
  - {name: glob-rejects, filter: '$ctx.procname == "no*such*name"'}
