version: 1
title: A nightly batch
notes: >-
  Each night a cron job adds 3,000 tasks to a queue. Sent all at once they start many instances, and each is billed
  for 15 idle minutes afterwards. Spreading the tasks does the same work on fewer. “One idle instance” is cheaper
  still: as many start, but App Engine then bills only one of the idle ones. The charts open on the first night. All
  inputs are assumed.
duration: 2d
free_tier: false
traffic:
  - name: tasks
    shape: fan-out
    every: 1d
    schedule: 0 3 * * *
    tasks: 3000
    deadline: 2h
    queue: {rate: 100/s, bucket_size: 100}
app: {duration: {p50: 800ms, p99: 3s}, startup: 3s, cpu_share: 0.2}
platform: {kind: app-engine, instance_class: F2}
options:
  - {name: All at once}
  - {name: Spread over 15 minutes, set: {traffic.tasks.spread: 15m}}
  - {name: One idle instance, set: {platform.max_idle_instances: 1}}
