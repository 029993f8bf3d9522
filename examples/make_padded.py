"""Writes the example's sentences as older code does: ids padded to 128, and a mask.

python examples/make_padded.py scratch/old.tfrecord
"""

import json
import sys
from pathlib import Path

import tensorflow as tf

WIDTH = 128
ids_of: dict[str, int] = {}
Path(sys.argv[1]).parent.mkdir(parents=True, exist_ok=True)

with tf.io.TFRecordWriter(sys.argv[1]) as writer:
    for line in Path(__file__).with_name("sentences.jsonl").read_text().splitlines():
        words = json.loads(line)["words"]
        ids = [ids_of.setdefault(word, len(ids_of) + 1) for word in words]
        padding = [0] * (WIDTH - len(ids))
        example = tf.train.Example()
        features = example.features.feature
        features["input_ids"].int64_list.value.extend(ids + padding)
        features["input_mask"].int64_list.value.extend([1] * len(ids) + padding)
        writer.write(example.SerializeToString())
