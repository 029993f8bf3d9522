# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../data/parts/label=0/a.jsonl, ../data/parts/label=1/a.jsonl]
output: "."
name: parts
detected: [x, __index_level_0__]
dtype:
  x: int64
  __index_level_0__: int64
axes:
  x: []
  __index_level_0__: []
group: []
bad-rows: skip
nulls: error
strategy: pad
overflow: error
multiple-of: 1
pad-side: right
seed: 0
shard-size: 128MB
compression: none
