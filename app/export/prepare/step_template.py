"""The step template."""

from __future__ import annotations

from typing import Any

from prepare_values import _has_inputs, _plain, _text


def _template(row: dict[str, Any], into: str, parts: list[Any], null: str | None = None) -> None:
    """Each part is text, or a dict with the name of a column."""
    names = [part["name"] for part in parts if isinstance(part, dict)]
    if null is not None and any(name in row for name in names):
        row.update({name: row.get(name) for name in names})
    if not _has_inputs(row, names, [into]):
        return
    cells = {name: null if row[name] is None else _plain(row[name]) for name in names}
    if None in cells.values():
        raise ValueError(f"The template of {into!r} has a None among {names}. Replace it.")
    row[into] = "".join(own if isinstance(own, str) else _text(cells[own["name"]]) for own in parts)
