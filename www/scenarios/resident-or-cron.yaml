version: 1
title: Resident or cron?
notes: >-
  A quiet site whose visitors come in bursts, and an app that takes 4 s to boot. With nothing kept warm, each burst
  waits for that boot. A resident hides it, but App Engine keeps a resident as a spare and starts other instances
  beside it. A “Keep-alive cron” keeps one ordinary instance alive, which the free quota almost covers.
duration: 1d
target: {p99: 1s}
traffic:
  - {name: users, shape: bursts, rate: 6/d, size: 2500, length: 6m}
app:
  duration: {p50: 120ms, p99: 400ms}
  startup: 4s
  cpu_share: 0.4
platform: {kind: app-engine, instance_class: F1}
options:
  - {name: Do nothing}
  - {name: Resident, set: {warm.resident: 1}}
  - {name: Keep-alive cron, set: {warm.cron.every: 4m}}
  - {name: Min instance, set: {platform.min_instances: 1}}
