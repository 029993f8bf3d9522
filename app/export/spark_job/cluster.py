"""Runs tasks on Spark, and brings their faults back with a place."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TypeVar

from pyspark import SparkContext

from .faults import JobError
from .locations import explain_hdfs
from .pieces import Piece, count_line_ends

Item = TypeVar("Item")
Result = TypeVar("Result")

# Spark gives the driver only the text of a task's exception.
FAULT_MARK = "Hemline fault: "


def count_cores() -> int:
    return int(SparkContext.getOrCreate().defaultParallelism)


def run_tasks(
    task: Callable[[Item], Result], items: Sequence[Item], tasks: int | None = None
) -> list[Result]:
    """The result for each item, in order, from the one attempt at it that Spark accepted."""

    def marking_faults(item: Item) -> Result:
        try:
            return task(item)
        except JobError as error:
            raise RuntimeError(FAULT_MARK + json.dumps([error.problem, error.place])) from None

    if not items:
        return []
    spread = SparkContext.getOrCreate().parallelize(items, min(len(items), tasks or len(items)))
    try:
        return list(spread.map(marking_faults).collect())
    except Exception as error:
        _, marked, rest = str(error).partition(f"RuntimeError: {FAULT_MARK}")
        if not marked:
            # An executor opens the file system as it unpickles its item, before the task begins.
            if problem := explain_hdfs(error):
                raise JobError(f"On an executor: {problem}") from None
            raise
        (problem, place), _ = json.JSONDecoder().raw_decode(rest)
        raise JobError(problem, place and (place[0], place[1])) from None


def describe_places(places: list[tuple[int, int]], pieces: list[Piece]) -> list[str]:
    """Such as "train.jsonl line 812". A task cannot know how many lines lie before its piece."""
    last = {str(pieces[index].location): index for index, _ in sorted(places)}
    earlier = [
        piece
        for piece in pieces
        if piece.kind == "lines" and piece.index < last.get(str(piece.location), -1)
    ]
    before = [0] * len(pieces)
    for piece, count in zip(earlier, run_tasks(count_line_ends, earlier)):
        before[piece.index + 1] = before[piece.index] + count
    return [
        f"{pieces[index].location} {'row' if pieces[index].kind == 'parquet' else 'line'} "
        f"{before[index] + number}"
        for index, number in places
    ]
