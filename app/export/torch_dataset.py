"""Reads the TFRecord shards as a PyTorch dataset. Needs NumPy and PyTorch, and no TensorFlow.

import torch_dataset
for batch in torch_dataset.load("train", batch_size=32, shuffle=True): ...

The keys and shapes are those of loader.py. Strings are NumPy arrays of bytes. Under `ragged`, a
column that varies is a list with an item for each example: a tensor, or lists of them if jagged.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

# <spec>
SHARD_FOLDER = "."
WIDTHS: list[int] = []
BUCKETS = 1
SHARDS: dict[str, list[tuple[str, int, int, int]]] = {}
FEATURES: list[dict[str, Any]] = []
MASKS: list[dict[str, Any]] = []
IMAGES: list[dict[str, Any]] = []
SEGMENTS: list[dict[str, Any]] = []
# </spec>

_HERE = Path(__file__).resolve().parent


class Shards(torch.utils.data.Dataset[dict[str, Any]]):  # type: ignore[misc, unused-ignore]
    """One split's records by number. `buckets` has the numbers in each bucket."""

    def __init__(self, split: str = "train") -> None:
        if split not in SHARDS:
            raise ValueError(f"There is no split {split!r}. Choose from {list(SHARDS)}.")
        self._shards = SHARDS[split]
        self._indexes = []
        for name, _, records, size in self._shards:
            index = np.loadtxt(_HERE / f"{name}.index", np.int64, ndmin=2)
            if (_HERE / SHARD_FOLDER / name).stat().st_size != size or len(index) != records:
                raise OSError(f"{name} or its index has changed. Copy or export it again.")
            self._indexes.append(np.c_[index, np.fromfile(_HERE / f"{name}.crc32", "<u4")])
        counts = [shard[2] for shard in self._shards]
        self._firsts = np.cumsum([0, *counts])
        of_record = np.repeat([shard[1] for shard in self._shards], counts)
        self.buckets = [np.flatnonzero(of_record == bucket) for bucket in range(BUCKETS)]

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def __getitem__(self, number: int) -> dict[str, Any]:
        number = range(len(self))[number]
        shard = int(np.searchsorted(self._firsts, number, "right")) - 1
        offset, size, checksum = self._indexes[shard][number - self._firsts[shard]]
        name, bucket, _, _ = self._shards[shard]
        with open(_HERE / SHARD_FOLDER / name, "rb") as file:
            file.seek(offset + 12)
            record = file.read(size - 16)
        if zlib.crc32(record) != checksum:
            raise OSError(f"{name} is damaged at byte {offset}. Copy it again.")
        return _example(_features(memoryview(record)), bucket)


class Batches(torch.utils.data.Sampler[list[int]]):  # type: ignore[misc, unused-ignore]
    """Batches that each lie in one bucket. A seed shuffles them, anew in each epoch."""

    def __init__(
        self, shards: Shards, sizes: list[int], seed: int | None, drop: bool = False
    ) -> None:
        self._buckets = list(zip(shards.buckets, sizes))
        self._round = math.floor if drop else math.ceil
        self._random = None if seed is None else np.random.default_rng(seed)

    def __len__(self) -> int:
        return sum(self._round(len(numbers) / size) for numbers, size in self._buckets)

    def __iter__(self) -> Iterator[list[int]]:
        order = self._random.permutation if self._random else np.asarray
        batches = []
        for numbers, size in self._buckets:
            own = order(numbers).tolist()
            count = self._round(len(own) / size)
            batches += [own[at * size : (at + 1) * size] for at in range(count)]
        return (batches[at] for at in order(np.arange(len(batches))))


