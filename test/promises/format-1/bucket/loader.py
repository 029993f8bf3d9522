"""Loads the TFRecord shards beside this file as a tf.data.Dataset. Needs only TensorFlow.

import loader
dataset = loader.load("train", batch_size=32, shuffle=True)
"""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import tensorflow as tf

COMPRESSION = "GZIP"
SAMPLE_WEIGHT = "sample_weight"
PAD_SIDE = "left"
WIDTHS: list[int] = [1, 3]
BUCKETS = 2
# By split: the name, bucket, records and bytes of each shard.
SHARDS: dict[str, list[tuple[str, int, int, int]]] = {
    "train": [
        ("rows-train.tfrecord-00000-of-00002", 0, 3, 401),
        ("rows-train.tfrecord-00001-of-00002", 1, 2, 352),
    ],
}
# What a record holds, with its shape in each bucket.
FEATURES: list[dict[str, Any]] = [
    {"name": "id", "key": "id", "dtype": "int64", "encoding": "int64", "shapes": [[], []]},
    {"name": "words", "key": "words", "dtype": "string", "encoding": "bytes", "shapes": [[4], [2]]},
    {"name": "words_length", "key": "words_length", "dtype": "int64", "encoding": "int64", "shapes": [[], []]},
    {"name": "tags", "key": "tags", "dtype": "int64", "encoding": "int64", "shapes": [[4], [2]]},
    {"name": "tags_valid", "key": "tags_valid", "dtype": "bool", "encoding": "int64", "shapes": [[4], [2]]},
    {"name": "tags_length", "key": "tags_length", "dtype": "int64", "encoding": "int64", "shapes": [[], []]},
    {"name": "grid", "key": "grid/value", "dtype": "float32", "encoding": "raw", "shapes": [[1, 3], [3, 2]]},
    {"name": "grid_length", "key": "grid_length", "dtype": "int64", "encoding": "int64", "shapes": [[2], [2]]},
    {"name": "lists", "key": "lists/value", "dtype": "int64", "encoding": "raw", "shapes": [[2, 1], [2, 3]]},
    {"name": "lists_length", "key": "lists_length", "dtype": "int64", "encoding": "int64", "shapes": [[2], [2]]},
    {"name": "lists_row_lengths_1", "key": "lists_row_lengths_1", "dtype": "int64", "encoding": "int64", "shapes": [[2], [2]]},
    {"name": "time", "key": "time", "dtype": "float64", "encoding": "raw", "shapes": [[], []]},
    {"name": "time_valid", "key": "time_valid", "dtype": "bool", "encoding": "int64", "shapes": [[], []]},
]
MASKS: list[dict[str, Any]] = [
    {"name": "words_mask", "column": "words", "length": "words_length", "axes": [0], "ragged": [0], "row_lengths": {}},
    {"name": "tags_mask", "column": "tags", "length": "tags_length", "axes": [0], "ragged": [0], "row_lengths": {}},
    {"name": "grid_mask", "column": "grid", "length": "grid_length", "axes": [0, 1], "ragged": [0, 1], "row_lengths": {}},
    {"name": "lists_mask", "column": "lists", "length": "lists_length", "axes": [0, 1], "ragged": [0, 1], "row_lengths": {1: "lists_row_lengths_1"}},
]

_FOLDER = Path(__file__).resolve().parent
_SHUFFLE_BYTES = 256 * 2**20
_STORED = {"int64": tf.int64, "float": tf.float32, "bytes": tf.string, "raw": tf.string}
_SIGNED = {"uint16": tf.int16, "uint32": tf.int32, "uint64": tf.int64}
# Nothing here branches on a tensor, so AutoGraph would only slow the start.
_traced_as_is = tf.autograph.experimental.do_not_convert


