"""What Hemline should do with rows of nested lists, said slowly and without its code."""

import numpy as np


def lists_at(value, axis):
    return [value] if axis == 0 else [x for item in value for x in lists_at(item, axis - 1)]


def leaves(value):
    return [x for item in value for x in leaves(item)] if isinstance(value, list) else [value]


def has_null(value):
    return any(has_null(item) for item in value) if isinstance(value, list) else value is None


def empty_null_lists(value, rank):
    return value if rank == 0 else [empty_null_lists(item, rank - 1) for item in value or []]


def longest(value, axis):
    return max(map(len, lists_at(value, axis)), default=0)


def axis_kinds(values, rank):
    """For each axis, its one length, or "ragged" or "jagged"."""
    kinds = []
    for axis in range(rank):
        by_row = [set(map(len, lists_at(value, axis))) for value in values]
        every = set().union(*by_row)
        jagged = any(len(lengths) > 1 for lengths in by_row)
        kinds.append("jagged" if jagged else "ragged" if len(every) > 1 else max(every, default=0))
    if varying(kinds):
        kinds = ["ragged" if kind == 0 else kind for kind in kinds]
    return kinds


def varying(kinds):
    return [axis for axis, kind in enumerate(kinds) if isinstance(kind, str)]


def signature(values, kinds, axis):
    """Equal for two axes that vary together."""
    if kinds[axis] == "jagged":
        return [[len(items) for items in lists_at(value, axis)] for value in values]
    return [longest(value, axis) for value in values]


def stated_lengths(values, axis):
    """Each row's longest list on an axis, or None where it has no list there."""

    def lists(value, depth):
        if value is None:
            return []
        return [value] if depth == 0 else [x for item in value for x in lists(item, depth - 1)]

    return [max(map(len, lists(value, axis)), default=None) for value in values]


def agree_but_for_nulls(first, second):
    pairs = [(a, b) for a, b in zip(first, second) if a is not None and b is not None]
    return all(a == b for a, b in pairs) and any(a > 0 for a, _ in pairs)


def cut(value, windows, axis=0):
    """`windows` has a slice for each axis that is cut."""
    if not isinstance(value, list):
        return value
    return [cut(item, windows, axis + 1) for item in value[windows.get(axis, slice(None))]]


def pad(value, shape, fill, left):
    if not shape:
        return fill if value is None else value
    items = [pad(item, shape[1:], fill, left) for item in value]
    blank = pad([] if shape[1:] else None, shape[1:], fill, left)
    padding = [blank] * (shape[0] - len(items))
    return padding + items if left else items + padding


def mapped(value, depth, change):
    return change(value) if depth == 0 else [mapped(item, depth - 1, change) for item in value]


def padded_outputs(name, value, kinds, shape, fill, left):
    """What the loader gives for one padded column of one example."""
    out = {name: pad(value, shape, fill, left)}
    ragged = varying(kinds)
    if not ragged:
        return out
    lengths = [longest(value, axis) for axis in ragged]
    out[f"{name}_length"] = lengths if len(ragged) > 1 else lengths[0]
    jagged = [axis for axis in ragged if kinds[axis] == "jagged"]
    for axis in jagged:
        out[f"{name}_row_lengths_{axis}"] = pad(mapped(value, axis, len), shape[:axis], 0, left)
    real = np.array(pad(mapped(value, len(shape), lambda _: True), shape, False, left), bool)
    fixed = [a for a in range(len(shape)) if a not in ragged and a > max(jagged, default=0) - 1]
    out[f"{name}_mask"] = real.any(axis=tuple(fixed)).tolist()
    return out
