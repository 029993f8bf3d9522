"""What a user should know about a job that went well."""

from __future__ import annotations

from typing import Any

from .faults import AGAIN, counted, listed, quoted
from .plan import COLUMNS, STORAGE
from .tally import Tally

NOTICED_SKIPS = 5


def reading_notices(tally: Tally, skipped: list[dict[str, str]]) -> list[str]:
    notices = sorted(tally.notices)
    if tally.left_out:
        names = listed([quoted(name) for name in sorted(tally.left_out)])
        notices.append(f"Left out, as they are not among the columns to read: {names}.")
    notices += [f"Skipped {own['place']}: {own['problem']}" for own in skipped[:NOTICED_SKIPS]]
    if tally.sums["skipped",] > NOTICED_SKIPS:
        notices.append(f"Skipped {counted(tally.sums['skipped',], 'row')} in all.")
    return notices


def writing_notices(tally: Tally, plan: dict[str, Any], ledger: dict[str, Any]) -> list[str]:
    empty = [split["name"] for split in plan["splits"] if not any(split["records"])]
    notices = [f"The split {name} has no records." for name in empty]
    for column, stored, own in zip(COLUMNS, STORAGE["columns"], ledger["columns"]):
        name = quoted(column["name"])
        if own["rounded"]:
            notices.append(
                f"{name}: {column['dtype']} rounds {counted(own['rounded'], 'value')}. "
                f"To keep the digits, give it the dtype float64 {AGAIN}."
            )
        if own["padding"] and tally.maxima["holds pad", column["name"]]:
            notices.append(
                f"The pad value {quoted(column['padValue'])} is also a real value of {name}. "
                f"Tell padding by {quoted(stored['padding']['mask'])}, not by the value."
            )
    return notices
