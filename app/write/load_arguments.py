"""The arguments of load() that say which rows come, and how many at a time."""

from __future__ import annotations

import warnings

from spec import BUCKETS, SHARDS, WIDTHS


def _shards_of(split: str, bucket: int | None = None) -> list[tuple[str, int, int, int]]:
    if split not in SHARDS:
        raise ValueError(f"There is no split {split!r}. Choose from {list(SHARDS)}.")
    if bucket is not None and not 0 <= bucket < BUCKETS:
        raise ValueError(f"bucket is from 0 to {BUCKETS - 1}, not {bucket}.")
    return [shard for shard in SHARDS[split] if bucket in (None, shard[1])]


def _batch_sizes(
    split: str,
    batch_size: int | None,
    batch_tokens: int | None,
    remainder: str,
    bucket: int | None,
    shard: tuple[int, int] | None,
) -> dict[int, int | None]:
    """The rows in a batch, for each bucket that is read. It warns of rows that never come."""
    _shards_of(split, bucket)
    if remainder not in ("keep", "drop", "fill"):
        raise ValueError(f'remainder is "keep", "drop" or "fill", not {remainder!r}.')
    if batch_size is not None and batch_size < 1:
        raise ValueError(f"batch_size is 1 or more, or None for single examples, not {batch_size}.")
    if shard is not None and (len(shard) != 2 or not 0 <= shard[0] < shard[1]):
        raise ValueError(f"shard is (worker, workers), with the worker from 0, not {shard}.")
    buckets = range(BUCKETS) if bucket is None else [bucket]
    sizes: dict[int, int | None] = dict.fromkeys(buckets, batch_size)
    if batch_tokens is not None:
        if batch_size is not None or not WIDTHS:
            raise ValueError("batch_tokens needs padded data, and takes the place of batch_size.")
        widest = max(WIDTHS[index] for index in sizes)
        if batch_tokens < widest:
            raise ValueError(f"batch_tokens is below the width {widest}. Raise it.")
        sizes = {index: batch_tokens // WIDTHS[index] for index in sizes}

    workers, spare = shard[1] if shard else 1, 0
    for index, size in sizes.items():
        rows = sum(own[2] for own in _shards_of(split, index))
        spare += rows % workers
        if size is not None and remainder == "drop" and 0 < rows < size * workers:
            warnings.warn(
                f'remainder="drop" loses all {rows} rows of bucket {index}, which do not fill a '
                f'batch of {size * workers}. Use remainder="fill" or a smaller batch.',
                stacklevel=3,
            )
    if spare and remainder == "keep":
        warnings.warn(
            f"To give {workers} workers equal parts, each epoch leaves out {spare} of the rows. "
            'With remainder="fill" none is lost.',
            stacklevel=3,
        )
    return sizes
