"""Reads the TFRecord shards as a PyTorch dataset. Needs NumPy and PyTorch, and no TensorFlow.

import torch_dataset
for x, y, weights in torch_dataset.load("train", 32, shuffle=True, x="words", y="tags"): ...

The keys and shapes are those of loader.py. Strings are NumPy arrays of bytes. Under `ragged`, a
column that varies is a list with an item for each example: a tensor, or lists of them if jagged.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from indexed_shards import _batch_of, _batch_rows, _IndexedShards, _steps
from load_arguments import _batch_sizes
from model_inputs import _ModelInputs
from spec import SAMPLE_WEIGHT


def load(
    split: str = "train",
    batch_size: int = 1,
    *,
    shuffle: bool = False,
    seed: int = 0,
    batch_tokens: int | None = None,
    drop_last: bool = False,
    remainder: str = "keep",
    bucket: int | None = None,
    x: Any = None,
    y: Any = None,
    shift: bool = False,
    weights: bool = True,
    shard: tuple[int, int] | None = None,
    data_dir: Any = None,
    **options: Any,
) -> Any:
    """Returns a DataLoader, which also gets `options`, such as num_workers.

    The other arguments are those of loader.py, but data_dir is a local or mounted folder.
    drop_last: the same as remainder="drop".
    """
    remainder = "drop" if drop_last else remainder
    size = batch_size if batch_tokens is None else None
    sizes = _batch_sizes(split, size, batch_tokens, remainder, bucket, shard)
    inputs = _ModelInputs(x, y, shift, weights, remainder == "fill")
    shards = Shards(split, data_dir, inputs)
    order = seed if shuffle else None
    batches = Batches(shards, sizes, order, remainder == "drop", inputs.fills, shard)
    if remainder == "drop" and len(batches) == 0 < len(shards):
        raise ValueError("No bucket fills a batch, so drop_last leaves none. Use a smaller batch.")
    joined = functools.partial(collate, inputs=inputs)
    return torch.utils.data.DataLoader(shards, batch_sampler=batches, collate_fn=joined, **options)


class Shards(torch.utils.data.Dataset[dict[str, Any]]):  # type: ignore[misc, unused-ignore]
    """One split's records by number. `buckets` has the numbers in each bucket."""

    def __init__(
        self, split: str = "train", data_dir: Any = None, inputs: _ModelInputs | None = None
    ) -> None:
        self._shards = _IndexedShards(split, data_dir, inputs or _ModelInputs())
        self.buckets = self._shards.buckets

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, number: int | tuple[int, bool]) -> Any:
        """The number of a row in a filled batch comes with whether that row counts."""
        if isinstance(number, tuple):
            return {**self[number[0]], SAMPLE_WEIGHT: torch.tensor(float(number[1]))}
        return _each_array(self._shards.read(number), _tensor)


class Batches(torch.utils.data.Sampler[list[Any]]):  # type: ignore[misc, unused-ignore]
    """Batches that each lie in one bucket. A seed shuffles them, anew in each epoch."""

    def __init__(
        self,
        shards: Shards,
        sizes: Any,
        seed: int | None,
        drop: bool = False,
        fill: bool = False,
        shard: tuple[int, int] | None = None,
    ) -> None:
        by_bucket = sizes.items() if isinstance(sizes, dict) else enumerate(sizes)
        self._buckets = [(shards.buckets[bucket], size) for bucket, size in by_bucket]
        self._remainder = "drop" if drop else "fill" if fill else "keep"
        self._seed, self._shard = seed, shard
        self._random = None if seed is None else np.random.default_rng(seed)

    def __len__(self) -> int:
        return sum(_steps(*own, self._remainder, self._shard) for own in self._buckets)

    def __iter__(self) -> Iterator[list[Any]]:
        batches = _batch_rows(self._buckets, self._remainder, self._shard, self._seed, self._random)
        for numbers, counted in batches:
            own = numbers.tolist()
            yield list(zip(own, counted.tolist())) if self._remainder == "fill" else own


def collate(examples: list[dict[str, Any]], inputs: _ModelInputs | None = None) -> Any:
    batch = _batch_of(_each_array(examples, np.asarray), inputs or _ModelInputs())
    return _each_array(batch, _tensor)


# <pack>
def attention_mask(segment_ids: Any, causal: bool = False) -> Any:
    """[..., width, width] bools: true where a query and a key are in one sequence of the pack.

    Padding attends to padding, since a query with no key at all gives NaN.
    """
    mask = segment_ids[..., :, None] == segment_ids[..., None, :]
    return mask.tril() if causal else mask


# </pack>
def _tensor(array: Any) -> Any:
    return array if array.dtype == object else torch.from_numpy(array)


def _each_array(tree: Any, convert: Any) -> Any:
    if isinstance(tree, dict):
        return {name: _each_array(item, convert) for name, item in tree.items()}
    if isinstance(tree, (list, tuple)):
        return type(tree)(_each_array(item, convert) for item in tree)
    return convert(tree)
