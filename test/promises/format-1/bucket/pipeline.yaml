# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../rows.jsonl]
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
strategy: bucket
length:
  words: 4
  tags: 4
  grid: maxx3
  lists: 2x3
overflow: error
bucket-by: grid@0
widths: [1, 3]
other-widths:
  words: [4, 2]
  grid@1: [3, 2]
  lists@0: [2, 2]
  lists@1: [1, 3]
multiple-of: 1
pad-side: left
pad-value:
  words: ""
  tags: 0
  grid: 0
  lists: 0
  time: 0
seed: 0
shard-size: 128MB
compression: gzip
