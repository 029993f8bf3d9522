"""The steps that make a list of text."""

from __future__ import annotations

import re
from typing import Any

from prepare_values import _each, _text


# <chars>
def _chars(row: dict[str, Any], column: str) -> None:
    if column in row:
        row[column] = _each(lambda text: list(_text(text)), row[column])


# </chars>
# <separate>
def _separate(row: dict[str, Any], column: str, by: str = " ", dtype: str = "string") -> None:
    """A space stands for any run of white space, and an empty part among numbers is a null."""

    def typed(part: str) -> Any:
        if dtype in ("string", "bytes"):
            return part
        part = {"true": "1", "false": "0"}.get(part.lower(), part.strip())
        if not part:
            return None
        return int(part) if "float" not in dtype and part.lstrip("-+").isdigit() else float(part)

    def parts(text: str) -> list[Any]:
        own = re.findall(r"\S+", text, re.ASCII) if by == " " or not text else text.split(by)
        return [typed(part) for part in own]

    if column in row:
        row[column] = _each(lambda text: parts(_text(text)), row[column])


# </separate>
