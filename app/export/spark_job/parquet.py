"""Reads a piece of a Parquet file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .batches import Batch, Findings, admit
from .columns import Array, Column, filled_with, rows_holding, with_nulls
from .faults import JobError, quoted, unplanned, wrong_depth
from .parquet_values import as_plain, typed_parquet
from .pieces import Piece, opened
from .plan import COLUMNS, NAMES, is_wanted
from .tally import Tally

BATCH_BYTES = 2**22
MOST_BATCH_ROWS = 8192

# The length and the validity of each list on an axis.
Level = tuple[Array, Array]


def validity(array: Any) -> Array:
    valid: Array = array.is_valid().to_numpy(zero_copy_only=False)
    return valid


def leaves_of(array: Any, name: str, levels: list[Level]) -> Iterator[tuple[str, list[Level], Any]]:
    """Each flat array inside, with the lists above it. Structs flatten to parent/child."""
    kind = array.type
    # A UUID stays what it is, and is refused.
    if isinstance(kind, pa.BaseExtensionType) and kind.extension_name != "arrow.uuid":
        yield from leaves_of(array.storage, name, levels)
    elif pa.types.is_dictionary(kind):
        yield from leaves_of(array.dictionary_decode(), name, levels)
    elif pa.types.is_map(kind):
        pairs = pa.list_(pa.struct([kind.key_field, kind.item_field]))
        yield from leaves_of(array.cast(pairs), name, levels)
    elif pa.types.is_struct(kind):
        for member, child in zip(kind, array.flatten()):
            yield from leaves_of(child, f"{name}/{member.name}", levels)
    elif pa.types.is_nested(kind):
        lengths = array.value_lengths().fill_null(0).to_numpy().astype(np.int64)
        yield from leaves_of(array.flatten(), name, [*levels, (lengths, validity(array))])
    else:
        # A struct that is null in every row of a file may have been written without its fields.
        is_blank = pa.types.is_null(kind) and name not in NAMES
        fields = [own for own in NAMES if own.startswith(f"{name}/")] if is_blank else []
        for own in fields or [name]:
            yield own, levels, array


def fields_to_read(schema: Any, place: tuple[int, int], tally: Tally) -> list[str]:
    fields: list[str] = []
    found: set[str] = set()
    for member in schema:
        for name, _, _ in leaves_of(pa.nulls(0, member.type), member.name, []):
            if not is_wanted(name):
                tally.leave_out(name)
                continue
            if name not in NAMES:
                raise JobError(unplanned(name), place)
            if name in found:
                raise JobError(f"two columns flatten to {quoted(name)}. Rename one.", place)
            found.add(name)
            fields.append(member.name)
    tally.seen |= found
    return list(dict.fromkeys(fields))


def parquet_column(
    levels: list[Level],
    array: Any,
    column: dict[str, Any],
    place: tuple[int, int],
    findings: Findings,
    tally: Tally,
) -> Column:
    name, rank = column["name"], len(column["shape"])
    lengths = [own for own, _ in levels[:rank]]
    valid = [*(own for _, own in levels), validity(array)][: rank + 1]
    if len(levels) != rank or not valid[-1].any():
        # Where the file's lists end too soon or go on too long, only a null can be read.
        problem = wrong_depth(name, "a list" if len(levels) > rank else "a single value", rank)
        findings.blame(lengths, dict.fromkeys(np.flatnonzero(valid[-1]).tolist(), problem))
        valid[-1] = np.zeros(len(valid[-1]), bool)
        while len(lengths) < rank:
            lengths.append(np.zeros(len(valid[-1]), np.int64))
            valid.append(np.zeros(0, bool))
        pads = filled_with(column["padValue"], len(valid[-1]), column["dtype"])
        return Column(lengths, valid, pads)
    given = as_plain(array.drop_null() if array.null_count else array, name, place, tally)
    values, problems, rounded = typed_parquet(given, column)
    if problems or len(rounded):
        places = np.flatnonzero(valid[-1])
        findings.blame(lengths, {int(places[at]): problem for at, problem in problems.items()})
        findings.rounded[name] = rows_holding(lengths, places[rounded])
    return Column(lengths, valid, with_nulls(values, valid[-1], column))


def parquet_tables(piece: Piece, tally: Tally) -> Iterator[tuple[int, Any]]:
    """Some rows at a time, with the number of the first."""
    with opened(piece.location) as stream:
        file = pq.ParquetFile(
            stream,
            buffer_size=BATCH_BYTES,
            coerce_int96_timestamp_unit="us",
            page_checksum_verification=True,
        )
        number = 1 + sum(file.metadata.row_group(at).num_rows for at in range(piece.start))
        fields = fields_to_read(file.schema_arrow, (piece.index, number), tally)
        for at in range(piece.start, piece.end):
            group = file.metadata.row_group(at)
            rows = group.num_rows * BATCH_BYTES // max(1, group.total_byte_size)
            end = number + group.num_rows
            for table in file.iter_batches(
                min(max(1, rows), MOST_BATCH_ROWS), [at], fields, use_threads=False
            ):
                yield number, table
                number += table.num_rows
            if number != end:
                raise OSError(f"row group {at} should have {group.num_rows} rows")


def read_parquet(piece: Piece, tally: Tally) -> Iterator[Batch]:
    for number, table in parquet_tables(piece, tally):
        leaves = {
            name: (levels, leaf)
            for top, array in zip(table.schema.names, table.columns)
            for name, levels, leaf in leaves_of(array, top, [])
        }
        findings, place = Findings(), (piece.index, number)
        columns = []
        for column in COLUMNS:
            levels, array = leaves.get(column["name"], ([], pa.nulls(len(table))))
            columns.append(parquet_column(levels, array, column, place, findings, tally))
        yield admit(Batch(piece.index, number + np.arange(len(table)), columns), findings, tally)
