"""read.py FOLDER: examples a second through loader.py, and through a pipeline written by hand.

That one batches and then parses, and gives the same tensors, which is checked first. The folder
holds tokens.jsonl under any strategy. Prints the two medians.
"""

import json
import runpy
import statistics
import sys
import time
from pathlib import Path

import tensorflow as tf

BATCH, ROUNDS = 64, 9
Fixed, Ragged = tf.io.FixedLenFeature, tf.io.RaggedFeature


def parse_padded(records, width):
    shapes = {"input_ids": [width], "input_ids_length": [], "label": []}
    batch = tf.io.parse_example(
        records, {key: Fixed(shape, tf.int64) for key, shape in shapes.items()}
    )
    return {**batch, "input_ids_mask": tf.sequence_mask(batch["input_ids_length"], width)}


def parse_packs(records, width, slots):
    shapes = {f"input_ids{end}": [width] for end in ("", "_segment_ids", "_positions")}
    shapes |= {"label": [slots], "input_ids_length": [], "label_length": []}
    batch = tf.io.parse_example(
        records, {key: Fixed(shape, tf.int64) for key, shape in shapes.items()}
    )
    for key in ("input_ids_segment_ids", "input_ids_positions"):
        batch[key] = tf.cast(batch[key], tf.int32)
    batch["input_ids_mask"] = tf.sequence_mask(batch["input_ids_length"], width)
    return {**batch, "label_mask": tf.sequence_mask(batch["label_length"], slots)}


def parse_ragged(records, *_):
    ids = Ragged(tf.int64, row_splits_dtype=tf.int64)
    return tf.io.parse_example(records, {"input_ids": ids, "label": Fixed([], tf.int64)})


def by_hand(folder, manifest, only=None):
    plan = manifest["plan"]
    parse = {"pack": parse_packs, "ragged": parse_ragged}.get(plan["strategy"], parse_padded)

    def bucket(index):
        names = [str(folder / s["name"]) for s in manifest["shards"] if s["bucket"] == index]
        widths = plan["buckets"][index]["widths"]
        batches = tf.data.TFRecordDataset(names).batch(BATCH)
        return batches.map(lambda records: parse(records, *widths), tf.data.AUTOTUNE)

    if only is not None or len(plan["buckets"]) == 1:
        return bucket(only or 0).prefetch(tf.data.AUTOTUNE)
    weights = [own["records"] / plan["records"] for own in plan["buckets"]]
    buckets = [bucket(index) for index in range(len(weights))]
    return tf.data.Dataset.sample_from_datasets(buckets, weights, 0).prefetch(tf.data.AUTOTUNE)


def epoch_seconds(dataset, records):
    """The epoch runs inside TensorFlow, as under Keras, so that no Python loop hides a gap."""
    start = time.perf_counter()
    count = dataset.reduce(0, lambda count, batch: count + tf.shape(batch["label"])[0])
    seconds = time.perf_counter() - start
    assert count == records
    return seconds


def main(folder):
    folder = Path(folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    load = runpy.run_path(str(folder / "loader.py"))["load"]
    ours, theirs = (
        next(iter(load(batch_size=BATCH, bucket=0))),
        next(iter(by_hand(folder, manifest, 0))),
    )
    assert ours.keys() == theirs.keys(), (ours.keys(), theirs.keys())
    for key in ours:
        assert tf.reduce_all(ours[key] == theirs[key]), key
    records = manifest["plan"]["records"]
    datasets = [load(batch_size=BATCH), by_hand(folder, manifest)]
    rounds = [[epoch_seconds(dataset, records) for dataset in datasets] for _ in range(ROUNDS)]
    print(*(records / statistics.median(seconds) for seconds in zip(*rounds, strict=True)))


if __name__ == "__main__":
    main(sys.argv[1])
