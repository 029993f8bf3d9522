"""Some rows of one column, as in Arrow: flat values, and the lengths of the lists on each axis."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .plan import TEXT_DTYPES

Array = NDArray[Any]
NO_LIST = -1


def offsets_of(counts: Array) -> Array:
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def ranges(starts: Array, counts: Array) -> Array:
    """The `counts[i]` numbers from each `starts[i]`, one run after another."""
    offsets = offsets_of(counts)
    numbers: Array = np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])
    return numbers


def rows_holding(lengths: Sequence[Array], items: Array) -> Array:
    """The row of each of `items`, which lie below the axes that have these `lengths`."""
    for own in reversed(lengths):
        items = np.searchsorted(np.cumsum(own), items, side="right")
    return items


def filled_with(value: Any, count: int, dtype: str) -> Array:
    """Text is held as bytes objects. A number may be given as text, as in a plan."""
    if dtype not in TEXT_DTYPES:
        return np.full(count, float(value) if "float" in dtype else int(value), dtype)
    values = np.empty(count, object)
    values.fill(value.encode())
    return values


def with_nulls(values: Array, valid: Array, column: dict[str, Any]) -> Array:
    """Spreads `values` over the valid places, and puts the pad value in the others."""
    if len(values) == len(valid):
        return values
    spread = filled_with(column["padValue"], len(valid), column["dtype"])
    spread[valid] = values
    return spread


@dataclass
class Column:
    """Level 0 is the rows, and each axis leads to the next. The last level is the values."""

    # By axis. A null list is empty.
    lengths: list[Array]
    # By level, false for a null.
    valid: list[Array]
    values: Array

    @staticmethod
    def joined(parts: Sequence[Column]) -> Column:
        return Column(
            [np.concatenate(own) for own in zip(*(part.lengths for part in parts))],
            [np.concatenate(own) for own in zip(*(part.valid for part in parts))],
            np.concatenate([part.values for part in parts]),
        )

    def edges(self, level: int | None = None) -> Array:
        """Where each row starts on a level, by default the last, and where the last row ends."""
        edges: Array = np.arange(len(self.valid[0]) + 1)
        for lengths in self.lengths[:level]:
            edges = offsets_of(lengths)[edges]
        return edges

    def cells(self) -> Array:
        """For each row, its values, null or not."""
        cells: Array = np.diff(self.edges()) * math.prod(self.values.shape[1:])
        return cells

    def nulls(self, level: int) -> Array:
        """For each row, its nulls on a level."""
        rows = rows_holding(self.lengths[:level], np.flatnonzero(~self.valid[level]))
        return np.bincount(rows, minlength=len(self.valid[0]))

    def has_nulls(self) -> Array:
        """For each row, whether it has one on any level."""
        found: Array = np.any([self.nulls(level) for level in range(len(self.valid))], 0)
        return found

    def longest(self, axis: int, with_null_lists: bool = True) -> Array:
        """For each row, its longest list on an axis, or NO_LIST."""
        lengths, edges = self.lengths[axis], self.edges(axis)
        if not with_null_lists:
            lengths = np.where(self.valid[axis], lengths, NO_LIST)
        has_lists = np.diff(edges) > 0
        longest = np.full(len(has_lists), NO_LIST)
        longest[has_lists] = np.maximum.reduceat(lengths, edges[:-1][has_lists])
        return longest

    def take(
        self, rows: Array, window: Callable[[int, Array, Array], tuple[Array, Array]] | None = None
    ) -> Column:
        """`window` gives the start and the count to keep of each list on an axis.

        It is told the axis, the lists' lengths, and the place in `rows` that each list is under.
        """
        lengths: list[Array] = []
        valid: list[Array] = []
        items = rows
        owners: Array = np.arange(len(rows))
        for axis, own in enumerate(self.lengths):
            owners = np.repeat(owners, lengths[-1]) if lengths else owners
            starts, counts = window(axis, own[items], owners) if window else (0, own[items])
            lengths.append(counts)
            valid.append(self.valid[axis][items])
            items = ranges(offsets_of(own)[items] + starts, counts)
        return Column(lengths, [*valid, self.valid[-1][items]], self.values[items])

    def folded(self, shape: list[int | None]) -> Column:
        """With the axes below the last one that varies as a second axis of the values."""
        depth = max((axis + 1 for axis, length in enumerate(shape) if length is None), default=0)
        blocks = len(self.valid[depth]), math.prod(length or 0 for length in shape[depth:])
        valid = [*self.valid[:depth], self.valid[-1].reshape(blocks)]
        return Column(self.lengths[:depth], valid, self.values.reshape(blocks))
