"""Tells each file's format, cuts the files into pieces, and gathers those into partitions."""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .faults import AGAIN, JobError
from .files import SourceFile
from .locations import Location
from .plan import FORMAT

HEAD_BYTES = 2**18
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
FORMATS = {"parquet": "parquet", "lines": "jsonl", "gzip": "jsonl"}
# UTF-16, Parquet inside gzip, a Git LFS pointer and a web page.
OTHER_FILES = rb"(?s)\xff\xfe|\xfe\xff|(.\0){4}|PAR1|version https://git-lfs|<(?i:!doctype|html)"


@dataclass
class Layout:
    """How a file is read."""

    # One of "parquet", "lines", "gzip" (of lines) and "empty".
    kind: str
    line_end: bytes = b"\n"
    # Of Parquet, the size of each row group.
    group_bytes: tuple[int, ...] = ()


@dataclass
class Piece:
    """The row groups from `start` up to `end`, or the lines that begin after one and by the other.

    The first piece of a file also has its first line.
    """

    index: int
    location: Location
    split: str
    kind: str
    line_end: bytes
    start: int
    end: int


@contextmanager
def opened(location: Location) -> Iterator[Any]:
    """The file, with its name on whatever goes wrong in reading it."""
    try:
        with location.system.open_input_file(location.path) as stream:
            yield stream
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        reason = str(error).partition("\n")[0]
        raise JobError(
            f"{location} is damaged, cut short or out of reach ({reason}). Copy or export it "
            "again, to a place that every executor can read."
        ) from None


def is_json_lines(file: SourceFile, head: bytes) -> bool:
    text = head.removeprefix(BYTE_ORDER_MARK).lstrip()
    if re.match(OTHER_FILES, text):
        return False
    if FORMAT == "jsonl" and not file.doubtful:
        return True
    first, _, rest = text.partition(b"\n")
    next_row_follows = first.rstrip().endswith((b"]", b"}")) and re.match(rb"\s*[\[{]", rest)
    if re.match(rb"\[\s*\{|[\[{]\s*\n", text) and not next_row_follows:
        return False
    named = re.search(r"(?i)\.(jsonl|ndjson)(\.gz)?$", file.location.name)
    return bool(named or re.match(rb'\{\s*["}]|\[\s*[-\d"\[\]{]', text))


def layout_of(file: SourceFile, stream: Any) -> Layout | None:
    head = stream.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        metadata = pq.read_metadata(stream)
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        return Layout("parquet", group_bytes=tuple(own.total_byte_size for own in groups))
    kind = "gzip" if head.startswith(b"\x1f\x8b") else "lines"
    if kind == "gzip":
        stream.seek(0)
        head = gzip.GzipFile(fileobj=stream, mode="rb").read(HEAD_BYTES)
    if not head:
        return None if file.doubtful else Layout("empty")
    line_end = b"\r" if b"\r" in head and b"\n" not in head else b"\n"
    return Layout(kind, line_end) if is_json_lines(file, head) else None


def find_layout(file: SourceFile) -> Layout | None:
    """None for a file of a folder that proves to be no data."""
    with opened(file.location) as stream:
        layout = layout_of(file, stream)
    if not layout and not file.doubtful:
        raise JobError(
            f"{file.location} is neither Parquet nor JSON Lines in UTF-8. Write it as one of "
            f"those or, if it has a JSON value a line, set format: jsonl {AGAIN}."
        )
    if layout and layout.kind != "empty" and FORMAT not in (None, FORMATS[layout.kind]):
        raise JobError(
            f"{file.location} does not start like {FORMAT}. "
            f"Name other files, or leave out the format {AGAIN}."
        )
    return layout


def spans_of(file: SourceFile, layout: Layout, most_bytes: int) -> Iterator[tuple[int, int, int]]:
    """The start, end and size of each piece. Gzip can only be read from its start."""
    if layout.kind == "gzip":
        yield 0, 2**62, file.size_bytes
    elif layout.kind == "lines":
        for start in range(0, file.size_bytes, most_bytes):
            end = min(start + most_bytes, file.size_bytes)
            yield start, end, end - start
    start = size = 0
    for at, own in enumerate(layout.group_bytes):
        if at > start and size + own > most_bytes:
            yield start, at, size
            start, size = at, 0
        size += own
    if layout.group_bytes:
        yield start, len(layout.group_bytes), size


def make_partitions(files: list[tuple[SourceFile, Layout]], count: int) -> list[list[Piece]]:
    """At most `count` runs of pieces, in the order of the files and of much the same size."""
    total = sum(size_of(file, layout) for file, layout in files)
    share = max(1, -(-total // count))
    partitions: dict[int, list[Piece]] = {}
    index = passed = 0
    for file, layout in files:
        for start, end, size in spans_of(file, layout, share):
            split = file.split or "train"
            piece = Piece(index, file.location, split, layout.kind, layout.line_end, start, end)
            partitions.setdefault(min(count - 1, (passed + size // 2) // share), []).append(piece)
            index, passed = index + 1, passed + size
    return list(partitions.values())


def size_of(file: SourceFile, layout: Layout) -> int:
    return sum(layout.group_bytes) if layout.kind == "parquet" else file.size_bytes


def count_line_ends(piece: Piece) -> int:
    """Those among the bytes of a piece of plain lines."""
    with opened(piece.location) as stream:
        stream.seek(piece.start)
        sizes = (min(2**24, piece.end - at) for at in range(piece.start, piece.end, 2**24))
        return sum(stream.read(size).count(piece.line_end) for size in sizes)
