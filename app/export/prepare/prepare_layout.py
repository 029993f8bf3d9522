"""Cuts and pads the rows as the training data was."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from numpy_padding import _longest, _padded
from pinned import FILLS_NULLS, LAYOUT, LIMITS, MULTIPLE_OF, OVERFLOW, OVERLAP, WIDTHS
from prepare_values import _across, _plain, _text


def _records(row: dict[str, Any]) -> list[dict[str, Any]]:
    """A row's columns in their dtypes, and within their lengths. A divided row gives several."""
    record = {}
    for name, column in LAYOUT.items():
        source = column.get("valid_of", name)
        if source in row and (row[source] is not None or FILLS_NULLS):
            value = _without_nulls(row[source], column) if FILLS_NULLS else row[source]
            # <pack>
            value = [value] if "in_slots" in column else value
            # </pack>
            record[name] = _typed(value, name, column, column["shape"])
    records = [record]
    for dimension, (length, limit) in enumerate(zip(_lengths(record), LIMITS)):
        if limit is not None and length > limit:
            records = [part for own in records for part in _fitted(own, dimension, length, limit)]
    return records


def _without_nulls(value: Any, column: dict[str, Any]) -> Any:
    """Nulls become the pad value or, for a column that says which values are valid, False."""

    def whole(own: Any, shape: list[Any]) -> Any:
        own = [None] * (shape[0] or 0) if own is None and shape else own
        return [whole(item, shape[1:]) for item in own] if isinstance(own, list) else own

    value = whole(_plain(value), column["shape"]["in_slots" in column :])
    if "valid_of" in column:
        return _across(lambda own: own is not None, value)
    return _across(lambda own: column["pad"] if own is None else own, value)


def _typed(value: Any, name: str, column: dict[str, Any], shape: list[Any]) -> Any:
    """An array or, where lists of unequal lengths may lie side by side, lists of arrays."""
    if len(column["shape"]) - len(shape) < column.get("jagged", 0):
        return [_typed(item, name, column, shape[1:]) for item in value]
    given = value if isinstance(value, np.ndarray) else np.array(_plain(value), object)
    if given.size == 0 and given.ndim < len(shape):
        given = given.reshape([*given.shape, *(size or 0 for size in shape[given.ndim :])])
    fits = given.ndim == len(shape) and all(a in (None, b) for a, b in zip(shape, given.shape))
    if not fits:
        raise ValueError(f"{name!r} has the shape {list(given.shape)}, and needs {shape}.")
    if given.dtype == object and any(item is None for item in given.flat):
        raise ValueError(f"{name!r} holds a None, which the training data did not. Replace it.")
    if column["dtype"] == "object":
        texts = [own if isinstance(own, bytes) else _text(own).encode() for own in given.flat]
        return np.array(texts, object).reshape(given.shape)
    try:
        typed = given.astype(column["dtype"])
        if typed.dtype.kind == "f" or (typed == given).all():
            return typed
    except (ValueError, TypeError, OverflowError):
        pass
    raise ValueError(f"{name!r} holds a value that is no {column['dtype']}. Correct it.")


def _lengths(record: dict[str, Any]) -> list[int]:
    """A record's length along each dimension, which is some axes that are cut and padded as one."""
    found: list[dict[str, int]] = [{} for _ in LIMITS]
    for name, value in record.items():
        dimensions = LAYOUT[name]["dimensions"]
        for dimension, length in zip(dimensions, _longest(value, len(dimensions))):
            if dimension is not None:
                found[dimension][name] = length
    for lengths in found:
        if len(set(lengths.values())) > 1 and not FILLS_NULLS:
            raise ValueError(f"These columns must be equally long, and are not: {lengths}.")
    return [max(lengths.values(), default=0) for lengths in found]


