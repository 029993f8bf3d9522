# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../data/keys.json]
output: "."
name: keys
columns: [train, test]
dtype:
  train: int64
  test: int64
axes:
  train: []
  test: []
group: []
bad-rows: error
nulls: error
strategy: pad
overflow: error
multiple-of: 1
pad-side: right
seed: 0
shard-size: 128MB
compression: none
