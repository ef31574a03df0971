# SPDX-License-Identifier: GPL-2.0-or-later
description: what each common context field adds to an event
benchmarks: [basic]
configurations:
  - {name: no-context} # The others are compared with the first.
  - {name: vpid, contexts: [vpid]}
  - {name: vtid, contexts: [vtid]}
  - {name: pthread_id, contexts: [pthread_id]}
  - {name: procname, contexts: [procname]}
  - {name: ip, contexts: [ip]}
  - {name: vuid, contexts: [vuid]}
  - {name: pid_ns, contexts: [pid_ns]}
  - {name: vpid+vtid+procname, contexts: [vpid, vtid, procname]}
