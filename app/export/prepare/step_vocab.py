"""The steps that give words and labels their numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from prepare_values import _each, _plain, _text


def _numbered(values: list[str], first: int) -> dict[str, int]:
    return {value: first + at for at, value in enumerate(values)}


# <vocab>
def _vocab(row: dict[str, Any], columns: list[str], ids: dict[str, int], unknown: Any) -> None:
    def id_of(value: Any) -> Any:
        # The label -100, which losses leave out, stays as it is.
        own = ids.get(_text(value), -100 if value == -100 else unknown)
        if own == "error":
            raise ValueError(f"{value!r} is not in the vocabulary of {columns}. Replace it.")
        return own

    row.update({name: _each(id_of, row[name]) for name in columns if name in row})


# </vocab>
# <multi_hot>
def _multi_hot(
    row: dict[str, Any], column: str, ids: dict[str, int], unknown: str = "error"
) -> None:
    labels = _plain(row.get(column))
    if labels is None:
        return
    row[column] = np.zeros(len(ids), np.float32)
    for label in labels if isinstance(labels, list) else [labels]:
        if _text(label) in ids:
            row[column][ids[_text(label)]] = 1
        elif label is not None and unknown != "drop":
            raise ValueError(f"{label!r} is not among the labels of {column!r}. Remove it.")


# </multi_hot>
