version: 1
title: "Syyncc: from $0.51 a day to $49.92"
notes: >-
  App Engine's 2011 price change made one small app a hundred times dearer. Every two minutes a cron job pages through
  its data by offset, which is most of the bill, and starts 50 tasks at once, which keep ten instances alive. A cursor
  mends the first, and spreading the tasks or capping idle instances the second. “All remedies” does it all. The
  data's size and the writes are fitted; user traffic and task times are assumed.
source: Emlyn O'Regan, “The Amazing Story Of AppEngine And The Two Orders Of Magnitude”, 2011
duration: 1d
target: {p95: 30s}
traffic:
  - {name: users, shape: poisson, rate: 0.5/s, duration: 100ms}
  - {name: scan, shape: even, rate: 1/2m, background: true, duration: 1s, scan: 1260, page_size: 10, paging: offset}
  - {name: tasks, shape: fan-out, every: 2m, tasks: 50, puts: 1}
app: {duration: {p50: 1.2s, p99: 3s}, startup: 2s}
platform: {kind: app-engine-2011}
datastore: {stored: 450MiB}
network: {response: 3KiB, upload: 15KiB}
options:
  - {name: As reported}
  - {name: One idle instance, set: {platform.max_idle_instances: 1}}
  - {name: Spread the tasks, set: {traffic.tasks.spread: 2m}}
  - {name: Cursor, set: {traffic.scan.paging: cursor}}
  - name: All remedies
    set: {platform.max_idle_instances: 1, platform.min_pending_latency: 15s, traffic.tasks.spread: 2m, traffic.scan.paging: cursor}
published:
  - {measure: dollars-a-day, figure: $49.92}
  - {measure: instance-hours-a-day, figure: "231"}
  - {measure: mean-active, figure: under 1}
  - {measure: usage-a-day, line: datastore-2011-reads, figure: "59,060,000"}
