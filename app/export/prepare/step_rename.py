"""The step rename."""

from __future__ import annotations

from typing import Any


def _rename(row: dict[str, Any], names: dict[str, str]) -> None:
    """All at once. A struct takes its fields along, and the longest name wins."""
    moved = {}
    for old in sorted(names, key=len, reverse=True):
        for name in [name for name in row if f"{name}/".startswith(f"{old}/")]:
            moved[names[old] + name[len(old) :]] = row.pop(name)
    for new in names.values():
        row.pop(new, None)
    row.update(moved)
