# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../rows.jsonl]
output: .
name: rows
columns: [id, words, tags, time]
dtype:
  id: int64
  words: string
  tags: int64
  time: float64
axes:
  id: []
  words: [ragged]
  tags: [ragged]
  time: []
group:
  - [words, tags]
bad-rows: error
nulls: fill
valid: [tags, time]
strategy: pack
length:
  words: 4
  tags: 4
overflow: error
segment-slots: 3
multiple-of: 1
pad-side: right
pad-value:
  id: 0
  words: ""
  tags: 0
  time: 0
seed: 0
shard-size: 128MB
compression: none
