"""Pads lists of unequal lengths into one array."""

from __future__ import annotations

from typing import Any

import numpy as np


def _longest(rows: Any, depth: int) -> list[int]:
    """The greatest length on each of the first `depth` axes of `rows`, which may be jagged."""
    if depth == 0 or (isinstance(rows, np.ndarray) and rows.ndim >= depth):
        return list(np.shape(rows)[:depth])
    inner = [_longest(row, depth - 1) for row in rows] if depth > 1 else []
    return [len(rows), *(max((own[at] for own in inner), default=0) for at in range(depth - 1))]


def _padded(rows: list[Any], shape: list[int], depth: int, pad: Any, left: bool = False) -> Any:
    """The rows in an array of `shape`, and where the real ones are on their first `depth` axes."""
    values = np.full([len(rows), *shape], pad)
    real = np.zeros([len(rows), *shape[:depth]], bool)

    def put(own: Any, place: tuple[int, ...]) -> None:
        axis = len(place) - 1
        if axis == depth - 1 or (isinstance(own, np.ndarray) and own.ndim == len(shape) - axis):
            sides = zip(shape[axis:depth], _longest(own, depth - axis))
            part = [slice(width - size, None) if left else slice(size) for width, size in sides]
            real[(*place, *part)] = True
            if len(own):
                values[(*place, *part)] = own
        else:
            for at, item in enumerate(own, shape[axis] - len(own) if left else 0):
                put(item, (*place, at))

    for number, row in enumerate(rows):
        put(row, (number,))
    return values, real
