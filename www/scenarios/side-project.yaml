version: 1
title: A side project
notes: >-
  Two hundred visits a day on Cloud Run, and six seconds to wake. Few requests are cold, but each is the first of a
  visit, so look at the cold visits. Cloud Run bills a resident while it idles, but not an instance that a “Keep-alive
  cron” keeps up. All inputs are assumed.
duration: 14d
target: {p99: 1s}
traffic:
  - {name: users, shape: visits, rate: 200/d, pages: 3, parallel: 4}
app: {duration: {p50: 60ms, p99: 400ms}, startup: 6s}
platform: {kind: cloud-run}
options:
  - {name: Do nothing}
  - {name: Resident, set: {warm.resident: 1}}
  - {name: Keep-alive cron, set: {warm.cron.every: 4m}}
