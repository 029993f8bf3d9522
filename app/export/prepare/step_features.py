"""The steps that work on columns of numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from prepare_values import _across, _each, _has_inputs, _plain


# <stack>
def _stack(row: dict[str, Any], into: str, columns: list[str]) -> None:
    if _has_inputs(row, columns, [into]):
        row[into] = _across(lambda *own: list(own), *(_plain(row.pop(name)) for name in columns))


# </stack>
# <per_feature>
def _per_feature(values: Any, numbers: list[float]) -> Any:
    """`numbers`, which has one for all values or one for each feature, beside `values`."""
    if len(numbers) == 1 or not isinstance(values, list):
        return numbers[0]
    if values and not any(isinstance(item, list) for item in values):
        return numbers
    return [_per_feature(item, numbers) for item in values]


# </per_feature>
# <fill>
def _fill(row: dict[str, Any], column: str, valid: str, mean: list[float], forward: bool) -> None:
    if not _has_inputs(row, [column], [valid]):
        return
    values = _plain(row[column])
    items = [item for item in values if isinstance(item, list)] if isinstance(values, list) else []
    if items:
        values = [[None] * len(items[0]) if item is None else item for item in values]

    def observed(value: Any) -> bool:
        return value is not None and value == value

    def fill(own: Any, spare: Any) -> Any:
        return _across(lambda value, other: value if observed(value) else other, own, spare)

    filled = fill(values, _per_feature(values, mean))
    for at in range(1, len(values) if forward else 0):
        filled[at] = fill(values[at], filled[at - 1])
    row[column], row[valid] = filled, _across(observed, values)


# </fill>
# <normalize>
def _normalize(row: dict[str, Any], column: str, mean: list[float], deviation: list[float]) -> None:
    values = row.get(column)
    if isinstance(values, np.ndarray) and values.ndim and values.dtype != object:
        row[column] = (values - np.array(mean)) / deviation
    elif values is not None:
        values = _plain(values)
        means, deviations = _per_feature(values, mean), _per_feature(values, deviation)
        row[column] = _each(lambda value, a, b: (value - a) / b, values, means, deviations)


# </normalize>
