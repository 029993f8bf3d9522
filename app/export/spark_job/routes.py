"""Decides each row's fate: its records, their buckets, and what of the row each one keeps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .batches import Batch
from .columns import Array, Column, ranges
from .faults import AGAIN, JobError, quoted
from .plan import CAPS, LIMITS, NAMES, PLAN
from .shapes import members_of


@dataclass
class Routes:
    """Records, in the order of their rows. A dropped row has none, and a divided one several."""

    rows: Array
    buckets: Array
    # The dimension along which the row is divided, or -1, and the items there before this record.
    divided: Array
    skips: Array
    # By record and dimension, the longest list that it keeps.
    kept: Array

    def take(self, records: Array) -> Routes:
        return Routes(*(own[records] for own in vars(self).values()))


def too_long(batch: Batch, row: int, dimension: int, length: int, cap: int) -> JobError:
    at, axis = next(
        (at, axis)
        for at, axis in members_of(dimension)
        if batch.columns[at].longest(axis)[row] >= length
    )
    setting = "length"
    if cap < LIMITS[dimension]:
        setting = "other-widths"
    elif PLAN["strategy"] == "bucket":
        setting = "widths and length" if dimension == PLAN["main"] else "other-widths and length"
    choice = "keep-start, keep-end, drop or split"
    if PLAN["overflow"] == "split":
        choice = "keep-start, keep-end or drop, since split divides along one axis only,"
    found = f"length {length:,} on axis {axis}"
    if len(batch.columns[at].lengths) == 1:
        found = f"{length:,} values"
    return JobError(
        f"{quoted(NAMES[at])} has {found}, over the length {cap:,}. Raise {setting}, or set "
        f"overflow to {choice} {AGAIN}.",
        batch.place(row),
    )


def divide(batch: Batch, lengths: Array) -> Routes:
    """The records that the limits leave, as yet without buckets."""
    overflow, overlap, limits = PLAN["overflow"], PLAN["overlap"], np.array(LIMITS, np.int64)
    over = lengths > limits
    refused = over.sum(1) > {"error": 0, "split": 1}.get(overflow, len(LIMITS))
    if refused.any():
        row = int(refused.argmax())
        dimension = int(np.flatnonzero(over[row])[-1])
        raise too_long(batch, row, dimension, lengths[row, dimension], LIMITS[dimension])
    counts = np.where(over.any(1) & (overflow == "drop"), 0, 1)
    divided, strides = np.full(len(batch), -1), np.zeros(len(batch), np.int64)
    if overflow == "split":
        long, along = np.nonzero(over)
        divided[long], strides[long] = along, limits[along] - overlap
        if (strides[long] < 1).any():
            raise JobError(
                f"an overlap of {overlap} leaves nothing new in a piece of this row. "
                f"Make it less than the length {AGAIN}.",
                batch.place(long[strides[long].argmin()]),
            )
        counts[long] = -((overlap - lengths[long, along]) // strides[long])
    rows = np.repeat(np.arange(len(batch)), counts)
    skips = ranges(np.zeros_like(counts), counts) * strides[rows]
    rest = lengths[rows] - skips[:, None] * (divided[rows, None] == np.arange(len(LIMITS)))
    return Routes(rows, np.zeros_like(rows), divided[rows], skips, np.minimum(rest, limits))


def route(batch: Batch, lengths: Array) -> Routes:
    """Each record goes to the narrowest bucket that holds it on every dimension."""
    routes, caps = divide(batch, lengths), np.array(CAPS, np.int64)
    routes.buckets[:] = -1
    for bucket in reversed(range(len(caps))):
        routes.buckets[(routes.kept <= caps[bucket]).all(1)] = bucket
    homeless = np.flatnonzero(routes.buckets < 0)
    if len(homeless) == 0:
        return routes
    # Only the widths of the dimensions that are not bucketed can leave a record without a bucket.
    if PLAN["overflow"] == "drop":
        return routes.take(np.flatnonzero(routes.buckets >= 0))
    own = np.searchsorted(caps[:, PLAN["main"]], routes.kept[homeless, PLAN["main"]])
    if not PLAN["overflow"].startswith("keep"):
        kept, cap = routes.kept[homeless[0]], caps[own[0]]
        dimension = int((kept > cap).argmax())
        raise too_long(batch, routes.rows[homeless[0]], dimension, kept[dimension], cap[dimension])
    routes.buckets[homeless] = own
    routes.kept = np.minimum(routes.kept, caps[routes.buckets])
    return routes


def kept_part(column: Column, planned: dict[str, Any], routes: Routes, bucket: int) -> Column:
    """What the records, which are of one bucket, keep of a column."""

    def window(axis: int, lengths: Array, records: Array) -> tuple[Array, Array]:
        dimension = planned["dimensions"][axis]
        if dimension is None:
            return np.zeros_like(lengths), lengths
        cap = CAPS[bucket][dimension]
        if PLAN["overflow"] == "keep-end":
            starts = np.maximum(0, lengths - cap)
        else:
            starts = np.minimum(lengths, (routes.skips * (routes.divided == dimension))[records])
        return starts, np.minimum(lengths - starts, cap)

    return column.take(routes.rows, window)
