"""Loads the TFRecord shards beside this file as a tf.data.Dataset. Needs only TensorFlow.

load = runpy.run_path("FOLDER/loader.py")["load"]
model.fit(load("train", batch_size=32, shuffle=True, x="words", y="tags"))
"""

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import tensorflow as tf

from load_arguments import _batch_sizes, _shards_of
from model_inputs import _ModelInputs
from spec import (
    COLUMNS,
    COMPRESSION,
    FEATURES,
    IMAGES,
    MASKS,
    MOST_OPEN_SHARDS,
    RECORD_OVERHEAD_BYTES,
    SAMPLE_WEIGHT,
    SEGMENTS,
    SHARD_FOLDER,
    SHUFFLE_BYTES,
)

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
        shuffling = (seed, seed + index, share) if shuffle else None
        records, count = _records(shards, shard, data_dir, shuffling)
        if shard and not fills:
            count = rows // workers
            records = records.take(count)
        batches = _batches(records, count, index, size, remainder, inputs)
        if fills and len(batches) * (size or 1) * workers < rows:
            # Another worker has a row more, which takes a step of its own.
            first = _records(shards, None, data_dir)[0].take(1)
            batches = batches.concatenate(_batches(first, 1, index, size, "idle", inputs))
        datasets.append(batches)
    if len(datasets) > 1:
        datasets = [_mix(datasets, seed if shuffle else None, each_epoch=shard is None)]
    options = tf.data.Options()
    if shard:
        options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.OFF
    return datasets[0].prefetch(tf.data.AUTOTUNE).with_options(options)


# <pack>
def attention_mask(segment_ids: tf.Tensor, causal: bool = False) -> tf.Tensor:
    """[..., width, width] bools: true where a query and a key are in one sequence of the pack.

    Pass it as MultiHeadAttention's attention_mask, and embed COL_positions in place of a range.
    """
    mask = (segment_ids[..., :, None] == segment_ids[..., None, :]) & (segment_ids[..., None] > 0)
    places = tf.range(tf.shape(segment_ids)[-1])
    return mask & (places[:, None] >= places) if causal else mask


# </pack>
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
    # <compressed>
    # Padding may compress a thousandfold, so the first records of each bucket are measured.
    measured = 0
    for bucket in {own[1] for own in shards}:
        own_shards = _shards_of(split, bucket)
        first = _records(own_shards[:1], None, data_dir)[0].take(16).as_numpy_iterator()
        sizes = [len(record) for record in first]
        measured += sum(own[2] for own in own_shards) * sum(sizes) // len(sizes)
    total = max(8 * total, measured)
    # </compressed>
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
) -> tuple[tf.data.Dataset, int]:
    """Serialized records, and their number.

    `shuffle` has a seed for the order of the shards, a seed for the order of the records, and the
    share of the records that the shuffle buffer holds.
    """
    parts = _part([own[2] for own in shards], *(shard or (0, 1)))
    count = sum(part[3] for part in parts)
    paths = tf.constant([_checked_path(shards[part[0]], data_dir) for part in parts], tf.string)
    ranges = tf.constant([part[1:] for part in parts], tf.int64, [len(parts), 3])
    files = tf.data.Dataset.from_tensor_slices((paths, ranges))

    def read(path: tf.Tensor, own: tf.Tensor) -> tf.data.Dataset:
        records = tf.data.TFRecordDataset(path, COMPRESSION)
        return records.skip(own[0]).shard(own[1], 0).take(own[2]) if shard else records

    if shuffle is None and shard is None:
        return tf.data.TFRecordDataset(paths, COMPRESSION), count
    if shuffle is None or count == 0:
        return files.flat_map(_traced_as_is(read)), count
    # A buffer cannot mix rows that lie further apart than its size, so shards fill it in turns.
    at_once = min(len(parts), 8 if shuffle[2] == 1 else MOST_OPEN_SHARDS)
    records = files.shuffle(len(parts), shuffle[0]).interleave(_traced_as_is(read), at_once)
    held = min(count, max(16, int(count * shuffle[2])))
    return records.shuffle(held, shuffle[1]), count


