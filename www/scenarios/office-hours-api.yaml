version: 1
title: An office-hours API
notes: >-
  An internal Java API on Lambda, used on weekdays and hardly at night. Provisioned concurrency, Lambda's name for
  residents, costs half as much if it is on only while people work. “Pings by day” keep two instances warm in the same
  hours, and Lambda bills only the pings themselves. All inputs are assumed.
duration: 28d
target: {p95: 1s}
traffic:
  - name: staff
    shape: visits
    rate: 100/d
    swing: 1
    weekend: 0.02
    peak_at: 13h
    pages: 4
    parallel: 2
app: {duration: {p50: 90ms, p99: 500ms}, startup: {p50: 3s, p99: 5s}}
platform: {kind: lambda, memory: 1GiB}
options:
  - {name: Do nothing}
  - {name: Provisioned, set: {warm.resident: 2}}
  - name: Provisioned by day
    set: {warm.resident: 2, platform.provisioned_from: 0 5 * * 1-5, platform.provisioned_until: 0 21 * * 1-5}
  - {name: Pings by day, set: {warm.cron: {schedule: "*/4 5-20 * * 1-5", width: 2, duration: 75ms}}}
