"""Applies a Hemline plan to a tf.data.Dataset of your own. Needs only TensorFlow.

batches = apply_plan(dataset, batch_size=32)

`dataset` gives single examples, as dicts with the columns below. Their shapes may be unknown, and a
jagged column is a tf.RaggedTensor. They must be as the plan saw them: after any transforms, and
without nulls. The batches have the keys and shapes of loader.py's, and your own dtypes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tensorflow as tf

# <spec>
OVERFLOW = "error"
OVERLAP = 0
LEFT = False
MAIN = 0
LIMITS: list[int] = []
WIDTHS: list[list[int]] = []
SEGMENTS = 1
COLUMNS: dict[str, dict[str, Any]] = {}
# </spec>

Example = dict[str, Any]


def apply_plan(dataset: Any, batch_size: int, drop_remainder: bool = False) -> Any:
    """With drop_remainder the batch axis is static too, and each bucket's last rows may be lost."""
    examples = _map(dataset, _shaped)
    if OVERFLOW == "drop":
        examples = examples.filter(_as_is(lambda one: tf.reduce_any(_holding(one))))
    if OVERFLOW == "split":
        examples = examples.flat_map(_as_is(_pieces))
    examples = _map(examples, _cut)
    # <ragged>
    examples = examples.ragged_batch(batch_size, drop_remainder)
    # </ragged>
    # <pack>
    examples = examples.ragged_batch(_PACK_WINDOW).flat_map(_as_is(_packs))
    examples = examples.batch(batch_size, drop_remainder)

    # </pack>
    # <padded>
    def bucket_of(one: Example) -> Any:
        return tf.argmax(_holding(one))

    def batches(bucket: Any, window: Any) -> Any:
        padded = _map(window, lambda one: _padded(one, tf.unstack(tf.constant(WIDTHS)[bucket])))
        return padded.batch(batch_size, drop_remainder)

    if len(WIDTHS) == 1:
        examples = _map(examples, lambda one: _padded(one, WIDTHS[0]))
        examples = examples.batch(batch_size, drop_remainder)
    else:
        examples = examples.group_by_window(_as_is(bucket_of), _as_is(batches), batch_size)
    # </padded>
    return examples.prefetch(tf.data.AUTOTUNE)


def _as_is(function: Callable[..., Any]) -> Any:
    """Nothing here branches on a tensor, so AutoGraph would only slow the start."""
    return tf.autograph.experimental.do_not_convert(function)


def _map(dataset: Any, function: Callable[[Example], Example]) -> Any:
    return dataset.map(_as_is(function))


def _axes(column: dict[str, Any]) -> list[tuple[int, int]]:
    """Each axis that varies, with its dimension."""
    return [(axis, own) for axis, own in enumerate(column["dimensions"]) if own is not None]


def _slice(value: Any, axis: int, *bounds: Any) -> Any:
    return value[(slice(None),) * axis + (slice(*bounds),)]


def _shaped(example: Example) -> Example:
    return {
        name: example[name] if column["jagged"] else tf.ensure_shape(example[name], column["shape"])
        for name, column in COLUMNS.items()
    }


def _shape(value: Any) -> Any:
    ragged = isinstance(value, tf.RaggedTensor)
    return value.bounding_shape(out_type=tf.int32) if ragged else tf.shape(value)


def _lengths(example: Example) -> Any:
    """The longest list on each dimension."""
    lengths = [0] * len(LIMITS)
    for name, column in COLUMNS.items():
        for axis, dimension in _axes(column):
            lengths[dimension] = tf.maximum(lengths[dimension], _shape(example[name])[axis])
    return tf.convert_to_tensor(lengths, tf.int32)


def _holding(example: Example) -> Any:
    """For each bucket, whether it holds the example."""
    widths = tf.minimum(
        tf.constant(WIDTHS, tf.int32)[:, : len(LIMITS)], tf.constant(LIMITS, tf.int32)
    )
    return tf.reduce_all(_lengths(example) <= widths, 1)


def _changed(example: Example, change: Callable[[Any, int, int, dict[str, Any]], Any]) -> Example:
    out = dict(example)
    for name, column in COLUMNS.items():
        for axis, dimension in _axes(column):
            out[name] = change(out[name], axis, dimension, column)
    return out


def _pieces(example: Example) -> Any:
    """Divides an example along the first dimension on which it is too long."""
    lengths, limits = (
        tf.concat([own, [1]], 0) for own in (_lengths(example), tf.constant(LIMITS, tf.int32))
    )
    along = tf.argmax(lengths > limits, output_type=tf.int32)
    end = tf.where(lengths[along] > limits[along], lengths[along] - OVERLAP, 1)

    def piece(start: Any) -> Example:
        def window(value: Any, axis: int, own: int, _: Any) -> Any:
            stop = tf.where(along == own, start + limits[own], lengths[own])
            return _slice(value, axis, tf.where(along == own, start, 0), stop)

        return _changed(example, window)

    starts = tf.range(0, end, tf.maximum(1, limits[along] - OVERLAP))
    return tf.data.Dataset.from_tensor_slices(starts).map(_as_is(piece))