def load(
    split: str = "train",
    batch_size: int = 1,
    *,
    shuffle: bool = False,
    seed: int = 0,
    batch_tokens: int | None = None,
    drop_last: bool = False,
    **options: Any,
) -> Any:
    """Returns a DataLoader, which also gets `options`, such as num_workers.

    batch_tokens: in place of batch_size, gives each bucket batch_tokens // width rows a batch.
    drop_last: leaves out each bucket's last batch if it is short.
    """
    sizes = [batch_size] * BUCKETS if batch_tokens is None else [batch_tokens // w for w in WIDTHS]
    if min(sizes, default=0) < 1:
        raise ValueError("A batch needs a row. batch_tokens needs padded data, and the widest row.")
    shards = Shards(split)
    batches = Batches(shards, sizes, seed if shuffle else None, drop_last)
    if drop_last and len(batches) == 0 < len(shards):
        raise ValueError("No bucket fills a batch, so drop_last leaves none. Use a smaller batch.")
    return torch.utils.data.DataLoader(shards, batch_sampler=batches, collate_fn=collate, **options)


def collate(examples: list[dict[str, Any]]) -> dict[str, Any]:
    ragged = {feature["name"] for feature in FEATURES if None in feature.get("shape", [])}
    batch: dict[str, Any] = {}
    for name, first in examples[0].items():
        items = [example[name] for example in examples]
        stack: Any = torch.stack if torch.is_tensor(first) else np.stack
        batch[name] = items if name in ragged else stack(items)
    return batch


# <pack>
def attention_mask(segment_ids: Any, causal: bool = False) -> Any:
    """[..., width, width] bools: true where a query and a key are in one sequence of the pack.

    Padding attends to padding, since a query with no key at all gives NaN.
    """
    mask = segment_ids[..., :, None] == segment_ids[..., None, :]
    return mask.tril() if causal else mask


# </pack>
def _fields(message: memoryview) -> Iterator[memoryview]:
    """The fields of a protocol buffer in which each has a one-byte tag and a length."""
    at = 0
    while at < len(message):
        size = shift = 0
        while True:
            at += 1
            size |= (message[at] & 127) << shift
            shift += 7
            if message[at] < 128:
                break
        yield message[at + 1 : at + 1 + size]
        at += 1 + size


def _features(record: memoryview) -> dict[str, list[memoryview]]:
    """By key, a feature's strings, or the one run of its packed numbers."""
    entries = (_fields(entry) for entry in _fields(next(_fields(record))))
    return {str(key, "utf-8"): list(_fields(next(_fields(value)))) for key, value in entries}


def _flat(parts: list[Any], encoding: str = "int64", dtype: str = "int64") -> Any:
    if encoding == "bytes":
        return np.array([bytes(part) for part in parts], object)
    data = bytearray().join(parts)
    if encoding != "int64" or not data:
        return np.frombuffer(data, np.dtype(dtype).newbyteorder("<"))
    digits = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(digits < 128) + 1
    starts = np.concatenate([[0], ends[:-1]])
    shifts = 7 * (np.arange(len(digits)) - np.repeat(starts, ends - starts))
    shifted = (digits & 127).astype(np.uint64) << shifts.astype(np.uint64)
    return np.add.reduceat(shifted, starts).astype(dtype)


def _tensor(array: Any) -> Any:
    if isinstance(array, list):
        return [_tensor(item) for item in array]
    return array if array.dtype == object else torch.from_numpy(array)


# <padded>
def _example(stored: dict[str, list[memoryview]], bucket: int) -> dict[str, Any]:
    out = {}
    for feature in FEATURES:
        values = _flat(stored[feature["key"]], feature["encoding"], feature["dtype"])
        shape = [-1] if "pad" in feature else feature["shapes"][bucket]
        out[feature["name"]] = values.reshape(shape)
    # <images>
    for image in IMAGES:
        out[image["name"]] = _decode_image(out[image["name"]].item(), image, bucket)
    # </images>
    reals = [_real(out, mask, mask["shapes"][bucket]) for mask in MASKS]
    for mask, real in zip(MASKS, reals):
        out[mask["name"]] = real.any(tuple(set(range(real.ndim)) - set(mask["axes"])))
    # <compact>
    for feature in (feature for feature in FEATURES if "pad" in feature):
        values, pad = out[feature["name"]], feature["pad"]
        if feature["encoding"] == "raw":
            pad = np.frombuffer(pad, values.dtype)[0]
        padded = np.empty(feature["shapes"][bucket], values.dtype)
        padded.fill(np.int64(pad).astype(values.dtype) if feature["encoding"] == "int64" else pad)
        padded[np.broadcast_to(reals[feature["mask"]], padded.shape)] = values
        out[feature["name"]] = padded
    # </compact>
    # <pack>
    for group in SEGMENTS:
        lengths, real = _flat(stored[group["lengths"]]), out[group["mask"]]
        ids, positions = np.zeros((2, len(real)), np.int32)
        ids[real] = np.repeat(np.arange(len(lengths)) + 1, lengths)
        positions[real] = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        out |= dict.fromkeys(group["ids"], ids) | dict.fromkeys(group["positions"], positions)
    # </pack>
    return {name: _tensor(array) for name, array in out.items()}


def _real(out: dict[str, Any], mask: dict[str, Any], shape: list[int]) -> Any:
    """True over real values, with a length of 1 on the axes that make no difference to that."""
    real = np.ones([n if axis in mask["axes"] else 1 for axis, n in enumerate(shape)], bool)
    for at, axis in enumerate(mask["ragged"]):
        jagged = axis in mask["row_lengths"]
        length = out[mask["row_lengths"][axis]] if jagged else out[mask["length"]].reshape(-1)[at]
        places = np.arange(shape[axis])[:: -1 if mask["left"] else 1]
        places = places.reshape([-1] + [1] * (len(shape) - 1 - axis))
        real &= places < length.reshape(length.shape + (1,) * (len(shape) - length.ndim))
    return real


# </padded>
# <images>
def _decode_image(file: bytes, image: dict[str, Any], bucket: int) -> Any:
    """Decodes an image file, which needs Pillow, and pads it."""
    from io import BytesIO

    from PIL import Image

    pixels = np.atleast_3d(np.asarray(Image.open(BytesIO(file))))
    spare = np.subtract(image["shapes"][bucket], pixels.shape)
    sides = [(count, 0) if image["left"] else (0, count) for count in spare]
    return np.pad(pixels, sides, constant_values=image["pad"])


# </images>
# <ragged>
def _example(stored: dict[str, list[memoryview]], bucket: int) -> dict[str, Any]:  # type: ignore[no-redef]
    out = {}
    for feature in FEATURES:
        values = _flat(stored[feature["key"]], feature["encoding"], feature["dtype"])
        shape = [-1 if length is None else length for length in feature["shape"]]
        if feature["shape_key"] is not None:
            values = values.reshape(_flat(stored[feature["shape_key"]]))
        else:
            values = values.reshape(
                [-1, *shape[len(feature["row_lengths"]) + 1 :]] if feature["row_lengths"] else shape
            )
            for key in reversed(feature["row_lengths"]):
                lengths = _flat(stored[key])
                values = [values[end - n : end] for n, end in zip(lengths, lengths.cumsum())]
        out[feature["name"]] = _tensor(values)
    return out


# </ragged>
