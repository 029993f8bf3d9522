"""Reads records by their numbers, through the index files, and makes batches of them."""

from __future__ import annotations

import zlib
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from load_arguments import _shards_of
from model_inputs import _ModelInputs
from numpy_padding import _longest, _padded
from numpy_records import _example, _features, _pad_value
from spec import BUCKETS, COLUMNS, FEATURES, SHARD_FOLDER

_HERE = Path(__file__).resolve().parent
_OPS = SimpleNamespace(
    all=np.all,
    asarray=np.asarray,
    cast=np.ndarray.astype,
    concat=np.concatenate,
    ones_like=np.ones_like,
    where=np.where,
    zeros_like=np.zeros_like,
)


def _path(name: str, data_dir: Any) -> Path:
    return Path(_HERE / SHARD_FOLDER if data_dir is None else data_dir, name)


def _read_text(name: str, data_dir: Any) -> str:
    return _path(name, data_dir).read_text("utf-8")


class _IndexedShards:
    """One split's records. `buckets` has the numbers of those in each bucket."""

    def __init__(self, split: str, data_dir: Any, inputs: _ModelInputs) -> None:
        self._shards, self._data_dir, self._inputs = _shards_of(split), data_dir, inputs
        self._indexes = []
        for name, _, records, size in self._shards:
            index = np.loadtxt(_HERE / f"{name}.index", np.int64, ndmin=2)
            if _path(name, data_dir).stat().st_size != size or len(index) != records:
                raise OSError(f"{name} or its index has changed. Copy or export it again.")
            self._indexes.append(np.c_[index, np.fromfile(_HERE / f"{name}.crc32", "<u4")])
        counts = [shard[2] for shard in self._shards]
        self._firsts = np.cumsum([0, *counts])
        of_record = np.repeat([shard[1] for shard in self._shards], counts)
        self.buckets = [np.flatnonzero(of_record == bucket) for bucket in range(BUCKETS)]

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def read(self, number: int) -> dict[str, Any]:
        number = range(len(self))[number]
        shard = int(np.searchsorted(self._firsts, number, "right")) - 1
        offset, size, checksum = self._indexes[shard][number - self._firsts[shard]]
        name, bucket, _, _ = self._shards[shard]
        with open(_path(name, self._data_dir), "rb") as file:
            file.seek(offset + 12)
            record = file.read(size - 16)
        if zlib.crc32(record) != checksum:
            raise OSError(f"{name} is damaged at byte {offset}. Copy it again.")
        return _example(_features(memoryview(record)), bucket, self._inputs)


def _steps(numbers: Any, size: int, remainder: str, shard: tuple[int, int] | None) -> int:
    """How many batches each worker gets of a bucket."""
    workers = shard[1] if shard else 1
    rows = -(-len(numbers) // workers) if remainder == "fill" else len(numbers) // workers
    return rows // size if remainder == "drop" else -(-rows // size)


def _batch_rows(
    buckets: list[tuple[Any, int]],
    remainder: str,
    shard: tuple[int, int] | None,
    seed: int | None,
    random: Any,
) -> list[tuple[Any, Any]]:
    """One epoch's batches: the numbers of their rows, and whether each counts or only fills."""
    worker, workers = shard or (0, 1)
    order = random.permutation if random else np.asarray
    batches = []
    for numbers, size in buckets:
        own = order(numbers[worker::workers])
        own = own if remainder == "fill" else own[: len(numbers) // workers]
        for step in range(_steps(numbers, size, remainder, shard)):
            real = rows = own[step * size : (step + 1) * size]
            if remainder == "fill":
                # Rows of pure padding give NaN gradients even at weight 0, so real rows repeat.
                rows = np.resize(real if len(real) else numbers[:1], size)
            batches.append((rows, np.arange(len(rows)) < len(real)))
    # Workers keep one order of turns, so that they stay in step even if one starts an epoch more.
    order = np.random.default_rng(seed).permutation if random and shard else order
    return [batches[at] for at in order(np.arange(len(batches)))]


def _batch_of(examples: list[dict[str, Any]], inputs: _ModelInputs) -> Any:
    ragged = {feature["name"]: feature for feature in FEATURES if None in feature.get("shape", [])}
    batch: dict[str, Any] = {}
    for name in examples[0]:
        items = [example[name] for example in examples]
        batch[name] = items if name in ragged else np.stack(items)
        # <ragged>
        # A model takes no lists, so x and y are padded to the batch's longest.
        if name in ragged and inputs.x is not None:
            feature, column = ragged[name], COLUMNS[ragged[name]["column"]]
            depth = len(column["axes"])
            shape = _longest(items, 1 + depth)[1:] + feature["shape"][depth:]
            batch[name], batch[column["mask"]] = _padded(items, shape, depth, _pad_value(feature))
            if "length" in column:
                batch[column["length"]] = batch[column["mask"]].sum(1, np.int64)
        # </ragged>
    return inputs.of(batch)
