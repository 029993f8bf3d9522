"""Work on a column's value in one row, which is a single value or lists of them."""

from __future__ import annotations

from typing import Any

import numpy as np


def _plain(value: Any) -> Any:
    """Arrays and tuples as lists of Python values."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return [_plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def _across(function: Any, *values: Any) -> Any:
    """Calls `function` item by item. A single value repeats beside lists."""
    lengths = {len(value) for value in values if isinstance(value, list)}
    if len(lengths) > 1:
        raise ValueError(f"Lists of the lengths {sorted(lengths)} cannot be taken item by item.")
    if not lengths:
        return function(*values)
    return [
        _across(function, *(own[at] if isinstance(own, list) else own for own in values))
        for at in range(lengths.pop())
    ]


def _each(function: Any, *values: Any) -> Any:
    """As _across, but a null gives a null."""
    return _across(lambda *own: None if None in own else function(*own), *map(_plain, values))


def _text(value: Any) -> str:
    """A value as Hemline spells it, so that 3 and 3.0 are one word."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if value == 0 or 1e-6 <= abs(value) < 1e21:
            return np.format_float_positional(value, trim="-")
        return np.format_float_scientific(value, trim="-", exp_digits=1)
    return value.decode() if isinstance(value, bytes) else str(value)


def _has_inputs(row: dict[str, Any], inputs: list[str], made: list[str]) -> bool:
    """False where the row has none of a step's inputs, and so gets none of its results."""
    lacking = [name for name in inputs if name not in row]
    if 0 < len(lacking) < len(inputs):
        raise ValueError(f"{made[0]!r} is made of {inputs}, and {lacking} is missing. Add it.")
    for name in made if lacking else []:
        row.pop(name, None)
    return not lacking
