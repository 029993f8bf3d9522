"""From ids and scaled numbers back to the source's own values, by what manifest.json holds."""

from __future__ import annotations

import collections
import functools
import json
import operator
import re
from typing import Any

from spec import _OPS, DECODERS, _read_text, load


def vocabulary(column: str, data_dir: Any = None) -> list[Any]:
    """A column's values, indexed by id. As in Keras, padding is "" and the unknown id "[UNK]"."""
    for step in _steps_to_undo(column):
        if step["kind"] != "normalize":
            return _values_of(step, data_dir)
    raise ValueError(f"{column!r} is normalized, and has no vocabulary.")


def counts(column: str, data_dir: Any = None) -> list[int]:
    """How often each id occurs in the training split, indexed by id. It reads that column once."""
    kinds = [step["kind"] for step in DECODERS.get(column, [])]
    size = len(vocabulary(column, data_dir)) if kinds else 0
    found: collections.Counter[int] = collections.Counter()
    for _, *target in load("train", 256, x=column, y=column, data_dir=data_dir):
        ids, *weights = map(_OPS.asarray, target)
        ids = ids[weights[0] > 0] if weights else ids
        ids = ids.nonzero()[-1] if "multi-hot" in kinds else ids
        if ids.dtype.kind not in "iub" or ids.min(initial=0) < 0:
            raise ValueError(f"{column!r} holds no ids to count. Put it through the step vocab.")
        found.update(ids.ravel().tolist())
    return [found[at] for at in range(max(size, max(found, default=-1) + 1))]


def decode(column: str, values: Any, data_dir: Any = None) -> Any:
    """Undoes normalize, vocab and multi-hot.

    Normalized numbers give an array. Ids, or scores with a last axis for the ids, give lists of
    values. A multi-hot row gives the labels whose probability is over a half.
    """
    steps = _steps_to_undo(column)
    values = values.to_list() if hasattr(values, "to_list") else values
    is_nested = isinstance(values, list) and all(hasattr(row, "__len__") for row in values)
    if is_nested and len({len(row) for row in values}) > 1:
        return [decode(column, row, data_dir) for row in values]
    values = _OPS.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
    for step in steps:
        if step["kind"] != "normalize":
            ids = values if step is steps[0] else values.round().astype(int)
            return _look_up(ids, _values_of(step, data_dir), step["kind"] == "multi-hot")
        learned = _learned(step["at"], data_dir)
        mean, deviation = (_OPS.asarray(learned[key]).squeeze() for key in ("mean", "deviation"))
        values = values.astype(float) * deviation + mean
    return values


def _steps_to_undo(column: str) -> list[dict[str, Any]]:
    if column not in DECODERS:
        raise ValueError(
            f"{column!r} was not made by vocab, multi-hot or normalize. "
            f"The columns that were are {list(DECODERS)}."
        )
    return DECODERS[column]


@functools.lru_cache(maxsize=1)
def _manifest(data_dir: Any) -> Any:
    return json.loads(_read_text("manifest.json", data_dir))


def _learned(path: list[Any], data_dir: Any) -> Any:
    return functools.reduce(operator.getitem, path, _manifest(data_dir))


def _values_of(step: dict[str, Any], data_dir: Any) -> list[Any]:
    values: list[Any] = [""] * step.get("first", 0) + _learned(step["at"], data_dir)
    if step.get("integers"):
        values = [int(text) if re.fullmatch(r"-?\d+", text) else text for text in values]
    if "unknown" in step:
        values += [""] * (step["unknown"] + 1 - len(values))
        values[step["unknown"]] = "[UNK]"
    return values


def _look_up(ids: Any, values: list[Any], is_multi_hot: bool) -> Any:
    if (is_multi_hot or ids.dtype.kind == "f") and ids.size:
        if ids.shape[-1:] != (len(values),):
            raise ValueError(
                f"Give integer ids, or a score for each of {len(values)} ids on the last axis, "
                f"not floats of the shape {ids.shape}."
            )
        ids = ids > 0.5 if is_multi_hot else ids.argmax(-1)

    def walk(item: Any) -> Any:
        if not isinstance(item, list):
            # A negative id, such as the label -100, stands for no value.
            return values[item] if item >= 0 else ""
        if is_multi_hot and item and not isinstance(item[0], list):
            return [value for value, is_set in zip(values, item) if is_set]
        return [walk(own) for own in item]

    return walk(ids.tolist())
