"""Joins sequences into packs."""

from __future__ import annotations

import math
from bisect import bisect_left, insort
from collections.abc import Iterator
from typing import Any

import numpy as np

from .columns import Array, Column, offsets_of, ranges
from .features import even_feature, padded, record_features
from .plan import COLUMNS, PLAN, SEGMENTS, STORAGE, varying_axes
from .wire import feature


def best_fit(lengths: Array, random: np.random.Generator) -> list[list[int]]:
    """The sequences of each pack. The longest go first, each to the fullest pack that has room."""
    width = PLAN["widths"][0]
    packs: list[list[int]] = []
    # The packs that have a free slot, by their room, and those rooms in order.
    waiting: dict[int, list[list[int]]] = {}
    rooms: list[int] = []
    order = random.permutation(len(lengths))
    order = order[np.argsort(-lengths[order], kind="stable")]
    for sequence, length in zip(order.tolist(), lengths[order].tolist()):
        at = bisect_left(rooms, length)
        if at == len(rooms):
            packs.append([])
            room, pack = width, packs[-1]
        else:
            room, pack = rooms[at], waiting[rooms[at]].pop()
            if not waiting[room]:
                del waiting[room], rooms[at]
        pack.append(sequence)
        if len(pack) != SEGMENTS:
            if room - length not in waiting:
                insort(rooms, room - length)
            waiting.setdefault(room - length, []).append(pack)
    return [packs[at] for at in random.permutation(len(packs))]


def joined_column(
    column: Column, planned: dict[str, Any], starts: Array, lengths: Array, counts: Array
) -> Column:
    """Packs of `counts` sequences, which have these `starts` in the values and these `lengths`.

    Each line of a pack, above the axis that is packed, joins that line of its sequences.
    """
    axes = varying_axes(planned)
    above = planned["shape"][: axes[0]] if axes else []
    lines, sizes = math.prod(above), lengths if axes else np.ones_like(lengths)
    firsts = np.repeat(offsets_of(counts)[:-1], lines)
    runs = np.repeat(counts, lines)
    sequences = ranges(firsts, runs)
    line = np.repeat(np.tile(np.arange(lines), len(counts)), runs)
    items = ranges(starts[sequences] + line * sizes[sequences], sizes[sequences])
    lists = [np.full(len(counts) * math.prod(above[:at]), own) for at, own in enumerate(above)]
    lists.append(np.add.reduceat(sizes[sequences], offsets_of(runs)[:-1]))
    valid: list[Array] = [np.ones(len(own), bool) for own in lists]
    return Column(lists, [*valid, column.valid[-1][items]], column.values[items])


def segment_features(lengths: Array, counts: Array) -> list[list[bytes]]:
    features = [feature(STORAGE["segmentLengths"], "int64", lengths, offsets_of(counts))]
    if STORAGE.get("compact"):
        return features
    keys = next(stored["segments"] for stored in STORAGE["columns"] if "segments" in stored)
    totals = np.add.reduceat(lengths, offsets_of(counts)[:-1])
    ids = np.repeat(ranges(np.ones_like(counts), counts), lengths)
    positions = ranges(np.zeros_like(lengths), lengths)
    left, zero = PLAN["padSide"] == "left", np.zeros(1, np.int64)
    for key, numbers in [(keys["ids"], ids), (keys["positions"], positions)]:
        laid = padded([totals], PLAN["widths"], left, numbers, zero)
        features.append(even_feature(key, laid, len(counts)))
    return features


def pack_features(
    columns: list[Column], lengths: Array, packs: list[list[int]], step: int
) -> Iterator[list[list[bytes]]]:
    """The features of `step` packs at a time."""
    edges = [column.edges() for column in columns]
    for first in range(0, len(packs), step):
        some = packs[first : first + step]
        sequences, counts = np.concatenate(some), np.array([len(pack) for pack in some])
        joined = [
            joined_column(column, planned, starts[sequences], lengths[sequences], counts)
            for column, planned, starts in zip(columns, COLUMNS, edges)
        ]
        yield record_features(joined, 0) + segment_features(lengths[sequences], counts)
