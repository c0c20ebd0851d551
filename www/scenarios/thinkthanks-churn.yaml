version: 1
title: "ThinkThanks: instances that churn"
notes: >-
  The same site as in “rare bursts”, but its instances are replaced every few minutes and boot slowly. A cron cannot
  stop that, so users meet the boots. Only a “Resident” covers each gap. The post gives no figures, so all inputs are
  assumed.
source: “App Engine Resident instances and the startup time problem”, medium.com/google-cloud
duration: 7d
target: {p99: 1s}
traffic:
  - {name: trickle, shape: poisson, rate: 8/h}
  - {name: bursts, shape: bursts, rate: 2/d, size: 300, length: 30m}
app: {duration: {p50: 100ms, p99: 400ms}, startup: 9s}
platform: {kind: app-engine, max_life: {between: [5m, 15m]}}
options:
  - {name: Do nothing}
  - {name: Resident, set: {warm.resident: 1}}
  - {name: Keep-alive cron, set: {warm.cron.every: 4m}}
published:
  - {measure: p99, option: Resident, figure: better}
  - {measure: p99, option: Keep-alive cron, figure: worse}
