"""Reads a piece of a JSON Lines file."""

from __future__ import annotations

import gzip
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from .batches import Batch, Findings, admit
from .columns import Array, Column, rows_holding, with_nulls
from .faults import BadRow, JobError, wrong_depth
from .json_rows import RowParser
from .json_values import spelt, typed_json
from .pieces import BYTE_ORDER_MARK, Piece, opened
from .plan import COLUMNS, NAMES
from .tally import Tally

BLOCK_BYTES = 2**21
MOST_ROW_BYTES = 2**28


def line_blocks(piece: Piece) -> Iterator[list[tuple[int, bytes]]]:
    """The lines that are not blank, numbered from 1 at the one with the piece's first byte."""
    with opened(piece.location) as file:
        file.seek(piece.start)
        stream = gzip.GzipFile(fileobj=file, mode="rb") if piece.kind == "gzip" else file
        position, number, rest, is_last = piece.start, 1, b"", False
        while not is_last:
            if len(rest) > MOST_ROW_BYTES:
                problem = "this row is over the limit of 256 MiB. Divide it."
                raise JobError(problem, (piece.index, number))
            block = stream.read(max(BLOCK_BYTES, len(rest)))
            text = rest + block
            stop = text.find(piece.line_end, piece.end - position)
            is_last = stop >= 0 or not block
            lines = (text[:stop] if stop >= 0 else text).split(piece.line_end)
            rest = b"" if is_last else lines.pop()
            if number == 1 and lines:
                # A later piece starts inside a line of the one before it.
                lines[0] = b"" if piece.start > 0 else lines[0].removeprefix(BYTE_ORDER_MARK)
            stripped = enumerate((line.strip(b" \t\r\n") for line in lines), number)
            yield [(at, line) for at, line in stripped if line]
            position, number = position + len(text) - len(rest), number + len(lines)


def json_column(items: list[Any], column: dict[str, Any], findings: Findings) -> Column:
    name, rank = column["name"], len(column["shape"])
    lengths: list[Array] = []
    valid: list[Array] = []
    for _ in range(rank):
        is_list = [type(item) is list for item in items]
        if not all(is_list):
            odd = [at for at, item in enumerate(items) if not is_list[at] and item is not None]
            findings.blame(lengths, {at: wrong_depth(name, spelt(items[at]), rank) for at in odd})
            items = [item if own else [] for item, own in zip(items, is_list)]
        valid.append(np.array(is_list, bool))
        lengths.append(np.fromiter(map(len, items), np.int64, len(items)))
        items = list(chain.from_iterable(items))
    kinds, real = set(map(type, items)), np.ones(len(items), bool)
    if type(None) in kinds:
        real = np.array([item is not None for item in items], bool)
        items = [item for item in items if item is not None]
    values, problems, rounded = typed_json(items, kinds - {type(None)}, column)
    if problems or len(rounded):
        places = np.flatnonzero(real)
        findings.blame(lengths, {int(places[at]): problem for at, problem in problems.items()})
        findings.rounded[name] = rows_holding(lengths, places[rounded])
    return Column(lengths, [*valid, real], with_nulls(values, real, column))


def read_json_lines(piece: Piece, tally: Tally) -> Iterator[Batch]:
    parser = RowParser(tally)
    for lines in filter(None, line_blocks(piece)):
        findings = Findings()
        rows: list[dict[str, Any]] = []
        for at, (_, line) in enumerate(lines):
            try:
                rows.append(parser.parse(line))
            except BadRow as fault:
                rows.append({})
                findings.problems[at] = str(fault)
            if parser.stranger is not None:
                findings.strangers[at] = parser.stranger
        tally.seen.update(name for name in NAMES if any(name in row for row in rows))
        columns = [
            json_column([row.get(column["name"]) for row in rows], column, findings)
            for column in COLUMNS
        ]
        numbers = np.array([number for number, _ in lines])
        yield admit(Batch(piece.index, numbers, columns), findings, tally)
