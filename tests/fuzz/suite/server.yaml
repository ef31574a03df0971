# SPDX-License-Identifier: GPL-2.0-or-later
seed: 7
events:
  shop:order:
    setup: |
      static struct order order = { .id = 7 };
      order.items = 2;
    arguments: '&order, "card"'
server:
  command: [redis-server, --port, 6399]
  folder: /tmp
  ready: {port: 6399}
  client: load -c {connections} -r {rate-per-connection} -n {requests}
  sweep: {connections: [1, 16], rate: 1000, duration: [0.5, 2s]}
  metrics:
    - {name: throughput, pattern: '([0-9.]+) requests per second', unit: req/s, better: higher}