def load(
    split: str = "train",
    batch_size: int | None = None,
    *,
    shuffle: bool = False,
    seed: int = 0,
    remainder: str = "keep",
    bucket: int | None = None,
    batch_tokens: int | None = None,
) -> tf.data.Dataset:
    """Returns a dataset of dicts with a known len(): batches, or else single examples.

    remainder: a bucket's last, short batch is kept ("keep"), dropped ("drop"), or filled with
        repeated rows that have a sample weight of 0 ("fill"). The last two fix the batch axis.
    bucket: only this bucket, counting from 0 at the narrowest. Its shapes are all static.
    batch_tokens: in place of batch_size, gives each bucket batch_tokens // width rows a batch.
    """
    if split not in SHARDS:
        raise ValueError(f"There is no split {split!r}. Choose from {list(SHARDS)}.")
    if remainder not in ("keep", "drop", "fill"):
        raise ValueError(f'remainder is "keep", "drop" or "fill", not {remainder!r}.')
    if batch_size is not None and batch_size < 1:
        raise ValueError(f"batch_size is 1 or more, or None for single examples, not {batch_size}.")
    if bucket is not None and not 0 <= bucket < BUCKETS:
        raise ValueError(f"bucket is from 0 to {BUCKETS - 1}, not {bucket}.")
    buckets = range(BUCKETS) if bucket is None else [bucket]
    if batch_tokens is not None:
        if batch_size is not None or not WIDTHS:
            raise ValueError("batch_tokens needs padded data, and takes the place of batch_size.")
        if batch_tokens < WIDTHS[buckets[-1]]:
            raise ValueError(f"batch_tokens is below the width {WIDTHS[buckets[-1]]}. Raise it.")

    datasets = []
    for index in buckets:
        size = batch_size if batch_tokens is None else batch_tokens // WIDTHS[index]
        records = _records(split, index, seed if shuffle else None)
        if size is not None and remainder == "drop" and 0 < len(records) < size:
            warnings.warn(
                f'remainder="drop" loses all {len(records)} rows of bucket {index}, which do not '
                f'fill a batch of {size}. Use remainder="fill" or a smaller batch.',
                stacklevel=2,
            )
        datasets.append(_batches(records, index, size, remainder))
    dataset = datasets[0] if len(datasets) == 1 else _mix(datasets, seed if shuffle else None)
    return dataset.prefetch(tf.data.AUTOTUNE)


def _with_length(dataset: tf.data.Dataset, length: int) -> tf.data.Dataset:
    """Gives len(), and makes it an error to read any other number of elements."""
    return dataset.apply(tf.data.experimental.assert_cardinality(length))


