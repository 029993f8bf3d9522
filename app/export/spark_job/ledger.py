"""The ledger and the plan's figures, from the tasks' counts."""

from __future__ import annotations

import copy
import math
from collections import Counter
from typing import Any

from .faults import AGAIN, JobError, counted, quoted
from .plan import (
    BUDGETS,
    COLUMNS,
    PACKED,
    PLAN,
    SEGMENTS,
    SHARES,
    as_recorded,
    padded_shape,
    varying_axes,
)
from .shards import Shard
from .tally import Tally


def rows_read(tally: Tally) -> int:
    """Those that could be."""
    return sum(count for key, count in tally.sums.items() if key[0] == "rows")


def column_ledger(column: dict[str, Any], tally: Tally, records: Counter[int]) -> dict[str, Any]:
    read, kept, filled, repeated, written, rounded, emptied = (
        tally.sums["values", column["name"], key]
        for key in ("read", "kept", "filled", "repeated", "written", "rounded", "emptied")
    )
    recorded, cells = as_recorded(column), written
    if PLAN["strategy"] != "ragged" and varying_axes(recorded):
        cells = sum(count * math.prod(padded_shape(recorded, at)) for at, count in records.items())
    return {
        "name": column["name"],
        "read": read,
        "filled": filled,
        "repeated": repeated,
        "written": written,
        "cut": kept + filled + repeated - written,
        "dropped": read - kept,
        "padding": cells - written,
        "rounded": rounded,
        "emptied": emptied,
    }


def make_ledger(tally: Tally, shards: list[Shard]) -> dict[str, Any]:
    records: Counter[int] = Counter()
    for shard in shards:
        records[shard.bucket] += shard.records
    readable = rows_read(tally)
    kept, skipped, cut, divided = (
        tally.sums[key,] for key in ("kept", "skipped", "cut", "divided")
    )
    return {
        "rows": {
            "read": readable + skipped,
            "kept": kept,
            "dropped": readable - kept,
            "skipped": skipped,
            "cut": cut,
            "divided": divided,
        },
        "records": sum(records.values()),
        "columns": [column_ledger(column, tally, records) for column in COLUMNS],
    }


def varying_total(ledger: dict[str, Any], key: str) -> int:
    return sum(own[key] for own, column in zip(ledger["columns"], COLUMNS) if varying_axes(column))


def least_packs(tally: Tally, split: str) -> int:
    """No packing of a split has fewer."""
    sequences = tally.sums["sequences", split]
    for_slots = -(-sequences // SEGMENTS) if SEGMENTS else min(1, sequences)
    for_cells = -(-tally.sums["tokens", split] // int(PLAN["widths"][0]))
    return max(for_slots, for_cells, tally.sums["over half", split])


def finished_plan(
    splits: list[str], tally: Tally, shards: list[Shard], ledger: dict[str, Any]
) -> dict[str, Any]:
    plan = copy.deepcopy(PLAN)
    records = {split: [0] * len(plan["buckets"]) for split in splits}
    for shard in shards:
        records[shard.split][shard.bucket] += shard.records
    for at, bucket in enumerate(plan["buckets"]):
        bucket["records"] = sum(own[at] for own in records.values())
    if plan["strategy"] == "ragged":
        longest = [tally.maxima["longest", at] for at in range(len(plan["dimensions"]))]
        plan["buckets"][0]["widths"] = longest
    values, padding = varying_total(ledger, "written"), varying_total(ledger, "padding")
    pairs = sum(width**2 * own["records"] for width, own in zip(plan["widths"], plan["buckets"]))
    plan["draws"] = [{"name": name, "rows": tally.sums["rows", name]} for name in SHARES]
    plan["records"] = ledger["records"]
    plan["efficiency"] = values / (values + padding) if values + padding else 1
    plan["attentionEfficiency"] = tally.sums["squares",] / pairs if pairs else 1
    plan["splits"] = [
        {"name": name, "rows": tally.sums["rows", name], "records": own}
        for name, own in records.items()
    ]
    if PACKED:
        bound = sum(least_packs(tally, split) for split in splits)
        if SEGMENTS is None:
            plan["buckets"][0]["widths"][1] = tally.maxima["segments",]
        plan["packing"] = {
            "sequences": sum(tally.sums["sequences", split] for split in splits),
            "segments": tally.maxima["segments",],
            "bound": bound,
            "gap": ledger["records"] / bound - 1,
            "method": "best-fit",
            "samples": [],
        }
    return plan


def check_budgets(ledger: dict[str, Any]) -> None:
    def share_lost(own: dict[str, Any]) -> float:
        return float((own["cut"] + own["dropped"]) / (own["read"] + own["filled"] or 1))

    rows = ledger["rows"]["dropped"] + ledger["rows"]["skipped"]
    values = sum(own["cut"] + own["dropped"] for own in ledger["columns"])
    worst = max(ledger["columns"], key=share_lost)
    padding = varying_total(ledger, "padding")
    cells = padding + varying_total(ledger, "written")
    spent = {
        "max-rows-lost": (rows, rows / ledger["rows"]["read"], "row", "", "dropped or skipped"),
        "max-values-lost": (values, share_lost(worst), "value", worst["name"], "lost"),
        "max-padding": (padding, padding / (cells or 1), "cell", "", "padding"),
    }
    for key, most in BUDGETS.items():
        count, share, noun, name, fate = spent[key]
        if count > most if isinstance(most, int) else share * 100 > float(most[:-1]) * (1 + 1e-12):
            raise JobError(
                f"{counted(count, noun)} ({share:.2%}{name and f' of {quoted(name)}'}) would be "
                f"{fate}, over the budget of {most}. Change the plan, or raise {key} {AGAIN}."
            )


def describe_rows(ledger: dict[str, Any]) -> str:
    """What became of the rows, with every loss named."""
    rows = ledger["rows"]
    losses = [
        f"{counted(rows[key], 'row')} {key}, "
        f"{counted(sum(own[key] for own in ledger['columns']), 'value')} lost"
        for key in ("cut", "dropped")
        if rows[key]
    ]
    if rows["skipped"]:
        losses.append(f"{counted(rows['skipped'], 'row')} skipped as unreadable")
    pieces = f", {rows['divided']:,} of them split" if rows["divided"] else ""
    fates = "; ".join(losses) or "nothing cut or dropped"
    return f"{counted(rows['read'], 'row')} read, {rows['kept']:,} kept{pieces}; {fates}."
