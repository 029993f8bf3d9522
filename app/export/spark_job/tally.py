"""What a task counts. It is part of the task's result, so Spark keeps that of one attempt only."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

MOST_LISTED_SKIPS = 10_000
MOST_LISTED_NAMES = 10_000


@dataclass
class Tally:
    most_skips: int = MOST_LISTED_SKIPS
    # Sums and maxima. The first item of a key says what it counts.
    sums: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    maxima: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    # The place and the problem of the first rows that were skipped.
    skipped: list[tuple[tuple[int, int], str]] = field(default_factory=list)
    # The plan's columns that the sources have, and the others that `columns` leaves out.
    seen: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)
    notices: set[str] = field(default_factory=set)

    def add(self, count: Any, *key: Any) -> None:
        self.sums[key] += int(count)

    def reach(self, size: Any, *key: Any) -> None:
        self.maxima[key] = max(self.maxima[key], int(size))

    def leave_out(self, name: str) -> None:
        if len(self.left_out) < MOST_LISTED_NAMES:
            self.left_out.add(name)

    @staticmethod
    def total(parts: list[Tally]) -> Tally:
        total = Tally()
        for part in parts:
            total.sums.update(part.sums)
            total.maxima |= part.maxima
            total.skipped += part.skipped[: total.most_skips - len(total.skipped)]
            total.seen |= part.seen
            total.left_out |= part.left_out
            total.notices |= part.notices
        return total
