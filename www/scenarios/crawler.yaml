version: 1
title: "Crawler: more servers, less work"
notes: >-
  Servers claim pages to crawl from one MySQL table. Past four servers they mostly get in each other's way, so eleven
  do less than five, with or without batches. “A broker” hands out the pages instead, and alone ends within the 30
  days. The database is fitted to the figure for five servers, so only that for eleven tests it. All else is assumed.
source: A blog post about scaling a web crawler on MySQL
duration: 14d
free_tier: false
traffic:
  - {name: pages, shape: backlog, items: 12500000, workers: every slot, batch: 250, rows: 1, deadline: 30d}
app: {duration: {between: [500ms, 1.5s]}, cpu_share: 0.02}
platform: {kind: server, size: e2-medium, count: 5, concurrency: 15, timeout: 1d}
database: {peak_clients: 60, contention: 0.005, row_time: 11s, call_time: 50ms}
options:
  - {name: Five servers}
  - {name: Four servers, set: {platform.count: 4}}
  - {name: Eleven servers, set: {platform.count: 11}}
  - {name: Batches of ten, set: {platform.count: 11, database.batch: 10}}
  - {name: A broker, set: {platform.count: 11, database.queue: broker, database.broker_capacity: 10/s}}
published:
  - {measure: items-a-day, figure: "200,000"}
  - {measure: items-a-day, option: Eleven servers, figure: "120,000 to 144,000"}
  - {measure: items-a-day, option: Batches of ten, figure: the same}
