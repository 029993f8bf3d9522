"""Turns the batches of one partition into records, and accounts for every value."""

from __future__ import annotations

import math

import numpy as np

from .batches import Batch
from .columns import Array, Column, filled_with
from .faults import AGAIN, JobError, quoted
from .features import record_features
from .packs import best_fit, pack_features
from .plan import COLUMNS, NAMES, PACKED, PLAN, as_recorded, padded_shape
from .routes import Routes, kept_part, route
from .shapes import measure, rows_without_nulls, unmarked_nulls
from .shards import ShardSet
from .tally import Tally
from .wire import framed_examples

# The cells that are encoded at once, which bounds memory however much padding there is.
SLICE_CELLS = 2**19
# About what a key and its headers cost, in cells.
COLUMN_CELLS = 16
# Sequences wait to be packed until they take this many cells.
PACKING_CELLS = 2**24


def bucket_cells(bucket: int) -> int:
    shapes = [padded_shape(as_recorded(column), bucket) for column in COLUMNS]
    padding = 0 if PLAN["strategy"] == "ragged" else sum(map(math.prod, shapes))
    return padding + COLUMN_CELLS * len(COLUMNS)


def weights_of(column: Column) -> Array:
    """Each row's cells. Strings also count by their bytes, since one may be a whole image."""
    if column.values.dtype != object:
        return column.cells()
    sizes = np.fromiter(map(len, column.values.ravel()), np.int64, column.values.size)
    ends = np.append(0, np.cumsum(1 + sizes // 8))
    return np.diff(ends[column.edges() * column.values.shape[1]])


class Writer:
    def __init__(self, shards: ShardSet, tally: Tally, partition: int) -> None:
        self.shards, self.tally = shards, tally
        self.random = np.random.default_rng([PLAN["seed"], partition])
        # By split, the sequences that are yet to be packed, with their lengths.
        self.waiting: dict[str, list[tuple[list[Column], Array]]] = {}
        self.waiting_cells = 0

    def write(self, batch: Batch, split: str) -> None:
        self.tally.add(len(batch), "rows", split)
        for planned, column in zip(COLUMNS, batch.columns):
            real = column.valid[-1]
            self.tally.add(np.count_nonzero(real), "values", planned["name"], "read")
            pad = filled_with(planned["padValue"], 1, planned["dtype"])
            self.tally.reach((real & (column.values == pad)).any(), "holds pad", planned["name"])
        whole = rows_without_nulls(batch)
        if whole is not None:
            batch = batch.take(whole)
        for name, row in unmarked_nulls(batch):
            raise JobError(
                f"{quoted(name)} has a null, but had none when the job was exported, so nothing "
                f"would mark it as filled. List the column under valid {AGAIN}.",
                batch.place(row),
            )
        lengths = measure(batch)
        routes = route(batch, lengths)
        self.count_rows(batch, routes, lengths)
        columns = [own.folded(planned["shape"]) for own, planned in zip(batch.columns, COLUMNS)]
        weights = np.sum([weights_of(column) for column in columns], 0)
        for bucket in np.unique(routes.buckets).tolist():
            records = np.flatnonzero(routes.buckets == bucket)
            cells = weights[routes.rows[records]] + (0 if PACKED else bucket_cells(bucket))
            edges = np.flatnonzero(np.diff(np.cumsum(cells) // SLICE_CELLS)) + 1
            for some in np.split(records, edges):
                self.write_slice(columns, routes.take(some), split, bucket)

    def count_rows(self, batch: Batch, routes: Routes, lengths: Array) -> None:
        first = routes.take(np.flatnonzero(routes.skips == 0))
        is_divided = first.divided >= 0
        self.tally.add(len(first.rows), "kept")
        self.tally.add(is_divided.sum(), "divided")
        self.tally.add(((first.kept < lengths[first.rows]).any(1) & ~is_divided).sum(), "cut")
        for name, column in zip(NAMES, batch.columns):
            cells = column.cells()[first.rows]
            *lists, values = (column.nulls(at)[first.rows].sum() for at in range(len(column.valid)))
            self.tally.add(cells.sum() - values, "values", name, "kept")
            self.tally.add(values, "values", name, "filled")
            self.tally.add(sum(lists), "values", name, "emptied")
            self.tally.add(-cells[is_divided].sum(), "values", name, "repeated")

    def write_slice(self, columns: list[Column], routes: Routes, split: str, bucket: int) -> None:
        kept = [kept_part(own, planned, routes, bucket) for own, planned in zip(columns, COLUMNS)]
        for name, column in zip(NAMES, kept):
            self.tally.add(column.values.size, "values", name, "written")
            self.tally.add(column.cells()[routes.divided >= 0].sum(), "values", name, "repeated")
        for dimension, longest in enumerate(routes.kept.max(0)):
            self.tally.reach(longest, "longest", dimension)
        if PLAN["main"] is not None:
            self.tally.add(np.square(routes.kept[:, PLAN["main"]]).sum(), "squares")
        if not PACKED:
            self.shards.write(split, bucket, framed_examples(record_features(kept, bucket)))
            return
        self.waiting.setdefault(split, []).append((kept, routes.kept[:, 0]))
        self.waiting_cells += sum(int(weights_of(column).sum()) for column in kept)
        self.waiting_cells += COLUMN_CELLS * len(routes.rows)
        if self.waiting_cells >= PACKING_CELLS:
            self.write_packs()

    def write_packs(self) -> None:
        self.waiting_cells = 0
        for split in list(self.waiting):
            parts = self.waiting.pop(split)
            columns = [Column.joined(own) for own in zip(*(kept for kept, _ in parts))]
            lengths = np.concatenate([own for _, own in parts])
            del parts
            packs = best_fit(lengths, self.random)
            self.tally.add(len(lengths), "sequences", split)
            self.tally.add(lengths.sum(), "tokens", split)
            self.tally.add((2 * lengths > PLAN["widths"][0]).sum(), "over half", split)
            self.tally.reach(max(map(len, packs)), "segments")
            step = max(1, SLICE_CELLS // bucket_cells(0))
            for features in pack_features(columns, lengths, packs, step):
                self.shards.write(split, 0, framed_examples(features))
