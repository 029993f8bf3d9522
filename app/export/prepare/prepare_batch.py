"""Turns new examples into the batch that the model was trained on. It needs no Hemline.

prepare = runpy.run_path("prepare.py")["prepare"]
model.predict(prepare([{"words": ["a", "new", "example"]}], x="words"))
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, partial  # noqa: F401 (the list of steps uses them)
from typing import Any

from model_keys import _each_key, _keys_in
from pinned import _steps
from prepare_layout import _batch, _records


def prepare(
    examples: Iterable[Mapping[str, Any]],
    x: Any = None,
    # <window>
    latest: bool | None = None,
    # </window>
) -> Any:
    """Returns the dict that the loader would, as NumPy arrays, with the examples in their order.

    Columns that the examples lack, such as their targets, are left out of it.
    x: gives just this key, list of keys, or mapping from the model's names to keys.
    # <window>
    latest: True gives each sequence's latest window alone, and False all the windows. By default
        it is True where the target is lacking, or lies beyond the window.
    # </window>
    """
    if isinstance(examples, Mapping):
        raise TypeError("prepare takes a list of examples. Put the one example in a list.")
    records = []
    for number, example in enumerate(examples):
        rows = [_flattened(example)]
        # <window>
        rows[0]["latest window"] = latest
        # </window>
        try:
            for step in _steps():
                # A step changes its row, or returns the rows that take its place.
                rows = [made for row in rows for made in step(row) or [row]]
            records += [(number, record) for row in rows for record in _records(row)]
        except (ValueError, TypeError, OverflowError, OSError) as error:
            raise ValueError(f"examples[{number}]: {error}") from error
    batch = _batch(records, for_model=x is not None)
    for key in _keys_in(x):
        if key not in batch:
            raise ValueError(f"These examples give no key {key!r}. They give {list(batch)}.")
    return batch if x is None else _each_key(x, batch.__getitem__)


def _flattened(example: Mapping[str, Any]) -> dict[str, Any]:
    """Each field of a dict, or of a list of dicts, is also a column, named as in answers/text."""
    row = dict(example)
    for name, value in example.items():
        row.update(_flattened({f"{name}/{key}": own for key, own in _fields(value).items()}))
    return row


def _fields(value: Any) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    items = [_fields(item) for item in value] if isinstance(value, (list, tuple)) else []
    return {key: [own.get(key) for own in items] for key in set().union(*items)}
