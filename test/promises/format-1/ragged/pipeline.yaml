# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../rows.jsonl]
split:
  train: 0.6
  test: 0.4
output: .
name: rows
columns: [id, words, tags, grid, lists, time]
dtype:
  id: int64
  words: string
  tags: int64
  grid: float32
  lists: int64
  time: float64
axes:
  id: []
  words: [ragged]
  tags: [ragged]
  grid: [ragged, ragged]
  lists: [ragged, jagged]
  time: []
group:
  - [words, tags]
bad-rows: error
nulls: fill
valid: [tags, time]
strategy: ragged
length:
  words: max
  tags: max
  grid: maxxmax
  lists: maxxmax
overflow: error
multiple-of: 1
pad-side: right
pad-value:
  words: ""
  tags: 0
  grid: 0
  lists: 0
  time: 0
seed: 0
shard-size: 128MB
compression: none
