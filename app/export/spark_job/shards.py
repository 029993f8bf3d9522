"""The shards of one attempt at a task, under names that no other attempt has."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass

import google_crc32c

from .locations import Location
from .plan import MANIFEST, SHARD_SIZE

WINDOW_BITS = {"gzip": 31, "zlib": 15}


@dataclass
class Shard:
    name: str
    split: str
    bucket: int
    records: int = 0
    # Of the file as it is stored.
    size_bytes: int = 0
    checksum: int = 0


class ShardFile:
    def __init__(self, shard: Shard, location: Location, closing: ExitStack) -> None:
        self.shard, self.location = shard, location
        self.stream = closing.enter_context(location.create())
        self.record_bytes = 0
        self.pending: list[bytes] = []
        bits = WINDOW_BITS.get(MANIFEST["compression"])
        self.compressor = zlib.compressobj(wbits=bits) if bits else None

    def has_room(self, record: bytes) -> bool:
        if "records" in SHARD_SIZE:
            return self.shard.records < SHARD_SIZE["records"]
        return self.record_bytes + len(record) <= SHARD_SIZE["bytes"]

    def add(self, record: bytes) -> None:
        self.pending.append(record)
        self.record_bytes += len(record)
        self.shard.records += 1

    def flush(self) -> None:
        data, self.pending = b"".join(self.pending), []
        self.store(self.compressor.compress(data) if self.compressor else data)

    def store(self, data: bytes) -> None:
        self.stream.write(data)
        self.shard.size_bytes += len(data)
        self.shard.checksum = google_crc32c.extend(self.shard.checksum, data)

    def close(self) -> None:
        self.flush()
        if self.compressor:
            self.store(self.compressor.flush())
        self.stream.close()
        self.location.sync()


class ShardSet:
    """A shard holds one bucket of one split, and ends where the next record would overfill it."""

    def __init__(self, folder: Location, attempt: str, closing: ExitStack) -> None:
        self.folder, self.attempt, self.closing = folder, attempt, closing
        self.shards: list[Shard] = []
        self.open: dict[tuple[str, int], ShardFile] = {}

    def write(self, split: str, bucket: int, records: Iterable[bytes]) -> None:
        file = self.open.get((split, bucket))
        for record in records:
            if not file or not file.has_room(record):
                if file:
                    file.close()
                shard = Shard(f"{self.attempt}-{len(self.shards)}", split, bucket)
                self.shards.append(shard)
                file = ShardFile(shard, self.folder / shard.name, self.closing)
                self.open[split, bucket] = file
            file.add(record)
        if file:
            file.flush()

    def finish(self) -> list[Shard]:
        for file in self.open.values():
            file.close()
        return self.shards
