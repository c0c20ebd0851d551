version: 1
title: One hot counter
notes: >-
  Every request adds one to the same counter, which takes only five writes a second. With 16 arriving, requests queue,
  fail, and start instances that help nobody. Splitting it into shards multiplies what it can take, but a total must
  then read every shard. “Eight shards” are enough, and forty only cost more. The five writes a second are assumed:
  Google has quoted both 1 and 100.
source: Notes from Google I/O 2008, offermann.us
duration: 2h
target: {p99: 2s}
traffic:
  - {name: users, shape: poisson, rate: 16/s, hot_writes: 1, hot_reads: 0.2}
app: {duration: 20ms}
platform: {kind: app-engine, min_instances: 1}
datastore: {rules: "2011"}
options:
  - {name: One counter}
  - {name: Two shards, set: {datastore.shards: 2}}
  - {name: Eight shards, set: {datastore.shards: 8}}
  - {name: Forty shards, set: {datastore.shards: 40}}
published:
  - {measure: hot-writes-a-second, figure: 1 to 100}
  - {measure: hot-writes-a-second, option: Two shards, figure: twice as many}
