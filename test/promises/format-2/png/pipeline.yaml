# yaml-language-server: $schema=pipeline.schema.json
# Repeat this job with `hemline run`. Paths are relative to this file.

sources: [../images/a.png, ../images/b.png]
found-in: [../images]
output: "."
name: images
edition: 2
bad-rows: error
columns: [image]
dtype:
  image: uint8
transform:
  image:
    - kind: image
seed: 0
axes:
  image: [ragged, ragged, 3]
nulls: error
strategy: bucket
length:
  image: maxx3
overflow: error
group: []
pad-side: right
pad-value:
  image: 0
multiple-of: 1
widths: [2, 4]
other-widths:
  image@1: [3, 2]
bucket-by: image@0,image@1
shard-size: 128MB
store: png
compression: none
