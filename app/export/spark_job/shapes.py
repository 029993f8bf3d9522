"""Holds rows to the plan's nulls, axes and groups. No such departure is a row to skip."""

from __future__ import annotations

from typing import Any

import numpy as np

from .batches import Batch
from .columns import NO_LIST, Array, Column, rows_holding
from .faults import AGAIN, JobError, quoted
from .plan import COLUMNS, NAMES, PLAN, varying_axes


def rows_without_nulls(batch: Batch) -> Array | None:
    """Under `nulls: drop`, the rows that stay, unless all do."""
    if PLAN["nulls"] == "fill":
        return None
    nulls = np.stack([column.has_nulls() for column in batch.columns], 1)
    if not nulls.any():
        return None
    if PLAN["nulls"] == "drop":
        return np.flatnonzero(~nulls.any(1))
    row, at = np.argwhere(nulls)[0]
    column = batch.columns[at]
    what = "value" if column.nulls(len(column.lengths))[row] else "list"
    raise JobError(
        f"{quoted(NAMES[at])} has a null or missing {what}, which no tensor can hold. "
        f"Correct it, or set nulls to fill or drop {AGAIN}.",
        batch.place(row),
    )


def unmarked_nulls(batch: Batch) -> list[tuple[str, int]]:
    """The columns that have nulls to fill but no COL_valid to tell them by, each with a row."""
    return [
        (planned["name"], int(column.has_nulls().argmax()))
        for planned, column in zip(COLUMNS, batch.columns)
        if not planned["valid"] and not all(valid.all() for valid in column.valid)
    ]


def check_axes(batch: Batch, column: Column, planned: dict[str, Any]) -> None:
    for axis, fixed in enumerate(planned["shape"]):
        if axis in planned["jagged"] or (axis == 0 and fixed is None):
            continue
        lengths = column.lengths[axis]
        if fixed is None:
            wrong = lengths != np.repeat(column.longest(axis), np.diff(column.edges(axis)))
        else:
            wrong = lengths != fixed
        if not wrong.any():
            continue
        first = np.flatnonzero(wrong)[:1]
        found, kind = f"holds lists of unequal lengths on axis {axis}", "jagged"
        if fixed is not None:
            found = f"has length {lengths[first[0]]:,} on axis {axis}, where the plan has {fixed:,}"
            kind = "ragged"
        raise JobError(
            f"{quoted(planned['name'])} {found}. Correct the row, or make that axis {kind} under "
            f"axes {AGAIN}.",
            batch.place(rows_holding(column.lengths[:axis], first)[0]),
        )


def check_group(batch: Batch, members: list[tuple[int, int]]) -> None:
    """A null list has no length to disagree with."""
    lengths = np.stack([batch.columns[at].longest(axis, False) for at, axis in members])
    wrong = ((lengths != lengths.max(0)) & (lengths != NO_LIST)).any(0)
    if wrong.any():
        row = int(wrong.argmax())
        sizes = [
            f"{quoted(NAMES[at])} has length {length:,}"
            for (at, _), length in zip(members, lengths[:, row])
            if length != NO_LIST
        ]
        raise JobError(
            f"{' and '.join(sizes)}, but they are a group. Correct the row, or part them with "
            f"group: [] {AGAIN}.",
            batch.place(row),
        )


def members_of(dimension: int) -> list[tuple[int, int]]:
    """Each as a column's index and an axis."""
    members = PLAN["dimensions"][dimension]["members"]
    return [(NAMES.index(member["column"]), member["axis"]) for member in members]


def measure(batch: Batch) -> Array:
    """Checks the rows' shapes, and gives the longest list of each on each dimension."""
    for column, planned in zip(batch.columns, COLUMNS):
        check_axes(batch, column, planned)
    lengths = np.zeros((len(batch), len(PLAN["dimensions"])), np.int64)
    for dimension in range(lengths.shape[1]):
        members = members_of(dimension)
        if len(members) > 1 and members[0][1] == varying_axes(COLUMNS[members[0][0]])[0]:
            check_group(batch, members)
        for at, axis in members:
            own = batch.columns[at].longest(axis)
            lengths[:, dimension] = np.maximum(lengths[:, dimension], own)
        for at, axis in members if PLAN["strategy"] == "pack" else []:
            short = batch.columns[at].longest(axis) < lengths[:, dimension]
            if short.any():
                raise JobError(
                    f"{quoted(NAMES[at])} has a null list, which a Spark job cannot pack beside "
                    f"the lists of its group. Correct it, or set nulls to drop {AGAIN}.",
                    batch.place(int(short.argmax())),
                )
    return lengths
