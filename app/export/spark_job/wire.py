"""The bytes of tf.train.Example records, and their framing in a TFRecord file."""

from __future__ import annotations

import struct
from collections.abc import Iterator

import google_crc32c
import numpy as np

from .columns import Array, offsets_of

# A Feature's field for each kind of list.
LIST_FIELDS = {"bytes": 1, "raw": 1, "float": 2, "int64": 3}


def header(number: int, size: int) -> bytes:
    """What stands before the `size` bytes of a field of a protocol buffer."""
    out = bytearray([number << 3 | 2])
    while size > 127:
        out.append(size & 127 | 128)
        size >>= 7
    out.append(size)
    return bytes(out)


def varints(values: Array) -> tuple[bytes, Array]:
    """The integers one after another, and the bytes that each takes."""
    rest: Array = values.astype(np.int64, copy=False).view(np.uint64)
    largest = int(rest.max(initial=0))
    rest = rest.astype(np.min_scalar_type(largest))
    width = max(1, (largest.bit_length() + 6) // 7)
    septets, used = np.empty((len(rest), width), np.uint8), np.ones((len(rest), width), bool)
    sizes = np.ones(len(rest), np.uint8)
    for at in range(width - 1):
        low, rest = rest.astype(np.uint8) & 127, rest >> 7
        used[:, at + 1] = more = rest != 0
        septets[:, at] = low | more.view(np.uint8) << 7
        sizes += more
    septets[:, -1] = rest
    return septets.ravel()[used.ravel()].tobytes(), sizes


def as_strings(strings: list[bytes]) -> tuple[bytes, Array]:
    """The items of a BytesList one after another, and the bytes that each takes."""
    headers = {size: header(1, size) for size in set(map(len, strings))}
    items = [headers[len(text)] + text for text in strings]
    return b"".join(items), np.fromiter(map(len, items), np.int64, len(items))


def feature(
    key: str, encoding: str, values: Array, edges: Array, string_per_block: bool = False
) -> list[bytes]:
    """An entry of `features` for each record. Record r has the blocks from edges[r] on.

    A block is a value, or a row of `values`. Raw values take one string a record, or one a block.
    """
    block = values.shape[1] if values.ndim > 1 else 1
    cells, is_packed = values.ravel(), encoding != "bytes"
    if encoding in ("int64", "bytes"):
        data, sizes = varints(cells) if is_packed else as_strings(cells.tolist())
        ends = offsets_of(sizes)[edges * block]
    else:
        data = cells.astype(cells.dtype.newbyteorder("<"), copy=False).tobytes()
        size = block * cells.itemsize
        ends = edges * size
        if encoding == "raw" and string_per_block:
            data, sizes = as_strings([data[at : at + size] for at in range(0, len(data), size)])
            ends, is_packed = offsets_of(sizes)[edges], False
    name = header(1, len(key.encode())) + key.encode()

    def opening(size: int) -> bytes:
        text = header(1, size) if is_packed and (size or encoding == "raw") else b""
        text = header(LIST_FIELDS[encoding], len(text) + size) + text
        text = name + header(2, len(text) + size) + text
        return header(1, len(text) + size) + text

    bounds = ends.tolist()
    openings = {size: opening(size) for size in set(np.diff(ends).tolist())}
    return [openings[end - start] + data[start:end] for start, end in zip(bounds, bounds[1:])]


def masked_checksum(data: bytes) -> bytes:
    crc = google_crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def framed_examples(features: list[list[bytes]]) -> Iterator[bytes]:
    for entries in zip(*features):
        example = b"".join((header(1, sum(map(len, entries))), *entries))
        size = struct.pack("<Q", len(example))
        yield b"".join((size, masked_checksum(size), example, masked_checksum(example)))
