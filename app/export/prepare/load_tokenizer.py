"""The tokenizer, which this file holds as its config amends it."""

from __future__ import annotations

import base64
import zlib
from functools import cache
from typing import Any

from tokenizers import Tokenizer


@cache
def _tokenizer(compressed: str) -> Any:
    tokenizer = Tokenizer.from_str(zlib.decompress(base64.b64decode(compressed)).decode())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False).ids)
