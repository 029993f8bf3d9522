# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../data/labels.jsonl]
output: "."
name: labels
columns: ["y"]
dtype:
  "y": int64
axes:
  "y": [ragged]
group: []
bad-rows: error
nulls: error
strategy: pad
length:
  "y": 3
overflow: error
multiple-of: 1
pad-side: right
pad-value:
  "y": 0
seed: 0
shard-size: 128MB
compression: none
