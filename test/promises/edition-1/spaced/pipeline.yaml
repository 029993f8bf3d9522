# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../data/spaced.csv]
output: "."
name: spaced
columns: [column0, column1, column2, column3]
dtype:
  column0: string
  column1: int64
  column2: int64
  column3: int64
axes:
  column0: []
  column1: []
  column2: []
  column3: []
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
transform:
  column3:
    - kind: vocab
      first: 0
      unknown: error
      values: [" no", " yes"]