def _records(split: str, bucket: int, seed: int | None) -> tf.data.Dataset:
    """One bucket's serialized records. A seed shuffles them, anew in each epoch."""
    shards = [shard for shard in SHARDS[split] if shard[1] == bucket]
    for name, _, _, size in shards:
        # TensorFlow would read a compressed file that lacks its end without an error.
        if (_FOLDER / name).stat().st_size != size:
            raise OSError(f"{_FOLDER / name} should have {size} bytes. Copy it again.")
    count = sum(shard[2] for shard in shards)
    paths = tf.constant([str(_FOLDER / shard[0]) for shard in shards], tf.string)
    files = tf.data.Dataset.from_tensor_slices(paths)
    if seed is None or count == 0:
        return _with_length(tf.data.TFRecordDataset(files, COMPRESSION), count)
    files = files.shuffle(len(shards), seed)
    records = tf.data.TFRecordDataset(files, COMPRESSION, num_parallel_reads=min(len(shards), 8))
    total = sum(shard[3] for shard in SHARDS[split]) * (8 if COMPRESSION else 1)
    held = min(count, max(64, count * _SHUFFLE_BYTES // total))
    return _with_length(records.shuffle(held, seed + bucket), count)


def _batches(
    records: tf.data.Dataset, bucket: int, size: int | None, remainder: str
) -> tf.data.Dataset:
    """Batches, then parses, which is several times faster than parsing each record."""

    def parse(batch: tf.Tensor) -> dict[str, Any]:
        if size is None or remainder != "fill":
            return _parse(batch, bucket)
        # Rows of pure padding give NaN gradients even at weight 0, so real rows are repeated.
        rows, real = tf.range(size), tf.size(batch)
        features = _parse(tf.ensure_shape(tf.gather(batch, rows % real), [size]), bucket)
        return {**features, SAMPLE_WEIGHT: tf.ensure_shape(tf.cast(rows < real, "float32"), [size])}

    drop = size is not None and remainder == "drop"
    batches = records.batch(64 if size is None else size, drop_remainder=drop)
    parsed = batches.map(_traced_as_is(parse), num_parallel_calls=tf.data.AUTOTUNE)
    if size is not None:
        return parsed
    if all(0 not in spec.shape for spec in parsed.element_spec.values()):
        return _with_length(parsed.unbatch(), len(records))
    # unbatch crashes the process on a tensor with no elements.
    return records.map(_traced_as_is(lambda one: {k: v[0] for k, v in parse(one[None]).items()}))


def _mix(datasets: list[tf.data.Dataset], seed: int | None) -> tf.data.Dataset:
    """Takes every element once: each bucket spread evenly over the epoch, or in shuffled turns."""
    counts = [len(dataset) for dataset in datasets]
    turns = tf.repeat(tf.range(len(counts), dtype=tf.int64), counts)
    places = tf.concat([(tf.range(n, dtype=tf.float64) + 0.5) / max(n, 1) for n in counts], 0)
    schedule = tf.data.Dataset.from_tensors(tf.gather(turns, tf.argsort(places, stable=True)))
    if seed is not None:

        def shuffled(epoch_seed: tf.Tensor) -> tf.Tensor:
            keys = tf.random.stateless_uniform(turns.shape, [epoch_seed, 0], dtype=tf.float64)
            return tf.gather(turns, tf.argsort(keys))

        seeds = tf.data.Dataset.random(seed, rerandomize_each_iteration=True)
        schedule = seeds.take(1).map(_traced_as_is(shuffled))
    mixed = tf.data.Dataset.choose_from_datasets(datasets, schedule.unbatch(), False)
    return _with_length(mixed, sum(counts))


def _decode(stored: tf.Tensor, feature: dict[str, Any]) -> tf.Tensor:
    """An Example holds only int64, float32 and bytes. This gives values their own dtype."""
    dtype = feature["dtype"]
    if feature["encoding"] == "raw":
        stored = tf.io.decode_raw(stored, _SIGNED.get(dtype, dtype))
    elif dtype in _SIGNED:
        stored = tf.cast(stored, _SIGNED[dtype])
    return tf.bitcast(stored, dtype) if dtype in _SIGNED else tf.cast(stored, dtype)


def _parse(batch: tf.Tensor, bucket: int) -> dict[str, Any]:
    spec = {}
    for feature in FEATURES:
        shape = [] if feature["encoding"] == "raw" else feature["shapes"][bucket]
        spec[feature["key"]] = tf.io.FixedLenFeature(shape, _STORED[feature["encoding"]])
    parsed = tf.io.parse_example(batch, spec)
    rows = tf.size(batch) if batch.shape[0] is None else batch.shape[0]
    out = {}
    for feature in FEATURES:
        values = _decode(parsed[feature["key"]], feature)
        out[feature["name"]] = tf.reshape(values, [rows, *feature["shapes"][bucket]])
    for mask in MASKS:
        out[mask["name"]] = _mask(out, mask)
    return out


def _mask(out: dict[str, Any], mask: dict[str, Any]) -> tf.Tensor:
    """True over real values. It comes from the lengths, since a real value may equal the pad."""
    shape = out[mask["column"]].shape[1:]
    axes = mask["axes"]
    lengths = tf.reshape(out[mask["length"]], [-1, len(mask["ragged"])])
    result = tf.constant(True)
    for at, axis in enumerate(mask["ragged"]):
        # A jagged axis has a length for each list above it, and any other axis one for the row.
        jagged = axis in mask["row_lengths"]
        length = out[mask["row_lengths"][axis]] if jagged else lengths[:, at]
        above = list(shape[:axis]) if jagged else []
        length = tf.reshape(length, [-1, *above] + [1] * (len(axes) - len(above)))
        places = tf.range(shape[axis], dtype=tf.int64)
        places = places[::-1] if PAD_SIDE == "left" else places
        result &= tf.reshape(places, [-1] + [1] * (len(axes) - 1 - axes.index(axis))) < length
    static = [out[mask["column"]].shape[0], *(shape[axis] for axis in axes)]
    return tf.ensure_shape(result, static)
