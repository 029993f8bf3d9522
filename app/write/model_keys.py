"""The forms that x and y may take."""

from __future__ import annotations

from typing import Any


def _each_key(keys: Any, value_of: Any) -> Any:
    """`keys` is one key, several in order, or a mapping from a model's names to keys."""
    if isinstance(keys, (list, tuple)):
        return tuple(map(value_of, keys))
    if hasattr(keys, "items"):
        return {name: value_of(key) for name, key in keys.items()}
    return value_of(keys)


def _keys_in(keys: Any) -> list[str]:
    found: list[str] = []
    if keys is not None:
        _each_key(keys, found.append)
    return found
