"""Loads the TFRecord shards beside this file as a tf.data.Dataset. Needs only TensorFlow.

load = runpy.run_path("FOLDER/loader.py")["load"]
model.fit(load("train", batch_size=32, shuffle=True, x="words", y="tags"))
"""

from __future__ import annotations

import collections
import functools
import json
import operator
import re
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import tensorflow as tf

COMPRESSION = ""
# The shuffle's memory, what each record adds to its own size there, and the shards read in turns.
SHUFFLE_BYTES, RECORD_OVERHEAD_BYTES, MOST_OPEN_SHARDS = 268435456, 256, 32
SHARD_FOLDER = "."
SAMPLE_WEIGHT = "sample_weight"
# By bucket, the tokens in a row.
WIDTHS: list[int] = [4, 5]
BUCKETS = 2
# By split: the name, bucket, records and bytes of each shard.
SHARDS: dict[str, list[tuple[str, int, int, int]]] = {
    "train": [
        ("events-train.tfrecord-00000-of-00001", 0, 3, 858),
    ],
    "test": [
        ("events-test.tfrecord-00000-of-00002", 0, 2, 572),
        ("events-test.tfrecord-00001-of-00002", 1, 1, 299),
    ],
}
# What a record holds, with its shape in each bucket.
FEATURES: list[dict[str, Any]] = [
    {
        "name": "user",
        "column": "user",
        "key": "user",
        "dtype": "string",
        "encoding": "bytes",
        "shapes": [[], []],
    },
    {
        "name": "item",
        "column": "item",
        "key": "item",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[4], [5]],
    },
    {
        "name": "item_length",
        "column": "item",
        "key": "item_length",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
    {
        "name": "time",
        "column": "time",
        "key": "time",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[4], [5]],
    },
    {
        "name": "time_length",
        "column": "time",
        "key": "time_length",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
    {
        "name": "x",
        "column": "x",
        "key": "x",
        "dtype": "float32",
        "encoding": "float",
        "shapes": [[4, 2], [5, 2]],
    },
    {
        "name": "x_length",
        "column": "x",
        "key": "x_length",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
    {
        "name": "plan",
        "column": "plan",
        "key": "plan",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
    {
        "name": "scored",
        "column": "scored",
        "key": "scored",
        "dtype": "bool",
        "encoding": "int64",
        "shapes": [[4], [5]],
    },
    {
        "name": "scored_length",
        "column": "scored",
        "key": "scored_length",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
    {
        "name": "x_valid",
        "column": "x_valid",
        "key": "x_valid",
        "dtype": "bool",
        "encoding": "int64",
        "shapes": [[4, 2], [5, 2]],
    },
    {
        "name": "x_valid_length",
        "column": "x_valid",
        "key": "x_valid_length",
        "dtype": "int64",
        "encoding": "int64",
        "shapes": [[], []],
    },
]
MASKS: list[dict[str, Any]] = [
    {
        "name": "item_mask",
        "column": "item",
        "length": "item_length",
        "shapes": [[4], [5]],
        "axes": [0],
        "ragged": [0],
        "row_lengths": {},
        "left": False,
    },
    {
        "name": "time_mask",
        "column": "time",
        "length": "time_length",
        "shapes": [[4], [5]],
        "axes": [0],
        "ragged": [0],
        "row_lengths": {},
        "left": False,
    },
    {
        "name": "x_mask",
        "column": "x",
        "length": "x_length",
        "shapes": [[4, 2], [5, 2]],
        "axes": [0],
        "ragged": [0],
        "row_lengths": {},
        "left": False,
    },
    {
        "name": "scored_mask",
        "column": "scored",
        "length": "scored_length",
        "shapes": [[4], [5]],
        "axes": [0],
        "ragged": [0],
        "row_lengths": {},
        "left": False,
    },
    {
        "name": "x_valid_mask",
        "column": "x_valid",
        "length": "x_valid_length",
        "shapes": [[4, 2], [5, 2]],
        "axes": [0],
        "ragged": [0],
        "row_lengths": {},
        "left": False,
    },
]
# Each column's other keys, and what weighs it as a target.
COLUMNS: dict[str, dict[str, Any]] = {
    "user": {"keys": []},
    "item": {
        "keys": ["item_mask", "item_length"],
        "mask": "item_mask",
        "axes": [0],
        "sequence": True,
        "scored": "scored",
    },
    "time": {
        "keys": ["time_mask", "time_length"],
        "mask": "time_mask",
        "axes": [0],
        "sequence": True,
        "scored": "scored",
    },
    "x": {
        "keys": ["x_mask", "x_length"],
        "mask": "x_mask",
        "axes": [0],
        "sequence": True,
        "scored": "scored",
    },
    "plan": {"keys": []},
    "scored": {
        "keys": ["scored_mask", "scored_length"],
        "mask": "scored_mask",
        "axes": [0],
        "sequence": True,
    },
    "x_valid": {
        "keys": ["x_valid_mask", "x_valid_length"],
        "mask": "x_valid_mask",
        "axes": [0],
        "sequence": True,
        "scored": "scored",
    },
}
# The steps that decode undoes, and where manifest.json has what they learned.
DECODERS: dict[str, list[dict[str, Any]]] = {
    "item": [
        {
            "kind": "vocab",
            "at": ["steps", 8, "vocab", "values"],
            "first": 2,
            "unknown": 1,
            "integers": False,
        }
    ],
    "x": [{"kind": "normalize", "at": ["steps", 7, "normalize"]}],
    "plan": [
        {"kind": "vocab", "at": ["steps", 9, "vocab", "values"], "first": 0, "integers": False}
    ],
}

_FOLDER = (Path(__file__).resolve().parent / SHARD_FOLDER).resolve()
_STORED = {"int64": tf.int64, "float": tf.float32, "bytes": tf.string, "raw": tf.string}
_SIGNED = {"uint16": tf.int16, "uint32": tf.int32, "uint64": tf.int64}
_OPS = SimpleNamespace(
    all=tf.reduce_all,
    asarray=lambda values: tf.experimental.numpy.asarray(values).numpy(),
    cast=tf.cast,
    concat=tf.concat,
    ones_like=tf.ones_like,
    where=tf.where,
    zeros_like=tf.zeros_like,
)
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
    x: Any = None,
    y: Any = None,
    shift: bool = False,
    weights: bool = True,
    shard: tuple[int, int] | None = None,
    data_dir: Any = None,
) -> tf.data.Dataset:
    """Returns a dataset with a known len(): batches, or else single examples. They are dicts.

    x, y: gives (x, y) for model.fit in their place. Each is a key, a list of keys, or a mapping
        from the model's names to keys. Where some of y must not count, such as padding, a third
        item weighs it. Give a Keras loss reduction="mean_with_sample_weight", as its default
        counts what weighs 0 and so gives too low a loss.
    shift: moves y one place left, to predict the next item. Each sequence's last weighs 0.
    weights: False leaves out the weights, and y keeps its padding.
    remainder: a bucket's last, short batch is kept ("keep"), dropped ("drop"), or filled with
        repeated rows that have a sample weight of 0 ("fill"). The last two fix the batch axis.
    bucket: only this bucket, counting from 0 at the narrowest. Its shapes are all static.
    batch_tokens: in place of batch_size, gives each bucket batch_tokens // width rows a batch.
    shard: (i, n) gives worker i its part. With one seed, all n get the same shapes at each step.
    data_dir: where the shards are, if not beside this file. It may be gs://, or the like.
    """
    sizes = _batch_sizes(split, batch_size, batch_tokens, remainder, bucket, shard)
    fills = remainder == "fill" and (shard is not None or None not in sizes.values())
    inputs = _ModelInputs(x, y, shift, weights, fills)
    share = _share_held(split, shard, data_dir) if shuffle else 0
    workers = shard[1] if shard else 1
    datasets = []
    for index, size in sizes.items():
        shards = _shards_of(split, index)
        rows = sum(own[2] for own in shards)
        records = _records(
            shards, shard, data_dir, (seed, seed + index, share) if shuffle else None
        )
        if shard and not fills:
            records = records.take(rows // workers)
        batches = _batches(records, index, size, remainder, inputs)
        if fills and len(batches) * (size or 1) * workers < rows:
            # Another worker has a row more, which takes a step of its own.
            batches = batches.concatenate(
                _batches(_records(shards, None, data_dir).take(1), index, size, "idle", inputs)
            )
        datasets.append(batches)
    if len(datasets) > 1:
        datasets = [_mix(datasets, seed if shuffle else None, each_epoch=shard is None)]
    options = tf.data.Options()
    if shard:
        options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.OFF
    return datasets[0].prefetch(tf.data.AUTOTUNE).with_options(options)


def _with_length(dataset: tf.data.Dataset, length: int) -> tf.data.Dataset:
    """Gives len(), and makes it an error to read any other number of elements."""
    return dataset.apply(tf.data.experimental.assert_cardinality(length))


def _path(name: str, data_dir: Any) -> str:
    return str(tf.io.gfile.join(str(_FOLDER if data_dir is None else data_dir), name))


def _read_text(name: str, data_dir: Any) -> str:
    with tf.io.gfile.GFile(_path(name, data_dir)) as file:
        return str(file.read())


def _checked_path(shard: tuple[str, int, int, int], data_dir: Any) -> str:
    """TensorFlow would read a compressed file that lacks its end without an error."""
    path = _path(shard[0], data_dir)
    try:
        if tf.io.gfile.stat(path).length != shard[3]:
            raise OSError(f"{path} should have {shard[3]} bytes. Copy it again.")
    except tf.errors.NotFoundError:
        raise FileNotFoundError(f"{path} is missing. Name its folder as data_dir.") from None
    return path


def _share_held(split: str, shard: tuple[int, int] | None, data_dir: Any) -> float:
    """The share of a worker's records that its shuffle buffers have room for."""
    shards = _shards_of(split)
    total = sum(own[3] for own in shards)
    total += RECORD_OVERHEAD_BYTES * sum(own[2] for own in shards)
    return min(1, SHUFFLE_BYTES * (shard[1] if shard else 1) / max(1, total))


def _part(counts: list[int], worker: int, workers: int) -> list[tuple[int, int, int, int]]:
    """A worker's records, as (shard, first record, stride, count). Parts differ by a row at most.

    With more shards than workers it reads only its own. Otherwise it takes every nth record.
    """
    rows, before, parts = sum(counts), 0, []
    start, end = (at * (rows // workers) + min(at, rows % workers) for at in (worker, worker + 1))
    is_strided = len(counts) <= workers
    # Neighbouring shards go to different workers, in case the rows are sorted.
    for at in sorted(range(len(counts)), key=lambda at: at % workers):
        own = range(counts[at])[max(0, start - before) : max(0, end - before)]
        own = range((worker - before) % workers, counts[at], workers) if is_strided else own
        parts += [(at, own.start, own.step, len(own))] if own else []
        before += counts[at]
    return parts


def _records(
    shards: list[tuple[str, int, int, int]],
    shard: tuple[int, int] | None,
    data_dir: Any,
    shuffle: tuple[int, int, float] | None = None,
) -> tf.data.Dataset:
    """Serialized records. `shuffle` has the seeds of shards and records, and the share to hold."""
    parts = _part([own[2] for own in shards], *(shard or (0, 1)))
    count = sum(part[3] for part in parts)
    paths = tf.constant([_checked_path(shards[part[0]], data_dir) for part in parts], tf.string)
    ranges = tf.constant([part[1:] for part in parts], tf.int64, [len(parts), 3])
    files = tf.data.Dataset.from_tensor_slices((paths, ranges))

    def read(path: tf.Tensor, own: tf.Tensor) -> tf.data.Dataset:
        records = tf.data.TFRecordDataset(path, COMPRESSION)
        return records.skip(own[0]).shard(own[1], 0).take(own[2]) if shard else records

    if shuffle is None or count == 0:
        return _with_length(files.flat_map(_traced_as_is(read)), count)
    # A buffer cannot mix rows that lie further apart than its size, so shards fill it in turns.
    at_once = min(len(parts), 8 if shuffle[2] == 1 else MOST_OPEN_SHARDS)
    records = files.shuffle(len(parts), shuffle[0]).interleave(_traced_as_is(read), at_once)
    held = min(count, max(16, int(count * shuffle[2])))
    return _with_length(records.shuffle(held, shuffle[1]), count)


def _batches(
    records: tf.data.Dataset, bucket: int, size: int | None, remainder: str, inputs: _ModelInputs
) -> tf.data.Dataset:
    """Batches, then parses, which is several times faster than parsing each record.

    The remainder "idle" gives every row the weight 0.
    """

    def parse(batch: tf.Tensor) -> Any:
        real = tf.size(batch)
        if inputs.fills and size is not None:
            # Rows of pure padding give NaN gradients even at weight 0, so real rows are repeated.
            batch = tf.ensure_shape(tf.gather(batch, tf.range(size) % real), [size])
        features = _parse(batch, bucket, inputs)
        if inputs.fills:
            is_real = tf.range(tf.size(batch)) < (0 if remainder == "idle" else real)
            features[SAMPLE_WEIGHT] = tf.ensure_shape(tf.cast(is_real, "float32"), batch.shape)
        return inputs.of(features)

    def parse_one(record: tf.Tensor) -> Any:
        return tf.nest.map_structure(lambda tensor: tensor[0], parse(record[None]))

    drop = size is not None and remainder == "drop"
    batches = records.batch(64 if size is None else size, drop_remainder=drop)
    parsed = batches.map(_traced_as_is(parse), num_parallel_calls=tf.data.AUTOTUNE)
    if size is not None:
        return parsed
    # unbatch crashes the process on a tensor with no elements, and would keep a batch's padding.
    shapes = [spec.shape for spec in tf.nest.flatten(parsed.element_spec)]
    if any(0 in shape or (inputs.x is not None and None in shape[1:]) for shape in shapes):
        return records.map(_traced_as_is(parse_one))
    return _with_length(parsed.unbatch(), len(records))


def _mix(datasets: list[tf.data.Dataset], seed: int | None, each_epoch: bool) -> tf.data.Dataset:
    """Takes every element once: each bucket spread evenly over the epoch, or in shuffled turns.

    Workers keep one order of turns, so that they stay in step even if one starts an epoch more.
    """
    counts = [len(dataset) for dataset in datasets]
    turns = tf.repeat(tf.range(len(counts), dtype=tf.int64), counts)
    places = tf.concat([(tf.range(n, dtype=tf.float64) + 0.5) / max(n, 1) for n in counts], 0)
    schedule = tf.data.Dataset.from_tensors(tf.gather(turns, tf.argsort(places, stable=True)))
    if seed is not None:

        def shuffled(epoch_seed: tf.Tensor) -> tf.Tensor:
            keys = tf.random.stateless_uniform(turns.shape, [epoch_seed, 0], dtype=tf.float64)
            return tf.gather(turns, tf.argsort(keys))

        seeds = tf.data.Dataset.random(seed, rerandomize_each_iteration=True)
        seeds = seeds if each_epoch else tf.data.Dataset.range(seed, seed + 1)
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


def _parse_padded(batch: tf.Tensor, bucket: int, inputs: _ModelInputs) -> dict[str, Any]:
    features = inputs.among(FEATURES)
    spec: dict[str, Any] = {}
    for feature in features:
        shape = [] if feature["encoding"] == "raw" else feature["shapes"][bucket]
        spec[feature["key"]] = tf.io.FixedLenFeature(shape, _STORED[feature["encoding"]])
    parsed = tf.io.parse_example(batch, spec)
    rows = tf.size(batch) if batch.shape[0] is None else batch.shape[0]
    out = {}
    for feature in features:
        values = _decode(parsed[feature["key"]], feature)
        out[feature["name"]] = tf.reshape(values, [rows, *feature["shapes"][bucket]])
    for mask in inputs.among(MASKS):
        out[mask["name"]] = _mask(out, mask, mask["shapes"][bucket])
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


_parse = _parse_padded


# --------------------------------------------------------------------------------------------------
# From ids and scaled numbers back to the source's own values, by what manifest.json holds.


def vocabulary(column: str, data_dir: Any = None) -> list[Any]:
    """A column's values, indexed by id. As in Keras, padding is "" and the unknown id "[UNK]"."""
    for step in _steps_to_undo(column):
        if step["kind"] != "normalize":
            return _values_of(step, data_dir)
    raise ValueError(f"{column!r} is normalized, and has no vocabulary.")


def counts(column: str, data_dir: Any = None) -> list[int]:
    """How often each id occurs in the training split, indexed by id. It reads that column once."""
    kinds = [step["kind"] for step in DECODERS.get(column, [])]
    size = len(vocabulary(column, data_dir)) if kinds else 0
    found: collections.Counter[int] = collections.Counter()
    for _, *target in load("train", 256, x=column, y=column, data_dir=data_dir):
        ids, *weights = map(_OPS.asarray, target)
        ids = ids[weights[0] > 0] if weights else ids
        ids = ids.nonzero()[-1] if "multi-hot" in kinds else ids
        if ids.dtype.kind not in "iub" or ids.min(initial=0) < 0:
            raise ValueError(f"{column!r} holds no ids to count. Put it through the step vocab.")
        found.update(ids.ravel().tolist())
    return [found[at] for at in range(max(size, max(found, default=-1) + 1))]


def decode(column: str, values: Any, data_dir: Any = None) -> Any:
    """Undoes normalize, vocab and multi-hot.

    Normalized numbers give an array. Ids, or scores with a last axis for the ids, give lists of
    values. A multi-hot row gives the labels whose probability is over a half.
    """
    steps = _steps_to_undo(column)
    values = values.to_list() if hasattr(values, "to_list") else values
    is_nested = isinstance(values, list) and all(hasattr(row, "__len__") for row in values)
    if is_nested and len({len(row) for row in values}) > 1:
        return [decode(column, row, data_dir) for row in values]
    values = _OPS.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
    for step in steps:
        if step["kind"] != "normalize":
            ids = values if step is steps[0] else values.round().astype(int)
            return _look_up(ids, _values_of(step, data_dir), step["kind"] == "multi-hot")
        learned = _learned(step["at"], data_dir)
        mean, deviation = (_OPS.asarray(learned[key]).squeeze() for key in ("mean", "deviation"))
        values = values.astype(float) * deviation + mean
    return values


def _steps_to_undo(column: str) -> list[dict[str, Any]]:
    if column not in DECODERS:
        raise ValueError(
            f"{column!r} was not made by vocab, multi-hot or normalize. "
            f"The columns that were are {list(DECODERS)}."
        )
    return DECODERS[column]


@functools.lru_cache(maxsize=1)
def _manifest(data_dir: Any) -> Any:
    return json.loads(_read_text("manifest.json", data_dir))


def _learned(path: list[Any], data_dir: Any) -> Any:
    return functools.reduce(operator.getitem, path, _manifest(data_dir))


def _values_of(step: dict[str, Any], data_dir: Any) -> list[Any]:
    values: list[Any] = [""] * step.get("first", 0) + _learned(step["at"], data_dir)
    if step.get("integers"):
        values = [int(text) if re.fullmatch(r"-?\d+", text) else text for text in values]
    if "unknown" in step:
        values += [""] * (step["unknown"] + 1 - len(values))
        values[step["unknown"]] = "[UNK]"
    return values


def _look_up(ids: Any, values: list[Any], is_multi_hot: bool) -> Any:
    if (is_multi_hot or ids.dtype.kind == "f") and ids.size:
        if ids.shape[-1:] != (len(values),):
            raise ValueError(
                f"Give integer ids, or a score for each of {len(values)} ids on the last axis, "
                f"not floats of the shape {ids.shape}."
            )
        ids = ids > 0.5 if is_multi_hot else ids.argmax(-1)

    def walk(item: Any) -> Any:
        if not isinstance(item, list):
            # A negative id, such as the label -100, stands for no value.
            return values[item] if item >= 0 else ""
        if is_multi_hot and item and not isinstance(item[0], list):
            return [value for value, is_set in zip(values, item) if is_set]
        return [walk(own) for own in item]

    return walk(ids.tolist())


# --------------------------------------------------------------------------------------------------
# The arguments of load() that say which rows come, and how many at a time.


def _shards_of(split: str, bucket: int | None = None) -> list[tuple[str, int, int, int]]:
    if split not in SHARDS:
        raise ValueError(f"There is no split {split!r}. Choose from {list(SHARDS)}.")
    if bucket is not None and not 0 <= bucket < BUCKETS:
        raise ValueError(f"bucket is from 0 to {BUCKETS - 1}, not {bucket}.")
    return [shard for shard in SHARDS[split] if bucket in (None, shard[1])]


def _batch_sizes(
    split: str,
    batch_size: int | None,
    batch_tokens: int | None,
    remainder: str,
    bucket: int | None,
    shard: tuple[int, int] | None,
) -> dict[int, int | None]:
    """The rows in a batch, for each bucket that is read. It warns of rows that never come."""
    _shards_of(split, bucket)
    if remainder not in ("keep", "drop", "fill"):
        raise ValueError(f'remainder is "keep", "drop" or "fill", not {remainder!r}.')
    if batch_size is not None and batch_size < 1:
        raise ValueError(f"batch_size is 1 or more, or None for single examples, not {batch_size}.")
    if shard is not None and (len(shard) != 2 or not 0 <= shard[0] < shard[1]):
        raise ValueError(f"shard is (worker, workers), with the worker from 0, not {shard}.")
    buckets = range(BUCKETS) if bucket is None else [bucket]
    sizes: dict[int, int | None] = dict.fromkeys(buckets, batch_size)
    if batch_tokens is not None:
        if batch_size is not None or not WIDTHS:
            raise ValueError("batch_tokens needs padded data, and takes the place of batch_size.")
        widest = max(WIDTHS[index] for index in sizes)
        if batch_tokens < widest:
            raise ValueError(f"batch_tokens is below the width {widest}. Raise it.")
        sizes = {index: batch_tokens // WIDTHS[index] for index in sizes}

    workers, spare = shard[1] if shard else 1, 0
    for index, size in sizes.items():
        rows = sum(own[2] for own in _shards_of(split, index))
        spare += rows % workers
        if size is not None and remainder == "drop" and 0 < rows < size * workers:
            warnings.warn(
                f'remainder="drop" loses all {rows} rows of bucket {index}, which do not fill a '
                f'batch of {size * workers}. Use remainder="fill" or a smaller batch.',
                stacklevel=3,
            )
    if spare and remainder == "keep":
        warnings.warn(
            f"To give {workers} workers equal parts, each epoch leaves out {spare} of the rows. "
            'With remainder="fill" none is lost.',
            stacklevel=3,
        )
    return sizes


# --------------------------------------------------------------------------------------------------
# Makes (x, y, weights) of a batch.

_IGNORED = -100


class _ModelInputs:
    """What load() was asked to give. `columns` are those that must be parsed for it."""

    def __init__(
        self,
        x: Any = None,
        y: Any = None,
        shift: bool = False,
        weights: bool = True,
        fills: bool = False,
    ) -> None:
        if (x is None and y is not None) or (shift and y is None):
            raise ValueError("y needs x, and shift needs y. Name the key of each.")
        self.x, self.y, self.shift, self.weights, self.fills = x, y, shift, weights, fills
        owners = {key: name for name, own in COLUMNS.items() for key in [name, *own["keys"]]}
        known = [*owners, *[SAMPLE_WEIGHT] * fills]
        keys = _keys_in(x) + _keys_in(y)
        for key in keys:
            if key not in known:
                raise ValueError(f"There is no key {key!r}. Choose from {known}.")
        targets = [COLUMNS.get(key, {}) for key in _keys_in(y)]
        if shift and not any("sequence" in target for target in targets):
            raise ValueError(f"shift needs a sequence, but each example has one value of {y!r}.")
        keys += [own[role] for own in targets for role in ("scored", "segments") if role in own]
        self.columns = set(COLUMNS) if x is None else {owners[k] for k in keys if k in owners}

    def among(self, tensors: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [tensor for tensor in tensors if tensor["column"] in self.columns]

    def of(self, batch: dict[str, Any]) -> Any:
        if self.x is None:
            return batch
        x = _each_key(self.x, batch.__getitem__)
        if self.y is None:
            # Keras would take a bare tuple for (x, y).
            return (x,) if isinstance(x, tuple) else x
        targets = {key: self._target(batch, key) for key in _keys_in(self.y)}
        y = _each_key(self.y, lambda key: targets[key][0])
        if not any(is_weighed for _, _, is_weighed in targets.values()):
            return x, y
        return x, y, _each_key(self.y, lambda key: targets[key][1])

    def _target(self, batch: dict[str, Any], key: str) -> tuple[Any, Any, bool]:
        """The target, its weights, and whether any of those can be 0."""
        y, column = batch[key], COLUMNS.get(key, {})
        shifts = self.shift and "sequence" in column
        # A loss takes the last axis for features, unless it varies or holds labels.
        axes = max(y.ndim - 2, int(shifts), *(axis + 1 for axis in column.get("axes", [])), 0)
        axes = y.ndim - 1 if "ignores" in column else axes
        real = scored = _OPS.ones_like(y[(..., *[0] * (y.ndim - 1 - axes))], dtype=bool)
        if "mask" in column:
            places = [slice(None) if axis in column["axes"] else None for axis in range(axes)]
            real = real & batch[column["mask"]][(slice(None), *places)]
        if "valid" in column:
            real = real & _OPS.all(batch[column["valid"]], tuple(range(1 + axes, y.ndim)))
        if "scored" in column:
            scored = scored & _beside(batch[column["scored"]], real)
        if shifts:
            real, scored = real & _moved_left(real), _moved_left(scored)
            if "segments" in column:
                ids = batch[column["segments"]]
                real = real & _beside(ids == _moved_left(ids), real)
            blank = _OPS.zeros_like(y) + _IGNORED if "ignores" in column else _OPS.zeros_like(y)
            y = _OPS.where(_beside(real, y), _moved_left(y), blank)
        can_be_zero = shifts or self.fills or {"mask", "valid", "scored", "ignores"} & set(column)
        if not self.weights:
            return y, None, False
        if "ignores" in column:
            real = real & (y != _IGNORED)
        counted = real & scored
        if self.fills:
            counted = counted & _beside(batch[SAMPLE_WEIGHT] > 0, real)
        # A weight of 0 does not stop a label of -100, or a NaN, from spoiling the loss.
        y = _OPS.where(_beside(real, y), y, _OPS.zeros_like(y))
        return y, _OPS.cast(counted, "float32"), bool(can_be_zero)


def _beside(flags: Any, values: Any) -> Any:
    """`flags` with axes of length 1 after its own, so that it has as many as `values`."""
    return flags[(..., *[None] * (values.ndim - flags.ndim))]


def _moved_left(batch: Any) -> Any:
    return _OPS.concat([batch[:, 1:], _OPS.zeros_like(batch[:, :1])], 1)


# --------------------------------------------------------------------------------------------------
# The forms that x and y may take.


def _each_key(keys: Any, value_of: Any) -> Any:
    """`keys` is one key, several in order, or a mapping from a model's names to keys."""
    if isinstance(keys, (list, tuple)):
        return tuple(map(value_of, keys))
    if hasattr(keys, "items"):
        return {name: value_of(key) for name, key in keys.items()}
    return value_of(keys)


def _keys_in(keys: Any) -> list[str]:
    found: list[str] = []
    if keys is not None:
        _each_key(keys, found.append)
    return found
