"""Mistakes that the user can mend, and their wording."""

from __future__ import annotations

import json

AGAIN = "in the pipeline and export again"


class JobError(Exception):
    """`place` is a piece's index and a line or row in it, which the driver makes a file's."""

    def __init__(self, problem: str, place: tuple[int, int] | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.place = place


class BadRow(Exception):
    """Why a row cannot be read. Only such rows may be skipped."""


def quoted(text: str | float) -> str:
    return json.dumps(text, ensure_ascii=False)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def excerpt(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:60]}..."


def misfit(name: str, found: str, dtype: str) -> str:
    return (
        f"{quoted(name)} holds {excerpt(found)}, which does not fit {dtype}. "
        f"Correct it, or give the column another dtype {AGAIN}."
    )


def wrong_depth(name: str, found: str, rank: int) -> str:
    expected = f"{'lists of ' * rank}values" if rank else "single values"
    return (
        f"{quoted(name)} holds {excerpt(found)}, where the plan has {expected}. "
        f"Correct it, or change the axes {AGAIN}."
    )


def unplanned(name: str) -> str:
    return (
        f"{quoted(name)} is no column of the plan, and would be lost. Add a row that has it to "
        f"the pipeline's sources, or list the columns to keep {AGAIN}."
    )
