version: 1
title: "ThinkThanks: rare bursts"
notes: >-
  No users for hours, then many, and latency jumps whenever an instance boots. A resident and a “Keep-alive cron” both
  remove the jump. But even light traffic starts a second instance beside the resident, and only one is free. In
  “instances that churn” the resident wins. The post gives no figures, so all inputs are assumed.
source: “App Engine Resident instances and the startup time problem”, medium.com/google-cloud
duration: 7d
target: {p99: 1s}
traffic:
  - {name: trickle, shape: poisson, rate: 8/h}
  - {name: bursts, shape: bursts, rate: 2/d, size: 300, length: 30m}
app: {duration: {p50: 100ms, p99: 400ms}, startup: 6s}
platform: {kind: app-engine}
options:
  - {name: Do nothing}
  - {name: Resident, set: {warm.resident: 1}}
  - {name: Keep-alive cron, set: {warm.cron.every: 4m}}
published:
  - {measure: mean-alive, option: Resident, figure: two}
  - {measure: mean-alive, option: Keep-alive cron, figure: one}
  - {measure: p99, option: Resident, figure: no jump}
  - {measure: p99, option: Keep-alive cron, figure: about the same}
