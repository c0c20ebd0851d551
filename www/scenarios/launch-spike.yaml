version: 1
title: A launch spike
notes: >-
  A launch takes Lambda from nothing to 2,000 requests a second in two seconds. While instances boot, ever more
  requests find none free and start their own, until the account's quota rejects them. Provisioned concurrency is
  Lambda's name for residents. The peak keeps about 290 busy, so “320 provisioned” is enough and 150 is not. All
  inputs are assumed.
duration: 10m
target: {p99: 1s}
traffic:
  - {name: launch, shape: spike, at: 2m, peak: 2000/s, rise: 2s, hold: 20s, fall: 1m}
app: {duration: {p50: 120ms, p99: 500ms}, startup: 2s}
platform: {kind: lambda, memory: 1GiB}
options:
  - {name: Do nothing}
  - {name: 150 provisioned, set: {warm.resident: 150}}
  - {name: 320 provisioned, set: {warm.resident: 320}}
