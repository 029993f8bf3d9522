"""Rows as a reader gives them, less those that cannot be read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .columns import Array, Column, rows_holding
from .faults import JobError, unplanned
from .plan import SKIP_BAD_ROWS
from .tally import Tally


@dataclass
class Batch:
    piece: int
    # Each row's line in its piece, or its number in its Parquet file.
    numbers: Array
    columns: list[Column]

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, row: int) -> tuple[int, int]:
        return self.piece, int(self.numbers[row])

    def take(self, rows: Array) -> Batch:
        return Batch(self.piece, self.numbers[rows], [own.take(rows) for own in self.columns])


@dataclass
class Findings:
    """What a reader found in the rows of one batch."""

    # By row: why it cannot be read, and a key of it that the plan lacks.
    problems: dict[int, str] = field(default_factory=dict)
    strangers: dict[int, str] = field(default_factory=dict)
    # By column, the row of each float that its dtype rounds.
    rounded: dict[str, Array] = field(default_factory=dict)

    def blame(self, lengths: Sequence[Array], problems: dict[int, str]) -> None:
        """`problems` are by item, on the level below the axes that have these `lengths`."""
        items = sorted(problems)
        for row, item in zip(rows_holding(lengths, np.array(items, np.int64)).tolist(), items):
            self.problems.setdefault(row, problems[item])


def admit(batch: Batch, findings: Findings, tally: Tally) -> Batch:
    sound = np.ones(len(batch), bool)
    for row, problem in sorted(findings.problems.items()):
        if not SKIP_BAD_ROWS:
            remedy = "To leave such rows out and count them, export with bad-rows: skip."
            raise JobError(f"{problem} {remedy}", batch.place(row))
        sound[row] = False
        if len(tally.skipped) < tally.most_skips:
            tally.skipped.append((batch.place(row), problem))
    for row, name in findings.strangers.items():
        if sound[row]:
            raise JobError(unplanned(name), batch.place(row))
    tally.add(len(findings.problems), "skipped")
    for name, rows in findings.rounded.items():
        tally.add(sound[rows].sum(), "values", name, "rounded")
    return batch.take(np.flatnonzero(sound)) if findings.problems else batch
