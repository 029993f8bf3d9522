"""Parses a line of JSON into the plan's columns. Spark's own reader would lose values."""

from __future__ import annotations

import json
import re
from typing import Any

from .faults import BadRow, excerpt, quoted
from .json_values import Float, Word, check_word, spelt
from .plan import COLUMNS, DETECTED, NAMES, TEXT_DTYPES, is_wanted
from .tally import Tally

TOKEN = r'"(?:[^"\\]|\\.)*"|[^ \t\r\n,:\[\]{}"]+'


class Repeating(dict[str, Any]):
    """An object that gives some keys twice."""

    twice: list[str]


def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    repeating, last = Repeating(members), {key: at for at, (key, _) in enumerate(pairs)}
    repeating.twice = [key for at, (key, _) in enumerate(pairs) if last[key] != at]
    return repeating


def parse_leniently(text: str) -> Any:
    """Keeps each bare word as it is written, such as 007, -0, .5 and nan."""
    words: list[Word] = []

    def set_aside(token: re.Match[str]) -> str:
        if token[0].startswith('"') or token[0] in ("true", "false", "null"):
            return token[0]
        words.append(Word(token[0]))
        return str(len(words) - 1)

    numbered = re.sub(TOKEN, set_aside, text)
    return json.loads(numbered, parse_int=lambda at: words[int(at)], object_pairs_hook=to_object)


def given_twice(name: str) -> BadRow:
    return BadRow(f"{quoted(name)} is given twice, and one value would be lost. Remove one.")


class RowParser:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        # The last row's first key that is neither in the plan nor left out by it.
        self.stranger: str | None = None
        self.leaves = set(NAMES)
        # By the name of each struct, the columns in it.
        self.structs: dict[str, list[str]] = {}
        for name in NAMES:
            for slash in re.finditer("/", name):
                self.structs.setdefault(name[: slash.start()], []).append(name)
        self.decoder = json.JSONDecoder(
            parse_float=Float, parse_constant=Float, object_pairs_hook=to_object
        )
        self.spells_numbers = any(
            own["dtype"] in TEXT_DTYPES and own["name"] not in DETECTED for own in COLUMNS
        )

    def parse(self, line: bytes) -> dict[str, Any]:
        """Each column's value, as nested lists. A row that is no object is `column0`."""
        self.stranger = None
        try:
            row = self.decode(line.decode())
            if type(row) is dict and row.keys() <= self.leaves:
                return row
            if row is None:
                return {}
            return self.fields(row if isinstance(row, dict) else {"column0": row}, "")
        except UnicodeDecodeError:
            raise BadRow("this is not UTF-8 text. Save the file as UTF-8.") from None
        except json.JSONDecodeError as error:
            cause = re.sub(r"( starting)? at$", "", error.msg)
            raise BadRow(f"this is not JSON ({cause}). Correct it.") from None
        except RecursionError:
            raise BadRow("this row is nested too deeply. Flatten it.") from None

    def decode(self, text: str) -> Any:
        # As an int, -0 would lose its sign on the way to a column of text.
        if self.spells_numbers and "-0" in text and re.search(r"-0[\s,\]}]|-0$", text):
            return parse_leniently(text)
        try:
            return self.decoder.decode(text)
        except ValueError:
            return parse_leniently(text)

    def is_read(self, name: str) -> bool:
        return name in self.structs or is_wanted(name)

    def fields(self, members: dict[str, Any], prefix: str) -> dict[str, Any]:
        for key in members.twice if isinstance(members, Repeating) else []:
            if self.is_read(prefix + key):
                raise given_twice(prefix + key)
        row: dict[str, Any] = {}
        for key, value in members.items():
            name = prefix + key
            if name in self.leaves:
                found = {name: value}
            elif not self.is_read(name):
                self.tally.leave_out(name)
                continue
            else:
                found = self.inside(value, name)
            if not row.keys().isdisjoint(found):
                raise given_twice(min(row.keys() & found))
            row.update(found)
        return row

    def inside(self, value: Any, name: str) -> dict[str, Any]:
        """The columns under a key that is none itself. A list of objects gives a list for each."""
        if isinstance(value, dict):
            return self.fields(value, f"{name}/")
        if isinstance(value, list) and (value or name in self.structs):
            items = [self.inside(item, name) for item in value]
            return {own: [item.get(own) for item in items] for own in self.structs.get(name, [])}
        check_word(value)
        if name not in self.structs:
            self.stranger = name if self.stranger is None else self.stranger
        elif value is not None:
            raise BadRow(
                f"{quoted(name)} holds {excerpt(spelt(value))}, where the plan has objects. "
                "Correct it."
            )
        return {}
