version: 1
title: A leak that never recovers
notes: >-
  Each request leaks a little memory, so instances are killed and replaced. As traffic grows, more requests gather
  during a boot than the new instance has memory for. It dies too, and the clients' retries keep it so. More memory
  makes that rare, and “Fix the leak” ends it for less. The post gives no figures, so all inputs are assumed.
source: “The Cost of Serverless”, a blog post about a streaming service on Google Cloud
duration: 2h
free_tier: false
target: {p99: 2s, errors: 0.01}
traffic:
  - {name: users, shape: ramp, from: 1/s, to: 14/s, over: 1h, retries: 4}
app: {duration: {p50: 300ms, p99: 1s}, startup: 8s, cpu_share: 0.1, memory: 200MiB, leak: 4MiB}
platform: {kind: cloud-run, memory: 512MiB, max_instances: 8}
warm: {resident: 2}
options:
  - {name: As reported}
  - {name: No retries, set: {traffic.users.retries: 0}}
  - {name: More memory, set: {platform.memory: 2GiB}}
  - {name: Fix the leak, set: {app.leak: 0}}
published:
  - {measure: error-share, figure: never recovers}
