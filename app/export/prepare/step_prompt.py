"""The step chat without a template, which gives the prompt to generate from."""

from __future__ import annotations

from typing import Any

from load_tokenizer import _ids
from prepare_values import _text


def _prompt(
    row: dict[str, Any], tokenizer: Any, prompt: str, made: list[str], opening: list[int]
) -> None:
    text = row.get(prompt)
    for name in made:
        row.pop(name, None)
    if text is not None:
        row[made[0]] = opening + _ids(tokenizer, _text(text))
