"""The driver's side of the two jobs: writing a folder, and counting lengths."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .cluster import count_cores, describe_places, run_tasks
from .commit import check_free, commit, staging_beside
from .documents import final_names, folder_texts, shard_entry
from .faults import AGAIN, JobError, counted, listed, quoted
from .files import SourceFile, assign_splits, check_unchanged, find_files
from .ledger import check_budgets, finished_plan, make_ledger, rows_read
from .locations import Location
from .notices import reading_notices, writing_notices
from .pieces import Piece, find_layout, make_partitions, size_of
from .plan import MANIFEST, NAMES, SHARES
from .shares import draws_for
from .tally import MOST_LISTED_SKIPS, Tally
from .tasks import count_lengths, count_training_rows, write_partition

# Unless their number is given, there is a partition for each core, within these sizes.
PARTITION_BYTES = (2**22, 2**27)
# Up to this many, the driver looks into the files itself.
FEW_FILES = 16


@dataclass
class Inputs:
    files: list[SourceFile]
    partitions: list[list[Piece]]
    notices: list[str]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for partition in self.partitions for piece in partition]

    @property
    def most_skips(self) -> int:
        """The skipped rows that each task may list, so that the driver can hold all the lists."""
        return min(MOST_LISTED_SKIPS, max(10, 10 * MOST_LISTED_SKIPS // len(self.partitions)))


def find_inputs(
    sources: list[str], placed: dict[str, list[str]], by_name: bool, partitions: int | None
) -> Inputs:
    left_out: list[str] = []
    notices: list[str] = []
    found = find_files(sources, placed, left_out, notices)
    cores = count_cores()
    few = len(found) <= FEW_FILES
    layouts = [find_layout(file) for file in found] if few else run_tasks(find_layout, found, cores)
    left_out += [str(file.location) for file, layout in zip(found, layouts) if not layout]
    data = [(file, layout) for file, layout in zip(found, layouts) if layout]
    if left_out:
        notices.append(f"Left out, as no data files: {listed(left_out)}. Name one to have it read.")
    if empty := [str(file.location) for file, layout in data if layout.kind == "empty"]:
        notices.append(f"These are empty: {listed(empty)}.")
    folders = (name for file, _ in data for name in file.location.parent.path.split("/"))
    if keyed := next((name for name in folders if "=" in name), None):
        notices.append(f"Folder names such as {keyed} are not read as columns.")
    assign_splits([file for file, _ in data], by_name, notices)
    data.sort(key=lambda own: (own[0].split != "train", own[0].split))
    total = sum(size_of(*own) for own in data)
    size = min(max(total / cores, PARTITION_BYTES[0]), PARTITION_BYTES[1])
    made = make_partitions(data, partitions or max(1, math.ceil(total / size)))
    if not made:
        raise JobError("There are no rows in the sources. Check that they are the right ones.")
    return Inputs([file for file, _ in data], made, notices)


@contextmanager
def naming_places(inputs: Inputs) -> Iterator[None]:
    try:
        yield
    except JobError as error:
        if error.place is None:
            raise
        (place,) = describe_places([error.place], inputs.pieces)
        raise JobError(f"{place}: {error.problem}") from None


def check_reading(inputs: Inputs, tally: Tally) -> list[dict[str, str]]:
    """What only all the tasks together can show. Returns the skipped rows."""
    check_unchanged(inputs.files)
    places = describe_places([place for place, _ in tally.skipped], inputs.pieces)
    skipped = [{"place": place, "problem": own[1]} for place, own in zip(places, tally.skipped)]
    if rows_read(tally) == 0 and skipped:
        raise JobError("No row could be read. {place}: {problem}".format(**skipped[0]))
    if rows_read(tally) == 0:
        raise JobError("There are no rows in the sources. Check that they are the right ones.")
    if missing := [quoted(name) for name in NAMES if name not in tally.seen]:
        raise JobError(
            f"The sources have no column {listed(missing)}. "
            f"Add it, or leave it out of the columns {AGAIN}."
        )
    inputs.notices += reading_notices(tally, skipped)
    return skipped


def write_folder(inputs: Inputs, output: Location) -> dict[str, Any]:
    """Returns the manifest."""
    partitions, most_skips = inputs.partitions, inputs.most_skips
    with staging_beside(output) as staging:
        attempts = staging / "attempts"
        with naming_places(inputs):
            draws = draws_for(run_tasks(count_training_rows, partitions)) if SHARES else None
            work = [(at, own, draws[at] if draws else None) for at, own in enumerate(partitions)]
            results = run_tasks(lambda own: write_partition(*own, attempts, most_skips), work)
        shards = [shard for own, _ in results for shard in own]
        tally = Tally.total([own for _, own in results])
        skipped = check_reading(inputs, tally)
        ledger = make_ledger(tally, shards)
        if not shards:
            raise JobError(
                f"All {counted(ledger['rows']['dropped'], 'row')} would be dropped. "
                f"Change length, overflow or nulls {AGAIN}."
            )
        check_budgets(ledger)
        of_files = dict.fromkeys(file.split or "train" for file in inputs.files)
        splits = [*SHARES, *(split for split in of_files if split != "train" or not SHARES)]
        plan = finished_plan(splits, tally, shards, ledger)
        named = final_names(shards, splits)
        manifest = {
            **MANIFEST,
            "sources": [
                {
                    "path": own.location.seen_from(output),
                    "split": own.split,
                    "bytes": own.size_bytes,
                }
                for own in inputs.files
            ],
            "plan": plan,
            "shards": [shard_entry(*own) for own in named],
            "ledger": ledger,
            "skippedRows": skipped,
            "notices": inputs.notices + MANIFEST["notices"] + writing_notices(tally, plan, ledger),
        }
        commit(staging, output, named, folder_texts(manifest))
    return manifest


def write_histogram(inputs: Inputs, dimension: int, output: Location) -> Tally:
    most_skips = inputs.most_skips
    with naming_places(inputs):
        parts = run_tasks(lambda own: count_lengths(own, dimension, most_skips), inputs.partitions)
    tally = Tally.total(parts)
    check_reading(inputs, tally)
    if unmarked := [quoted(name) for name in NAMES if tally.maxima["unmarked", name]]:
        inputs.notices.append(
            f"These have nulls: {listed(unmarked)}. List them under valid {AGAIN}."
        )
    counts = sorted((key[1], count) for key, count in tally.sums.items() if key[0] == "length")
    with staging_beside(output) as staging:
        file = staging / "lengths"
        file.write(
            "".join(f"{length},{count}\n" for length, count in [("length", "count"), *counts])
        )
        check_free(output)
        output.system.move(file.path, output.path)
    return tally
