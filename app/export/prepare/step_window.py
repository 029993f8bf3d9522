"""The step window."""

from __future__ import annotations

from typing import Any

from prepare_values import _plain


def _window(
    row: dict[str, Any],
    lists: list[str],
    size: int,
    stride: int = 1,
    target: str | None = None,
    horizon: int = 0,
    short: str = "error",
) -> list[dict[str, Any]] | None:
    lengths = {name: len(row[name]) for name in lists if row.get(name) is not None}
    targets = None if target is None else _plain(row.get(target))
    if target is not None:
        row.pop("target", None)
    if not lengths:
        return None
    length = max(lengths.values())
    if len({*lengths.values(), len(targets) if isinstance(targets, list) else length}) > 1:
        raise ValueError(f"The lists of a sequence must be equally long, and are not: {lengths}.")
    latest = row["latest window"]
    if latest is None:
        latest = target is not None and (targets is None or horizon > 0)
    ahead = 0 if latest else horizon
    size = max(1, min(size, length - ahead)) if short == "keep" else size
    if length < size + ahead:
        raise ValueError(f"This sequence has {length} items, and a window needs {size + ahead}.")
    windows = []
    for start in [length - size] if latest else range(0, length - size - ahead + 1, stride):
        end = start + size
        own = {**row, **{name: row[name][start:end] for name in lengths}, "window_start": start}
        if not isinstance(targets, list):
            own.update({} if targets is None else {"target": targets})
        elif ahead == horizon:
            own["target"] = targets[end : end + horizon] if horizon else targets[end - 1]
        windows.append(own)
    return windows