def _cut(example: Example) -> Example:
    if not OVERFLOW.startswith("keep"):
        message = ["An example is too long for the plan. Its lengths:", _lengths(example)]
        with tf.control_dependencies([tf.Assert(tf.reduce_any(_holding(example)), message)]):
            return {name: tf.identity(value) for name, value in example.items()}
    # The narrowest bucket that holds it once it is cut, or else the narrowest for its main length.
    kept = tf.minimum(_lengths(example), tf.constant(LIMITS, tf.int32))
    widths = tf.constant(WIDTHS, tf.int32)[:, : len(LIMITS)]
    fits = tf.cast(kept <= widths, tf.int32)
    bucket = tf.argmax(tf.reduce_min(fits, 1) + tf.reduce_sum(fits[:, MAIN : MAIN + 1], 1))

    def cut(value: Any, axis: int, dimension: int, column: dict[str, Any]) -> Any:
        most = tf.minimum(widths[bucket, dimension], LIMITS[dimension])
        if "ends" in column:
            opening, closing = column["ends"]
            head = tf.maximum(0, most - closing)
            head = tf.minimum(head, opening) if OVERFLOW == "keep-end" else head
            return tf.concat(
                [value[:head], value[tf.maximum(head, tf.size(value) - most + head) :]], 0
            )
        return _slice(value, axis, *((-most, None) if OVERFLOW == "keep-end" else (most,)))

    return _changed(example, cut)


# <padded>
def _pad(value: Any, shape: list[Any], pad: Any) -> Any:
    """Pads on the right, and for the left does so between two reversals."""
    pad = tf.constant(pad, value.dtype)
    flip = (slice(None, None, -1 if LEFT else 1),) * len(shape)
    if isinstance(value, tf.RaggedTensor):
        padded = value[flip].to_tensor(pad, shape=tf.stack(shape))
    else:
        room = [[0, width - tf.shape(value)[axis]] for axis, width in enumerate(shape)]
        padded = tf.pad(value[flip], room, constant_values=pad)
    static = [length if isinstance(length, int) else None for length in shape]
    return tf.ensure_shape(padded[flip], static)


def _padded(example: Example, widths: list[Any]) -> Example:
    out = dict(example)
    for name, column in COLUMNS.items():
        value, axes = example[name], _axes(column)
        if not axes:
            continue
        shape = [
            n if own is None else widths[own]
            for n, own in zip(column["shape"], column["dimensions"])
        ]
        out[name] = _pad(value, shape, column["pad"])
        real = _pad(tf.ones_like(value, tf.bool), shape, False)
        out[column["mask"]] = tf.reduce_any(
            real, [axis for axis in range(len(shape)) if axis not in column["mask_axes"]]
        )
        lengths = [tf.cast(_shape(value)[axis], tf.int64) for axis, _ in axes]
        out[column["length"]] = tf.stack(lengths) if len(axes) > 1 else lengths[0]
        for axis, key in column["row_lengths"].items():
            out[key] = _pad(value.row_lengths(axis), shape[:axis], 0)
    return out


# </padded>
# <pack>
# Hemline plans packs from all the lengths. A stream shows only some, so these are less full.
_PACK_WINDOW = 1024


def _packs(window: Example) -> Any:
    """Packs some examples, the longest first, each into the fullest pack that has room."""
    width, slots = WIDTHS[0]
    lead = next(name for name, column in COLUMNS.items() if _axes(column))
    lead_axis = _axes(COLUMNS[lead])[0][0]
    lengths = tf.cast(window[lead].nested_row_lengths()[lead_axis], tf.int32)
    count = tf.cast(window[lead].nrows(), tf.int32)
    lengths = tf.reshape(lengths, [count, -1])[:, 0]
    order = tf.argsort(lengths, direction="DESCENDING", stable=True)

    def place(state: Any, length: Any) -> Any:
        used, held, _ = state
        pack = tf.argmax(
            tf.where((used + length <= width) & (held < SEGMENTS), used + held, -1),
            output_type=tf.int32,
        )
        chosen = tf.one_hot(pack, count, dtype=tf.int32)
        return used + chosen * length, held + chosen, pack

    empty = tf.zeros([count], tf.int32)
    packs = tf.scan(_as_is(place), tf.gather(lengths, order), (empty, empty, tf.constant(0)))[2]

    def join(pack: Any) -> Example:
        rows = tf.sort(tf.boolean_mask(order, packs == tf.cast(pack, tf.int32)))
        own = tf.gather(lengths, rows)
        ids = tf.repeat(tf.range(tf.size(rows)) + 1, own)
        positions = tf.ragged.range(own).values
        out = {}
        for name, column in COLUMNS.items():
            value, axes = tf.gather(window[name], rows), _axes(column)
            axis, room, left = (axes[0][0], width, LEFT) if axes else (0, slots, False)
            shape = [n or width for n in column["shape"]] if axes else [slots, *column["shape"]]
            if axes:
                # With the packed axis after the rows, a mask over both joins the sequences.
                others = [at + 1 for at in range(len(shape)) if at != axis]
                value = tf.transpose(value.to_tensor(shape=[None, *shape]), [0, axis + 1, *others])
                value = tf.boolean_mask(value, tf.sequence_mask(own, width))
                out[column["ids"]] = _fill(ids, width, left, 0)
                out[column["positions"]] = _fill(positions, width, left, 0)
            back = [*range(1, axis + 1), 0, *range(axis + 1, len(shape))]
            out[name] = tf.ensure_shape(
                tf.transpose(_fill(value, room, left, column["pad"]), back), shape
            )
            out[column["mask"]] = _fill(tf.ones(tf.shape(value)[:1], tf.bool), room, left, False)
            out[column["length"]] = tf.shape(value, tf.int64)[0]
        return out

    return tf.data.Dataset.range(tf.cast(tf.reduce_max(packs), tf.int64) + 1).map(_as_is(join))


def _fill(items: Any, room: int, left: bool, pad: Any) -> Any:
    pad, spare = tf.constant(pad, items.dtype), room - tf.shape(items)[0]
    sides = [[spare, 0] if left else [0, spare]] + [[0, 0]] * (items.shape.rank - 1)
    return tf.ensure_shape(tf.pad(items, sides, constant_values=pad), [room, *items.shape[1:]])


# </pack>
