"""Deals the training rows to the shares of a split, each to the one that `hemline run` gives it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from .columns import Array
from .plan import PLAN, SHARES


def divide_rows(rows: int) -> list[int]:
    """Whole numbers of rows for the shares. The odd rows go to the largest remainders."""
    # Unlike sum(), this rounds as Hemline does in every version of Python.
    *_, total = accumulate(SHARES.values())
    exact = [rows * share / total for share in SHARES.values()]
    counts = [math.floor(own) for own in exact]
    by_remainder = sorted(range(len(exact)), key=lambda at: -(exact[at] % 1))
    for at in by_remainder[: rows - sum(counts)]:
        counts[at] += 1
    return counts


def scrambled(numbers: Array) -> Array:
    """The low 32 bits, mixed one to one."""
    bits = numbers.astype(np.uint32)
    bits = (bits ^ (bits >> 16)) * np.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    mixed: Array = bits ^ (bits >> 16)
    return mixed


@dataclass
class Draw:
    """Each row goes to a share with the chance of the places that it has left."""

    row: int
    left: list[int]

    def deal(self, count: int) -> Array:
        """The shares of the next rows."""
        rows, left = np.arange(self.row, self.row + count, dtype=np.int64), self.left
        key = scrambled(PLAN["seed"] + 0x9E3779B9 * (1 + (rows >> 32)))
        chances = scrambled(key ^ scrambled(rows + 0x7F4A7C15)) / 2**32
        shares = []
        for place in (chances * (sum(left) - np.arange(count))).astype(np.int64).tolist():
            share = 0
            while place >= left[share]:
                place -= left[share]
                share += 1
            left[share] -= 1
            shares.append(share)
        self.row += count
        return np.array(shares, np.int64)


def draws_for(counts: list[int]) -> list[Draw]:
    """The draw as each partition finds it, given the training rows in each."""
    draw, draws = Draw(0, divide_rows(sum(counts))), []
    for count in counts:
        draws.append(Draw(draw.row, list(draw.left)))
        for done in range(0, count, 2**20):
            draw.deal(min(2**20, count - done))
    return draws
