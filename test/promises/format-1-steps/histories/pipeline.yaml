# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../events.csv]
output: "."
name: events
edition: 2
bad-rows: error
columns: [user, item, time, price]
source-types:
  user: [string, 0]
  item: [string, 0]
  time: [int64, 0]
  price: [float64, 0]
dtype:
  user: string
  item: int64
  time: int64
  x: float32
  plan: int64
  scored: bool
  x_valid: bool
steps:
  - filter: time != 3
  - sequence:
      by: [user]
      order: [time]
  - join:
      source: ../users.csv
      by: [user]
      columns: [plan]
  - holdout:
      test: 1
      column: item
  - derive:
      gap: diff(time)
  - stack:
      into: x
      columns: [price, gap]
  - fill:
      column: x
      mean: [7, 0.7]
      learned: "from all training rows, holdout {test: 1}"
  - normalize:
      column: x
      mean: [6.45, 0.7]
      deviation: [4.839679741470504, 0.45825756949558405]
      learned: "from all training rows, holdout {test: 1}"
  - vocab:
      column: item
      first: 2
      unknown: 1
      values: [c, a, b, d]
      learned: "from all training rows, holdout {test: 1}"
  - vocab:
      column: plan
      first: 0
      unknown: error
      values: [free, paid]
      learned: "from all training rows, holdout {test: 1}"
seed: 0
axes:
  user: []
  item: [ragged]
  time: [ragged]
  x: [ragged, 2]
  plan: []
  scored: [ragged]
  x_valid: [ragged, 2]
nulls: error
strategy: bucket
length:
  item: max
  time: max
  x: max
  scored: max
  x_valid: max
overflow: error
group:
  - [item, time, x, scored, x_valid]
pad-side: right
pad-value:
  item: 0
  time: 0
  x: 0
  scored: false
  x_valid: false
multiple-of: 1
widths: [4, 5]
bucket-by: item
shard-size: 128MB
compression: none
