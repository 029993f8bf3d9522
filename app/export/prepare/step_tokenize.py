"""The step tokenize, for one column."""

from __future__ import annotations

from typing import Any

from load_tokenizer import _ids
from prepare_values import _plain, _text


def _tokenize(
    row: dict[str, Any],
    tokenizer: Any,
    column: str,
    opening: list[int],
    closing: list[int],
    aligned: list[str],
) -> None:
    text = _plain(row.get(column))
    if not isinstance(text, list):
        if text is not None:
            row[column] = opening + _ids(tokenizer, _text(text)) + closing
        return
    words = [_ids(tokenizer, word) for word in _as_in_text(tokenizer, list(map(_text, text)))]
    row[column] = opening + [own for word in words for own in word] + closing
    for name in (name for name in aligned if row.get(name) is not None):
        if len(row[name]) != len(words):
            raise ValueError(f"{column!r} has {len(words)} words, and {name!r} {len(row[name])}.")
        # A word's first token keeps its tag.
        tags = zip(_plain(row[name]), words)
        spread = [-100 if at else tag for tag, word in tags for at in range(len(word))]
        row[name] = [-100] * len(opening) + spread + [-100] * len(closing)


def _as_in_text(tokenizer: Any, words: list[str]) -> list[str]:
    """Where tokens keep the space before them, each word gets one."""
    both, first, bare, spaced = (_ids(tokenizer, own) for own in ("the end", "the", "end", " end"))
    if bare == spaced or both != first + spaced:
        return words
    whole = {"", *(token.content for token in tokenizer.get_added_tokens_decoder().values())}
    return [word if word in whole or word.startswith(" ") else f" {word}" for word in words]
