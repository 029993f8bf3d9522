# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../data/users.jsonl]
split:
  train: 0.6
  test: 0.4
output: "."
name: users
columns: [id, x]
dtype:
  id: int64
  x: float32
axes:
  id: []
  x: [ragged]
group: []
bad-rows: error
nulls: error
strategy: pad
length:
  x: 3
overflow: error
multiple-of: 1
pad-side: right
pad-value:
  x: 0
keep-together: id
seed: 0
shard-size: 128MB
compression: none
transform:
  x:
    - kind: normalize
      mean: [11.533333333333333]
      deviation: [6.474222390029212]
