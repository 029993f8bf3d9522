"""The TFRecord shards as random-access sources for Grain. Needs only NumPy.

import grain, grain_source
batches = grain_source.load("train", 32, shuffle=True, x="words", y="tags", epochs=10)
for x, y, weights in grain.MapDataset.source(batches).to_iter_dataset(): ...

The keys and shapes are those of loader.py, as NumPy arrays. Under `ragged`, a column that varies is
a list with an item for each example.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from indexed_shards import _batch_of, _batch_rows, _IndexedShards, _steps
from load_arguments import _batch_sizes, _shards_of
from model_inputs import _ModelInputs
from spec import SAMPLE_WEIGHT


def load(
    split: str = "train",
    batch_size: int | None = None,
    *,
    shuffle: bool = False,
    seed: int = 0,
    remainder: str = "keep",
    bucket: int | None = None,
    batch_tokens: int | None = None,
    x: Any = None,
    y: Any = None,
    shift: bool = False,
    weights: bool = True,
    shard: tuple[int, int] | None = None,
    data_dir: Any = None,
    epochs: int = 1,
) -> Source:
    """Returns a source of batches that each lie in one bucket, or else of single examples.

    The arguments are those of loader.py, but data_dir is a local or mounted folder.
    epochs: how many follow each other in the source, each shuffled anew.
    """
    sizes = _batch_sizes(split, batch_size, batch_tokens, remainder, bucket, shard)
    fills = remainder == "fill" and (shard is not None or None not in sizes.values())
    inputs = _ModelInputs(x, y, shift, weights, fills)
    shards = _IndexedShards(split, data_dir, inputs)
    name = (_shards_of(split), sizes, shuffle, seed, remainder, x, y, shift, weights, shard, epochs)
    order = seed if shuffle else None
    return Source(shards, sizes, remainder, shard, order, epochs, inputs, f"load{name}")


class Source:
    """What load() returns. An item depends on its number alone, so Grain can resume anywhere."""

    def __init__(
        self,
        shards: _IndexedShards,
        sizes: dict[int, int | None],
        remainder: str,
        shard: tuple[int, int] | None,
        seed: int | None,
        epochs: int,
        inputs: _ModelInputs,
        name: str,
    ) -> None:
        self._shards, self._remainder, self._shard, self._seed = shards, remainder, shard, seed
        self._epochs, self._inputs, self._name = epochs, inputs, name
        self._is_batched = None not in sizes.values()
        self._buckets = [(shards.buckets[bucket], size or 1) for bucket, size in sizes.items()]
        self._steps = sum(_steps(*own, remainder, shard) for own in self._buckets)
        self._recent: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._steps * self._epochs

    def __repr__(self) -> str:
        """Grain compares this with its checkpoint's."""
        return self._name

    def __getitem__(self, number: int) -> Any:
        epoch, step = divmod(range(len(self))[number], self._steps)
        numbers, counted = self._batches_in(epoch)[step]
        examples = [self._shards.read(own) for own in numbers]
        for example, weight in zip(examples, counted.astype(np.float32)):
            example.update({SAMPLE_WEIGHT: weight} if self._inputs.fills else {})
        batch = _batch_of(examples, self._inputs)
        return batch if self._is_batched else _first_row(batch)

    def _batches_in(self, epoch: int) -> Any:
        """Threads that read ahead work on two epochs at once, so the one before is kept."""
        recent = self._recent
        if epoch not in recent:
            random = None if self._seed is None else np.random.default_rng([self._seed, epoch])
            rows = _batch_rows(self._buckets, self._remainder, self._shard, self._seed, random)
            recent = self._recent = {**dict(list(recent.items())[-1:]), epoch: rows}
        return recent[epoch]


# <pack>
def attention_mask(segment_ids: Any, causal: bool = False) -> Any:
    """[..., width, width] bools: true where a query and a key are in one sequence of the pack.

    It takes NumPy and JAX arrays. Padding attends to padding, since a query with no key gives NaN.
    """
    mask = segment_ids[..., :, None] == segment_ids[..., None, :]
    return mask & np.tri(segment_ids.shape[-1], dtype=bool) if causal else mask


# </pack>
def _first_row(batch: Any) -> Any:
    if isinstance(batch, dict):
        return {name: _first_row(item) for name, item in batch.items()}
    return tuple(map(_first_row, batch)) if isinstance(batch, tuple) else batch[0]