def _fitted(record: dict[str, Any], dimension: int, length: int, limit: int) -> Any:
    """The pieces of a record that is too long, or its one cut piece."""
    names = [name for name in record if dimension in LAYOUT[name]["dimensions"]]
    problem = f"{names[0]!r} has the length {length}, and the model takes {limit}."
    if OVERFLOW == "error":
        raise ValueError(f"{problem} Shorten it, or convert with --overflow and export again.")
    if OVERFLOW == "drop":
        warnings.warn(f"{problem} Training left such rows out. Its start is kept.", stacklevel=2)

    def kept(own: Any, axis: int, start: int, ends: list[int]) -> Any:
        if axis > 0 and isinstance(own, list):
            return [kept(item, axis - 1, start, ends) for item in own]
        places = list(range(own.shape[axis] if axis else len(own)))
        if OVERFLOW == "split":
            places = places[start : start + limit]
        elif len(places) > limit:
            # The special tokens at both ends stay.
            head = min(ends[0] if OVERFLOW == "keep-end" else limit, max(0, limit - ends[1]))
            places = places[:head] + places[len(places) - limit + head :]
        return [own[at] for at in places] if isinstance(own, list) else own.take(places, axis)

    pieces = []
    for start in range(0, length - OVERLAP, limit - OVERLAP) if OVERFLOW == "split" else [0]:
        pieces.append(dict(record))
        for name in names:
            for axis, own in enumerate(LAYOUT[name]["dimensions"]):
                if own == dimension:
                    ends = LAYOUT[name].get("ends", [0, 0])
                    pieces[-1][name] = kept(pieces[-1][name], axis, start, ends)
    return pieces


def _batch(records: list[tuple[int, dict[str, Any]]], for_model: bool) -> dict[str, Any]:
    """Each record comes with the number of its example."""
    names = [name for name in LAYOUT if any(name in record for _, record in records)]
    if not names:
        raise ValueError(f"The examples give none of the columns {list(LAYOUT)}. Check their keys.")
    for number, record in records:
        if len(record) < len(names):
            lacking = [name for name in names if name not in record]
            raise ValueError(f"examples[{number}] gives no {lacking}, though others do. Add it.")
    longest = [max(own) for own in zip(*(_lengths(record) for _, record in records))]
    rounded = [-(-length // MULTIPLE_OF) * MULTIPLE_OF for length in longest]
    fitting = (own for own in WIDTHS if all(a <= b for a, b in zip(longest, own)))
    widths = next(fitting, [max(own) for own in zip(rounded, *WIDTHS[-1:])] if WIDTHS else longest)
    batch: dict[str, Any] = {}
    for name in names:
        column, rows = LAYOUT[name], [record[name] for _, record in records]
        if None not in column["shape"]:
            batch[name] = np.stack(rows)
        elif WIDTHS or for_model:
            batch.update(_with_padding(rows, name, column, widths))
        else:
            batch[name] = rows
    return batch


def _with_padding(rows: list[Any], name: str, column: dict[str, Any], widths: list[int]) -> Any:
    """A padded column, with its lengths and its mask."""
    dimensions, left = column["dimensions"], "left" in column
    shape = [size if at is None else widths[at] for size, at in zip(column["shape"], dimensions)]
    varying = [axis for axis, at in enumerate(dimensions) if at is not None]
    depth = varying[-1] + 1
    pad = column["pad"].encode() if column["dtype"] == "object" else column["pad"]
    values, real = _padded(rows, shape, depth, np.array(pad, column["dtype"]), left)
    if "mask" not in column:
        return {name: values}
    lengths = np.array([_longest(row, depth) for row in rows], np.int64)[:, varying]
    others = tuple(1 + axis for axis in range(depth) if axis not in column["mask_axes"])
    made = {name: values, column["mask"]: real.any(others)}
    made[column["length"]] = lengths if len(varying) > 1 else lengths[:, 0]
    # <jagged>
    for axis, key in column["row_lengths"].items():
        counts = [_list_lengths(row, axis) for row in rows]
        made[key] = _padded(counts, shape[:axis], axis, np.int64(0), left)[0]
    # </jagged>
    # <pack>
    # Each example has a pack to itself, so that its prediction keeps its place.
    if "ids" in column:
        made[column["ids"]] = real.astype(np.int32)
        made[column["positions"]] = (real.cumsum(1, np.int32) - 1) * real
    # </pack>
    return made


# <jagged>
def _list_lengths(value: Any, axis: int) -> Any:
    return [_list_lengths(item, axis - 1) for item in value] if axis else len(value)


# </jagged>