def _batches(
    records: tf.data.Dataset,
    count: int,
    bucket: int,
    size: int | None,
    remainder: str,
    inputs: _ModelInputs,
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
        # The length is asserted on batches, since asserting it on records is a tenth slower.
        return _with_length(parsed, count // size if drop else -(-count // size))
    # unbatch crashes the process on a tensor with no elements, and would keep a batch's padding.
    shapes = [spec.shape for spec in tf.nest.flatten(parsed.element_spec)]
    if any(0 in shape or (inputs.x is not None and None in shape[1:]) for shape in shapes):
        return _with_length(records.map(_traced_as_is(parse_one)), count)
    return _with_length(parsed.unbatch(), count)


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


# <padded>
def _parse_padded(batch: tf.Tensor, bucket: int, inputs: _ModelInputs) -> dict[str, Any]:
    features = inputs.among(FEATURES)
    spec: dict[str, Any] = {}
    for feature in features:
        shape = [] if feature["encoding"] == "raw" else feature["shapes"][bucket]
        spec[feature["key"]] = tf.io.FixedLenFeature(shape, _STORED[feature["encoding"]])
        # <compact>
        if "pad" in feature:
            spec[feature["key"]] = tf.io.RaggedFeature(_STORED[feature["encoding"]])
        # </compact>
    # <pack>
    groups = [group for group in SEGMENTS if inputs.columns.intersection(group["columns"])]
    for group in groups:
        # <full>
        for key in group["ids"][0], group["positions"][0]:
            spec[key] = tf.io.FixedLenFeature([group["width"]], tf.int64)
        # </full>
        # <compact>
        spec[group["lengths"]] = tf.io.RaggedFeature(tf.int64)
        # </compact>
    # </pack>
    parsed = tf.io.parse_example(batch, spec)
    rows = tf.size(batch) if batch.shape[0] is None else batch.shape[0]
    out = {}
    for feature in features:
        # <compact>
        if "pad" in feature:
            continue
        # </compact>
        values = _decode(parsed[feature["key"]], feature)
        out[feature["name"]] = tf.reshape(values, [rows, *feature["shapes"][bucket]])
    # <images>
    for image in inputs.among(IMAGES):
        out[image["name"]] = _decode_images(out[image["name"]], image, image["shapes"][bucket])
    # </images>
    for mask in inputs.among(MASKS):
        out[mask["name"]] = _mask(out, mask, mask["shapes"][bucket])
    # <compact>
    for feature in features:
        if "pad" in feature:
            mask = MASKS[feature["mask"]]
            out[feature["name"]] = _pad(parsed[feature["key"]], feature, mask, out, bucket)
    # </compact>
    # <pack>
    for group in groups:
        # <full>
        ids, positions = (tf.cast(parsed[group[key][0]], tf.int32) for key in ("ids", "positions"))
        # </full>
        # <compact>
        lengths = tf.cast(parsed[group["lengths"]], tf.int32)
        real = out[COLUMNS[min(inputs.columns.intersection(group["columns"]))]["mask"]]
        ids = tf.repeat(tf.ragged.range(lengths.row_lengths()).values + 1, lengths.values)
        ids = _spread(ids, real, tf.constant(0))
        positions = _spread(tf.ragged.range(lengths.values).values, real, tf.constant(0))
        # </compact>
        for ids_key, positions_key in zip(group["ids"], group["positions"]):
            out[ids_key], out[positions_key] = ids, positions
    # </pack>
    return out


def _mask(out: dict[str, Any], mask: dict[str, Any], shape: list[int]) -> tf.Tensor:
    """True over real values. It comes from the lengths, since a real value may equal the pad."""
    axes = mask["axes"]
    lengths = tf.reshape(out[mask["length"]], [-1, len(mask["ragged"])])
    result = None
    for at, axis in enumerate(mask["ragged"]):
        # A jagged axis has a length for each list above it, and any other axis one for the row.
        jagged = axis in mask["row_lengths"]
        length = out[mask["row_lengths"][axis]] if jagged else lengths[:, at]
        above = list(shape[:axis]) if jagged else []
        length = tf.reshape(length, [-1, *above] + [1] * (len(axes) - len(above)))
        places = tf.range(shape[axis], dtype=tf.int64)
        places = places[::-1] if mask["left"] else places
        real = tf.reshape(places, [-1] + [1] * (len(axes) - 1 - axes.index(axis))) < length
        result = real if result is None else result & real
    static = [out[mask["length"]].shape[0], *(shape[axis] for axis in axes)]
    return tf.ensure_shape(result, static)


# </padded>
# <images>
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


# </images>
# <compact>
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


# </compact>
# <ragged>
def _parse_ragged(batch: tf.Tensor, bucket: int, inputs: _ModelInputs) -> dict[str, Any]:
    features = inputs.among(FEATURES)
    spec = {}
    for feature in features:
        stored = _STORED[feature["encoding"]]
        spec[feature["key"]] = tf.io.RaggedFeature(stored, row_splits_dtype=tf.int64)
        if None not in feature["shape"]:
            shape = [] if feature["encoding"] == "raw" else feature["shape"]
            spec[feature["key"]] = tf.io.FixedLenFeature(shape, stored)
        for key in feature["row_lengths"]:
            spec[key] = tf.io.RaggedFeature(tf.int64, row_splits_dtype=tf.int64)
        if feature["shape_key"] is not None:
            spec[feature["shape_key"]] = tf.io.FixedLenFeature([len(feature["shape"])], tf.int64)
    parsed = tf.io.parse_example(batch, spec)
    rows = tf.size(batch) if batch.shape[0] is None else batch.shape[0]
    out = {feature["name"]: _nest(parsed, feature, rows) for feature in features}
    # Keras's losses take no ragged tensors, so x and y are padded to the batch's longest.
    for feature in features if inputs.x is not None else []:
        if None in feature["shape"]:
            ragged, column = out[feature["name"]], COLUMNS[feature["column"]]
            pad = _decode(tf.constant([feature["pad"]], _STORED[feature["encoding"]]), feature)
            real = ragged.with_flat_values(tf.ones(tf.shape(ragged.flat_values)[:1], tf.bool))
            out[feature["name"]] = ragged.to_tensor(tf.reshape(pad, []))
            out[column["mask"]] = real.to_tensor(False)
            if "length" in column:
                out[column["length"]] = ragged.row_lengths()
    return out


def _nest(parsed: dict[str, Any], feature: dict[str, Any], rows: Any) -> Any:
    """Rebuilds a batch of one column from its flat values."""
    shape, stored, raw = feature["shape"], parsed[feature["key"]], feature["encoding"] == "raw"
    if None not in shape:
        return tf.reshape(_decode(stored, feature), [rows, *shape])
    values = _decode(tf.strings.reduce_join(stored.values) if raw else stored.values, feature)
    if shape == [None] and not raw:
        splits = tf.reshape(stored.row_splits, [rows + 1])
        return tf.RaggedTensor.from_row_splits(values, splits, validate=False)
    last = max(axis for axis, length in enumerate(shape) if length is None)

    # The length of every list in the batch, for each axis down to the last that varies.
    if feature["row_lengths"]:
        lists = [parsed[key] for key in feature["row_lengths"]]
        lengths = [lists[0].row_lengths(), *(level.values for level in lists)]
    else:
        if feature["shape_key"] is not None:
            sizes = tf.unstack(parsed[feature["shape_key"]], axis=1)
        else:
            cells = stored.row_lengths()
            if raw:
                cells = tf.cast(tf.strings.length(stored.values), tf.int64) // values.dtype.size
            unknown = cells // tf.TensorShape([n or 1 for n in shape]).num_elements()
            sizes = [unknown if n is None else tf.ones_like(unknown) * n for n in shape]
        lengths, above = [], tf.ones_like(sizes[0])
        for size in sizes[: last + 1]:
            lengths.append(tf.repeat(size, above))
            above *= size

    result = tf.reshape(values, [-1, *shape[last + 1 :]])
    lengths[0] = tf.reshape(lengths[0], [rows])
    for axis in range(last, -1, -1):
        if shape[axis] is None:
            result = tf.RaggedTensor.from_row_lengths(result, lengths[axis])
        else:
            count = rows if axis == 0 else tf.size(lengths[axis])
            result = tf.RaggedTensor.from_uniform_row_length(
                result, tf.constant(shape[axis], tf.int64), tf.cast(count, tf.int64)
            )
    return result


_parse = _parse_ragged
# </ragged>
# <padded>
_parse = _parse_padded
# </padded>
