"""Loads the TFRecord shards beside this file as a tf.data.Dataset. Needs only TensorFlow.

load = runpy.run_path("FOLDER/loader.py")["load"]
dataset = load("train", batch_size=32, shuffle=True)
"""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import tensorflow as tf

COMPRESSION = ""
SAMPLE_WEIGHT = "sample_weight"
# By bucket, the tokens in a row.
WIDTHS: list[int] = [5, 6]
BUCKETS = 2
# By split: the name, bucket, records and bytes of each shard.
SHARDS: dict[str, list[tuple[str, int, int, int]]] = {
    "train": [
        ("images-train.tfrecord-00000-of-00002", 0, 1, 180),
        ("images-train.tfrecord-00001-of-00002", 1, 1, 180),
    ],
}
# What a record holds, with its shape in each bucket.
FEATURES: list[dict[str, Any]] = [
    {"name": "image", "key": "image", "dtype": "string", "encoding": "bytes", "shapes": [[], []]},
    {"name": "image_length", "key": "image_length", "dtype": "int64", "encoding": "int64", "shapes": [[2], [2]]},
]
MASKS: list[dict[str, Any]] = [
    {"name": "image_mask", "length": "image_length", "shapes": [[2, 3, 3], [4, 2, 3]], "axes": [0, 1], "ragged": [0, 1], "row_lengths": {}, "left": False},
]
IMAGES: list[dict[str, Any]] = [
    {"name": "image", "codec": "png", "shapes": [[2, 3, 3], [4, 2, 3]], "pad": 0, "left": False},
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
        With "fill", give a Keras loss reduction="mean_with_sample_weight", as its default counts
        the repeated rows and so gives too low a loss.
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
        widest = max(WIDTHS[index] for index in buckets)
        if batch_tokens < widest:
            raise ValueError(f"batch_tokens is below the width {widest}. Raise it.")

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


def _parse_padded(batch: tf.Tensor, bucket: int) -> dict[str, Any]:
    spec: dict[str, Any] = {}
    for feature in FEATURES:
        shape = [] if feature["encoding"] == "raw" else feature["shapes"][bucket]
        spec[feature["key"]] = tf.io.FixedLenFeature(shape, _STORED[feature["encoding"]])
        if "pad" in feature:
            spec[feature["key"]] = tf.io.RaggedFeature(_STORED[feature["encoding"]])
    parsed = tf.io.parse_example(batch, spec)
    rows = tf.size(batch) if batch.shape[0] is None else batch.shape[0]
    out = {}
    for feature in FEATURES:
        if "pad" in feature:
            continue
        values = _decode(parsed[feature["key"]], feature)
        out[feature["name"]] = tf.reshape(values, [rows, *feature["shapes"][bucket]])
    for image in IMAGES:
        out[image["name"]] = _decode_images(out[image["name"]], image, image["shapes"][bucket])
    for mask in MASKS:
        out[mask["name"]] = _mask(out, mask, mask["shapes"][bucket])
    for feature in FEATURES:
        if "pad" in feature:
            mask = MASKS[feature["mask"]]
            out[feature["name"]] = _pad(parsed[feature["key"]], feature, mask, out, bucket)
    return out


def _mask(out: dict[str, Any], mask: dict[str, Any], shape: list[int]) -> tf.Tensor:
    """True over real values. It comes from the lengths, since a real value may equal the pad."""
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
        places = places[::-1] if mask["left"] else places
        result &= tf.reshape(places, [-1] + [1] * (len(axes) - 1 - axes.index(axis))) < length
    static = [out[mask["length"]].shape[0], *(shape[axis] for axis in axes)]
    return tf.ensure_shape(result, static)


def _decode_images(files: tf.Tensor, image: dict[str, Any], shape: list[int]) -> tf.Tensor:
    """Decodes a batch of image files, and pads each to `shape`."""

    def decode(file: tf.Tensor) -> tf.Tensor:
        if image["codec"] == "png":
            pixels = tf.io.decode_png(file, shape[2])
        else:
            pixels = tf.io.decode_jpeg(file, shape[2], dct_method="INTEGER_ACCURATE")
        sides = [shape - tf.shape(pixels), [0, 0, 0]]
        paddings = tf.stack(sides if image["left"] else sides[::-1], 1)
        return tf.pad(pixels, paddings, constant_values=tf.constant(image["pad"], tf.uint8))

    decoded = tf.map_fn(_traced_as_is(decode), files, fn_output_signature=tf.uint8)
    return tf.ensure_shape(decoded, [files.shape[0], *shape])


def _spread(items: tf.Tensor, real: tf.Tensor, pad: tf.Tensor) -> tf.Tensor:
    """Puts the items, in order, where `real` is true, and `pad` elsewhere."""
    flags = tf.cast(tf.reshape(real, [-1]), tf.int32)
    places = tf.reshape(tf.cumsum(flags) * flags, tf.shape(real))
    spread = tf.gather(tf.concat([pad[None], items], 0), places)
    return tf.ensure_shape(spread, [*real.shape, *pad.shape])


def _pad(
    stored: Any, feature: dict[str, Any], mask: dict[str, Any], out: dict[str, Any], bucket: int
) -> tf.Tensor:
    """Pads a column that is stored flat and without padding."""
    shape, last, real = feature["shapes"][bucket], mask["axes"][-1], out[mask["name"]]
    raw = feature["encoding"] == "raw"
    values = _decode(tf.strings.reduce_join(stored.values) if raw else stored.values, feature)
    pad = tf.constant([feature["pad"]], _STORED[feature["encoding"]])
    pad = tf.fill(shape[last + 1 :], tf.reshape(_decode(pad, feature), []))
    for axis in range(last):
        if axis not in mask["axes"]:
            real = tf.repeat(tf.expand_dims(real, axis + 1), shape[axis], axis + 1)
    padded = _spread(tf.reshape(values, [-1, *pad.shape]), real, pad)
    return tf.ensure_shape(padded, [out[mask["name"]].shape[0], *shape])


_parse = _parse_padded
