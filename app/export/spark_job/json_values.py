"""Gives the values of JSON a column's dtype, by Hemline's rules."""

from __future__ import annotations

import contextlib
import json
import math
import re
from typing import Any

import numpy as np

from .columns import Array
from .faults import BadRow, misfit, quoted, wrong_depth
from .plan import DETECTED, TEXT_DTYPES

NUMBER = r"-?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|Infinity|[Ii]nf|NaN|nan)"


class Float(str):
    """A float as it was written, since its digits decide whether float32 rounds it."""


class Word(str):
    """Whatever stood without quotes in a line that is not strict JSON."""


def spelt(value: Any) -> str:
    """For a message."""
    if isinstance(value, (Float, Word)):
        return str(value)
    if isinstance(value, (list, dict)):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value, ensure_ascii=False)


def check_word(value: Any) -> None:
    if type(value) is Word and not re.fullmatch(NUMBER, value):
        raise BadRow(f"this is not JSON: {value[:60]} stands where a value should. Correct it.")


def is_beyond_float64(text: str) -> bool:
    return float(text) in (0, math.inf, -math.inf) and bool(re.match(r"[^eE]*[1-9]", text))


def as_number(text: str) -> int | Float:
    digits = text.lstrip("-").lstrip("0")
    if text.lstrip("-").isdigit():
        # Any with more digits is beyond every dtype, and Python refuses the longest.
        return int(digits[:21] or "0") * (-1 if text.startswith("-") else 1)
    return Float("nan" if digits.lower() == "nan" else text)


def converted(value: Any, column: dict[str, Any]) -> Any:
    """A value of an unusual type for its column, as a str, an int or a Float.

    Only a dtype that the pipeline gives lets values pass between text, number and bool.
    """
    name, dtype = column["name"], column["dtype"]
    if isinstance(value, (list, dict)):
        raise BadRow(wrong_depth(name, spelt(value), len(column["shape"])))
    check_word(value)
    is_text = type(value) is str or (type(value) is Word and bool(re.match(r"-?0[0-9]", value)))
    kind = "text" if is_text else "bool" if isinstance(value, bool) else "number"
    own_kind = "text" if dtype in TEXT_DTYPES else "bool" if dtype == "bool" else "number"
    if kind == own_kind or name not in DETECTED:
        if own_kind == "text":
            return str(value) if is_text else spelt(value)
        if isinstance(value, int):
            return int(value)
        if re.fullmatch(NUMBER, value):
            number = as_number(value)
            if isinstance(number, int) or "float" in dtype:
                return number
            real = float(number)
            # Past 2^53 a float may no longer be the integer that was written.
            if abs(real) < 2**53 and real.is_integer() and not is_beyond_float64(number):
                return int(real)
    raise BadRow(misfit(name, spelt(value), dtype))


def last_place(text: str) -> int:
    """The power of ten of the last digit that is not 0."""
    digits, _, exponent = text.lower().partition("e")
    whole, _, fraction = digits.partition(".")
    place = -len(fraction.rstrip("0")) or len(whole) - len(whole.rstrip("0"))
    return place + int(float(exponent)) if exponent else place


def to_floats(items: list[Any], dtype: str, has_ints: bool) -> tuple[Array, list[int], Array]:
    """The values, the places of those that do not fit, and of those that are rounded."""
    large = [at for at, own in enumerate(items if has_ints else []) if type(own) is int]
    large = [at for at in large if abs(items[at]) > 2**11]
    unfit = [at for at in large if not -(2**63) <= items[at] < 2**63]
    if unfit:
        items = list(items)
        for at in unfit:
            items[at] = 0
    wide = np.fromiter(map(float, items), np.float64, len(items))
    with np.errstate(over="ignore"):
        values = wide.astype(dtype)
    unfit += [at for at in large if float(values[at]) != items[at]]
    ends = np.flatnonzero((values == 0) | np.isinf(values))
    unfit += [at for at in ends.tolist() if re.match(r"[^eE]*[1-9]", str(items[at]))]
    rounded = np.flatnonzero((values != wide) & np.isfinite(values))
    if dtype == "float32":
        # float32 counts only where it changes the digits that were written.
        places = np.array([last_place(str(items[at])) for at in rounded.tolist()], np.float64)
        change = np.abs(values[rounded] - wide[rounded])
        rounded = rounded[change > 0.5000001 * 10.0 ** np.clip(places, -64, 63)]
    return values, unfit, rounded


def to_integers(items: list[Any], dtype: str) -> tuple[Array, list[int]]:
    low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    with contextlib.suppress(OverflowError):
        wide = np.fromiter(items, np.int64, len(items))
        if low <= int(wide.min(initial=0)) and int(wide.max(initial=0)) <= high:
            return wide.astype(dtype), []
    unfit = [at for at, own in enumerate(items) if not low <= own <= high]
    return np.array([own if low <= own <= high else 0 for own in items], dtype), unfit


def to_bytes(items: list[str], name: str, problems: dict[int, str]) -> Array:
    values = np.empty(len(items), object)
    for at, text in enumerate(items):
        try:
            values[at] = text.encode()
        except UnicodeEncodeError:
            problems[at] = f"{quoted(name)} holds half of a surrogate pair. Correct it."
    return values


def typed_json(
    items: list[Any], kinds: set[type], column: dict[str, Any]
) -> tuple[Array, dict[int, str], Array]:
    """The values, the problems by place, and the places that are rounded. `items` has no nulls."""
    name, dtype = column["name"], column["dtype"]
    usual: set[type] = {str} if dtype in TEXT_DTYPES else {bool} if dtype == "bool" else {int}
    usual |= {Float} if "float" in dtype else set()
    problems: dict[int, str] = {}
    given, is_usual = items, kinds <= usual
    if not is_usual:
        items = list(given)
        for at in [at for at, own in enumerate(given) if type(own) not in usual]:
            try:
                items[at] = converted(given[at], column)
            except BadRow as fault:
                items[at], problems[at] = "" if dtype in TEXT_DTYPES else 0, str(fault)
    rounded: Array = np.zeros(0, np.int64)
    if dtype in TEXT_DTYPES:
        return to_bytes(items, name, problems), problems, rounded
    if "float" in dtype:
        values, unfit, rounded = to_floats(items, dtype, int in kinds or not is_usual)
    else:
        values, unfit = to_integers(items, dtype)
    problems.update({at: misfit(name, spelt(given[at]), dtype) for at in unfit})
    return values, problems, rounded
