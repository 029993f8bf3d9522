"""The plan, as it was exported."""

from __future__ import annotations

from typing import Any

# <spec>
SOURCES: list[str] = []
SPLIT_SOURCES: dict[str, list[str]] = {}
SPLIT_BY_NAME = True
OUTPUT: str | None = None
FORMAT: str | None = None
WANTED: list[str] | None = None
DETECTED: list[str] = []
SKIP_BAD_ROWS = False
SHARES: dict[str, float] = {}
SHARD_SIZE: dict[str, int] = {}
BUDGETS: dict[str, int | str] = {}
LIMITS: list[int] = []
CAPS: list[list[int]] = []
SEGMENTS: int | None = None
MANIFEST: dict[str, Any] = {}
# </spec>

PLAN: dict[str, Any] = MANIFEST["plan"]
STORAGE: dict[str, Any] = MANIFEST["storage"]
COLUMNS: list[dict[str, Any]] = PLAN["columns"]
NAMES: list[str] = [column["name"] for column in COLUMNS]
PACKED: bool = PLAN["strategy"] == "pack"
WANTED_NAMES = set(WANTED or [])
WANTED_STRUCTS = tuple(f"{name}/" for name in WANTED_NAMES)
TEXT_DTYPES = ("string", "bytes")


def is_wanted(name: str) -> bool:
    """Whether the pipeline's `columns` keep this one."""
    return WANTED is None or name in WANTED_NAMES or name.startswith(WANTED_STRUCTS)


def varying_axes(column: dict[str, Any]) -> list[int]:
    return [axis for axis, length in enumerate(column["shape"]) if length is None]


def axis_name(name: str, axis: int) -> str:
    """As the pipeline names it: COL, or COL@AXIS where several of the column's axes vary."""
    return f"{name}@{axis}" if len(varying_axes(COLUMNS[NAMES.index(name)])) > 1 else name


def as_recorded(column: dict[str, Any]) -> dict[str, Any]:
    """In a pack, a column that does not vary gains a first axis with a slot for each segment."""
    if not PACKED or varying_axes(column):
        return column
    return {**column, "shape": [None, *column["shape"]], "dimensions": [1, *column["dimensions"]]}


def padded_shape(column: dict[str, Any], bucket: int) -> list[int]:
    widths = PLAN["buckets"][bucket]["widths"]
    return [
        length if dimension is None else widths[dimension]
        for length, dimension in zip(column["shape"], column["dimensions"])
    ]
