# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources:
  [
    ../data/nested/dev/a/test.jsonl,
    ../data/nested/dev/a/train.jsonl,
    ../data/nested/other/val.jsonl
  ]
output: "."
name: nested
columns: [x]
dtype:
  x: string
axes:
  x: []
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
