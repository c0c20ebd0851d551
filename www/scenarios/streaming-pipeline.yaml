version: 1
title: "Streaming: the bill beyond compute"
notes: >-
  The service itself is a tiny part of this bill; Bigtable and the pipeline are most of it. Only “As reported” keeps
  up with its events. With five hot keys only five workers do anything, so a sixth is no help, and a day-long window
  fills the workers' memory. Those cost less only because they fall behind. The rates are the post's, the event rate
  is fitted, and all else is assumed.
source: “The Cost of Serverless”, a blog post about a streaming service on Google Cloud
duration: 1d
target: {p99: 1s}
traffic:
  - {name: devices, shape: even, rate: 1/s, events: 66000}
  - {name: people, shape: daily, rate: 20/m, events: 8000, bigtable_reads: 100}
app: {duration: 200ms}
platform: {kind: cloud-run}
pipeline:
  event_size: 200B
  worker_rate: 12000/s
  max_workers: 12
  bigtable: {storage: ssd, stored: 4TiB, cpu_target: 0.5}
  redis: 20GiB
network: {log: 20KiB, transfer: 1MiB}
prices: {dataflow-streaming-cpu: 0.072, dataflow-memory: 0.004172, redis-basic-m3: 0.026}
options:
  - {name: As reported}
  - {name: Hot keys, set: {pipeline.hot_keys: 5, pipeline.max_workers: 5}}
  - {name: A sixth worker, set: {pipeline.hot_keys: 5, pipeline.max_workers: 6}}
  - {name: Day-long window, set: {pipeline.window: 1d}}
published:
  - {measure: bigtable-nodes, figure: 10 to 11}
  - {measure: dollars-a-day, line: bigtable-nodes, figure: about $159}
  - {measure: busy-workers, option: A sixth worker, figure: "5"}
