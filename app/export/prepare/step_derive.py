"""The step derive, and the parts of its language."""

from __future__ import annotations

import operator
import re
from datetime import datetime, timezone
from typing import Any

import numpy as np

from prepare_values import _across, _each, _plain

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def _derive(row: dict[str, Any], column: str, inputs: list[str], value: Any) -> None:
    lacking = [name for name in inputs if name not in row]
    if lacking and column in inputs and column in row:
        raise ValueError(f"{column!r} is derived with {lacking}, which is missing. Add it.")
    if lacking:
        row.pop(column, None)
    else:
        row[column] = value({name: _plain(row[name]) for name in inputs})


def _operate(a: Any, name: str, b: Any) -> Any:
    """An operator, item by item. A null gives a null in arithmetic, and is otherwise false."""

    def calculate(x: Any, y: Any) -> Any:
        function = getattr(operator, _ARITHMETIC[name])
        if name != "/" and isinstance(x, int) and isinstance(y, int):
            return None if y == 0 and name in ("//", "%") else function(x, y)
        with np.errstate(all="ignore"):
            return float(function(np.float64(x), np.float64(y)))

    def test(x: Any, y: Any) -> bool:
        if name in ("and", "or"):
            return (all if name == "and" else any)([x is True, y is True])
        return None not in (x, y) and getattr(operator, _COMPARISONS[name])(x, y)

    return _each(calculate, a, b) if name in _ARITHMETIC else _across(test, a, b)


# <uses_len>
def _len(value: Any) -> Any:
    return None if value is None else len(value)


# </uses_len>
# <uses_not>
def _not(value: Any) -> Any:
    return _across(lambda own: own is not True, value)


# </uses_not>
# <uses_contains>
def _contains(container: Any, item: Any, wanted: bool) -> Any:
    """`container` is text, a row's list, or a tuple of constants."""
    if container is None:
        return _across(lambda _: False, item)
    container = _flat(container) if isinstance(container, list) else container
    return _across(lambda own: own is not None and (own in container) == wanted, item)


# </uses_contains>
def _flat(value: Any) -> list[Any]:
    return [own for item in value for own in _flat(item)] if isinstance(value, list) else [value]


# <uses_extreme>
def _extreme(choose: Any, *values: Any) -> Any:
    """Of one list, nulls are passed over. A NaN makes the result NaN."""

    def of(*own: Any) -> Any:
        return next((value for value in own if value != value), choose(own, default=None))

    if len(values) > 1:
        return _each(of, *values)
    return of(*(value for value in _flat(values[0]) if value is not None))


# </uses_extreme>
# <uses_diff>
def _diff(values: Any) -> Any:
    return values and [0, *_operate(values[1:], "-", values[:-1])]


# </uses_diff>
# <uses_log1p>
def _log1p(values: Any) -> Any:
    with np.errstate(all="ignore"):
        return _each(lambda value: float(np.log1p(value)), values)


# </uses_log1p>
# <uses_seconds>
def _seconds(texts: Any) -> Any:
    """ISO 8601, where a time without a zone is UTC. Some of its forms need Python 3.11."""

    def of(text: Any) -> float | None:
        text = re.sub(r"\s*(Z|UTC)$", "+00:00", str(text).strip())
        if not text:
            return None
        text = re.sub(r" (?=[-+]\d)", "", re.sub(r"^(?=\d:)", "0", text))
        time = datetime.fromisoformat(f"1970-01-01 {text}" if text[2:3] == ":" else text)
        return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp()

    return _each(of, texts)


# </uses_seconds>
# <uses_replace>
def _replace(texts: Any, pattern: str, by: str) -> Any:
    return _each(lambda text: re.sub(pattern, by, text, flags=re.ASCII), texts)


# </uses_replace>
