"""Lays out what some records of one bucket keep of each column, under the keys of the format."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .columns import Array, Column, filled_with, ranges
from .plan import COLUMNS, PLAN, STORAGE, as_recorded, padded_shape, varying_axes
from .wire import feature


def padded(lengths: list[Array], shape: list[int], left: bool, items: Array, pad: Array) -> Array:
    """`items` lie below the axes that have these `lengths`. Each record gets `shape` on those."""
    places: Array = np.arange(len(lengths[0]))
    for counts, width in zip(lengths, shape):
        places = ranges(places * width + (width - counts if left else 0), counts)
    count = len(lengths[0]) * math.prod(shape[: len(lengths)])
    out = np.empty((count, *items.shape[1:]), items.dtype)
    out[...] = pad
    out[places] = items
    return out


def even_feature(key: str, numbers: Array, records: int) -> list[bytes]:
    """Of integers, as many in each record."""
    edges = np.arange(records + 1) * (numbers.size // records)
    return feature(key, "int64", numbers.ravel(), edges)


def column_features(index: int, column: Column, bucket: int) -> list[list[bytes]]:
    planned, stored = as_recorded(COLUMNS[index]), STORAGE["columns"][index]
    records, depth = len(column.valid[0]), len(column.lengths)
    shape = padded_shape(planned, bucket)
    # The slots of a pack are padded on the right whatever the side.
    left = PLAN["padSide"] == "left" and None in COLUMNS[index]["shape"]
    is_padded = "padding" in stored and not STORAGE.get("compact")
    real_shapes = np.tile(np.array(shape, np.int64), (records, 1))
    for axis in varying_axes(planned):
        real_shapes[:, axis] = np.maximum(0, column.longest(axis))

    tensors = [(stored["values"], column.values, planned["padValue"])]
    if "valid" in stored:
        tensors.append((stored["valid"], column.valid[-1], False))
    features = []
    for tensor, values, pad in tensors:
        edges = column.edges()
        if is_padded:
            fill = filled_with(pad, 1, tensor["dtype"])
            values = padded(column.lengths, shape, left, values, fill)
            edges = np.arange(records + 1) * math.prod(shape[:depth])
        nested = "rowLengthKeys" in tensor
        features.append(feature(tensor["key"], tensor["encoding"], values, edges, nested))
        # The keys that TFDS reads describe the tensor as it is stored, padding and all.
        if "shapeKey" in tensor:
            shapes = np.tile(shape, records) if is_padded else real_shapes
            features.append(even_feature(tensor["shapeKey"], shapes, records))
        for axis, key in enumerate(tensor.get("rowLengthKeys", []), 1):
            if is_padded:
                lists = np.full(records * math.prod(shape[:axis]), shape[axis])
                features.append(even_feature(key, lists, records))
            else:
                features.append(feature(key, "int64", column.lengths[axis], column.edges(axis)))

    padding: dict[str, Any] | None = stored.get("padding")
    if padding:
        lengths = real_shapes[:, varying_axes(planned)]
        features.append(even_feature(padding["length"], lengths, records))
        for own in padding["rowLengths"]:
            above, lists = column.lengths[: own["axis"]], column.lengths[own["axis"]]
            lists = padded(above, shape, left, lists, np.zeros(1, np.int64))
            features.append(even_feature(own["name"], lists, records))
    return features


def record_features(columns: list[Column], bucket: int) -> list[list[bytes]]:
    return [own for at, column in enumerate(columns) for own in column_features(at, column, bucket)]
