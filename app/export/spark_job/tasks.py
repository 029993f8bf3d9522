"""What an executor does with a partition. Each task may be run again, or twice at once."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from .batches import Batch
from .faults import JobError
from .json_lines import read_json_lines
from .locations import Location
from .parquet import read_parquet
from .pieces import Piece
from .plan import SHARES
from .shapes import measure, rows_without_nulls, unmarked_nulls
from .shards import Shard, ShardSet
from .shares import Draw
from .tally import Tally
from .writer import Writer


def read_pieces(pieces: list[Piece], tally: Tally) -> Iterator[tuple[str, Batch]]:
    for piece in pieces:
        read = read_parquet if piece.kind == "parquet" else read_json_lines
        for batch in read(piece, tally):
            if len(batch) > 0:
                yield piece.split, batch


def count_training_rows(pieces: list[Piece]) -> int:
    training = [piece for piece in pieces if piece.split == "train"]
    return sum(len(batch) for _, batch in read_pieces(training, Tally(0)))


def count_lengths(pieces: list[Piece], dimension: int, most_skips: int) -> Tally:
    """The lengths are those before any cut, of the rows that `nulls` and `bad-rows` leave."""
    tally = Tally(most_skips)
    for split, read in read_pieces(pieces, tally):
        tally.add(len(read), "rows", split)
        whole = rows_without_nulls(read)
        batch = read if whole is None else read.take(whole)
        for name, _ in unmarked_nulls(batch):
            tally.reach(True, "unmarked", name)
        lengths = measure(batch)
        for own, longest in enumerate(lengths.max(0, initial=0)):
            tally.reach(longest, "longest", own)
        for length, count in zip(*np.unique(lengths[:, dimension], return_counts=True)):
            tally.add(count, "length", int(length))
    return tally


def write_partition(
    index: int, pieces: list[Piece], draw: Draw | None, attempts: Location, most_skips: int
) -> tuple[list[Shard], Tally]:
    if not attempts.exists():
        raise JobError(
            f"An executor cannot see {attempts}, which the driver made. "
            "Write to a file system that all the machines share."
        )
    tally = Tally(most_skips)
    with ExitStack() as closing:
        shards = ShardSet(attempts, f"{index}-{uuid.uuid4().hex}", closing)
        writer = Writer(shards, tally, index)
        for split, batch in read_pieces(pieces, tally):
            if not draw or split != "train":
                writer.write(batch, split)
                continue
            shares = draw.deal(len(batch))
            for share, name in enumerate(SHARES):
                writer.write(batch.take(np.flatnonzero(shares == share)), name)
        writer.write_packs()
        return shards.finish(), tally
