"""Gives the values of Parquet a column's dtype, by Hemline's rules."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from .columns import Array, filled_with
from .faults import AGAIN, JobError, misfit, quoted
from .plan import DETECTED, TEXT_DTYPES
from .tally import Tally


def as_plain(array: Any, name: str, place: tuple[int, int], tally: Tally) -> Array:
    """An array without nulls, as numbers or as bytes objects. Dates and times are integers."""
    kind, types = array.type, pa.types
    unit = None
    if types.is_date(kind):
        array, unit = array.cast(pa.date32()).cast(pa.int32()), "days since 1970"
    elif types.is_timestamp(kind) or types.is_time(kind):
        step, word = ("ns", "nanoseconds") if kind.unit == "ns" else ("us", "microseconds")
        finer = pa.time64(step) if types.is_time(kind) else pa.timestamp(step, kind.tz)
        array = array.cast(finer).cast(pa.int64())
        unit = f"{word} since {'midnight' if types.is_time(kind) else '1970'}"
    elif types.is_duration(kind):
        array = array.cast(pa.int64())
    elif "string" in str(kind) or "binary" in str(kind):
        array = array.cast(pa.large_binary())
    elif not (types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind)):
        raise JobError(
            f"{quoted(name)} is of type {kind}, which no tensor holds exactly. "
            f"Cast it, or leave it out of the columns {AGAIN}.",
            place,
        )
    if unit:
        tally.notices.add(f"{quoted(name)} was read as an integer: {unit}.")
    values: Array = array.to_numpy(zero_copy_only=False)
    return values


def is_within(values: Array, dtype: Any) -> Array:
    """Whether each is a whole number in the range of an integer dtype or of bool."""
    low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if values.dtype.kind == "f":
        wide = values.astype(np.float64)
        fits: Array = (wide >= low) & (wide < float(high + 1)) & (wide == np.trunc(wide))
    else:
        own, scalar = np.iinfo(values.dtype), values.dtype.type
        fits = (values >= scalar(max(low, own.min))) & (values <= scalar(min(high, own.max)))
    return fits


def cast_numbers(given: Array, dtype: str) -> tuple[Array, Array, Array]:
    """The values, whether each fits, and whether it is rounded. Only a float may be."""
    given = given.astype(np.uint8) if given.dtype == bool else given
    with np.errstate(over="ignore", invalid="ignore"):
        values, rounded = given.astype(dtype), np.zeros(len(given), bool)
        if "float" not in dtype:
            return values, is_within(given, dtype), rounded
        if given.dtype.kind != "f":
            fits = is_within(values, given.dtype) & (values.astype(given.dtype) == given)
            return values, fits, rounded
    rounded = (values != given) & ~np.isnan(given)
    return values, ~rounded | ((values != 0) & np.isfinite(values)), rounded


def is_utf8(text: bytes) -> bool:
    return text.isascii() or text.decode(errors="ignore").encode() == text


def typed_parquet(given: Array, column: dict[str, Any]) -> tuple[Array, dict[int, str], Array]:
    """The values, the problems by place, and the places that are rounded."""
    name, dtype = column["name"], column["dtype"]
    rounded: Array = np.zeros(0, bool)
    changes_kind = (given.dtype == object) != (dtype in TEXT_DTYPES)
    if changes_kind or (name in DETECTED and (given.dtype == bool) != (dtype == "bool")):
        values = filled_with(column["padValue"], len(given), dtype)
        fits: Array = np.zeros(len(given), bool)
    elif dtype == "string":
        values, fits = given, np.fromiter(map(is_utf8, given), bool, len(given))
    elif dtype == "bytes" or given.dtype == dtype:
        return given, {}, np.flatnonzero(rounded)
    else:
        values, fits, rounded = cast_numbers(given, dtype)
    unfit = np.flatnonzero(~fits)
    found = zip(unfit.tolist(), given[unfit].tolist())
    return (
        values,
        {at: misfit(name, repr(own), dtype) for at, own in found},
        np.flatnonzero(rounded),
    )
