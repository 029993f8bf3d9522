"""The command line."""

from __future__ import annotations

import argparse
import re
import sys
from typing import TextIO

from .commit import check_free
from .context import spark_running
from .driver import Inputs, find_inputs, write_folder, write_histogram
from .faults import JobError, counted, listed, quoted
from .ledger import describe_rows
from .locations import Location
from .plan import OUTPUT, PLAN, SOURCES, SPLIT_BY_NAME, SPLIT_SOURCES, axis_name


def say(text: str, stream: TextIO) -> None:
    """Spells out control characters, which a terminal would act on."""
    spelt_out = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", lambda one: ascii(one[0])[1:-1], text)
    print(spelt_out, file=stream)


def placed_source(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"(?s)(?!all=)([A-Za-z0-9_]+)=(.+)", text)
    if not match:
        raise argparse.ArgumentTypeError("expected NAME=PATH, with a name of letters, digits and _")
    return match[1], match[2]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Applies a Hemline plan to Parquet or JSON Lines, with Spark.",
        epilog="A path may be a URI of a file system that pyarrow has, such as file: or hdfs:.",
    )
    add = parser.add_argument
    add(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="files, folders or globs, in place of the pipeline's",
    )
    add("-o", "--output", metavar="DIR", help="the folder to write, in place of the pipeline's")
    add(
        "--split",
        action="append",
        default=[],
        type=placed_source,
        metavar="NAME=PATH",
        help="a source of one split; repeatable",
    )
    add("--split-by-name", choices=["yes", "no"], help="whether the files' names tell their splits")
    add("--partitions", type=int, metavar="N", help="the most tasks to divide the sources into")
    add("--count-lengths", metavar="FILE", help="write only a file for `hemline plan --histogram`")
    add("--of", metavar="COL[@AXIS]", help="the axis to count; by default that of the widths")
    return parser


def choose_dimension(parser: argparse.ArgumentParser, name: str | None) -> int:
    dimensions = {
        axis_name(member["column"], member["axis"]): at
        for at, dimension in enumerate(PLAN["dimensions"])
        for member in dimension["members"]
    }
    if not dimensions:
        parser.error("no column of the plan varies in length, so there is nothing to count")
    if name is not None and name not in dimensions:
        parser.error(f"--of takes one of {listed([quoted(own) for own in dimensions], 30)}")
    return int(PLAN["main"]) if name is None else dimensions[name]


def run_writing(inputs: Inputs, output: Location) -> tuple[list[str], list[str]]:
    """Returns the notices and the result's lines."""
    manifest = write_folder(inputs, output)
    ledger, shards = manifest["ledger"], counted(len(manifest["shards"]), "shard")
    wrote = f"Wrote {counted(ledger['records'], 'record')} in {shards} to {output}."
    return manifest["notices"], [describe_rows(ledger), wrote]


def run_counting(inputs: Inputs, dimension: int, output: Location) -> tuple[list[str], list[str]]:
    """Returns the notices and the result's lines."""
    tally = write_histogram(inputs, dimension, output)
    leads = [own["members"][0] for own in PLAN["dimensions"]]
    names = [quoted(axis_name(own["column"], own["axis"])) for own in leads]
    rows = sum(count for key, count in tally.sums.items() if key[0] == "length")
    return inputs.notices, [
        *(
            f"The longest {own} has {tally.maxima['longest', at]:,}."
            for at, own in enumerate(names)
        ),
        f"Wrote the lengths of {names[dimension]} in {counted(rows, 'row')} to {output}.",
    ]


def run_command() -> None:
    parser = make_parser()
    flags = parser.parse_intermixed_args()
    is_counting = flags.count_lengths is not None
    if is_counting and flags.output is not None:
        parser.error("--count-lengths writes no folder. Give it or -o")
    if flags.of is not None and not is_counting:
        parser.error("--of does nothing without --count-lengths")
    if flags.partitions is not None and flags.partitions < 1:
        parser.error("--partitions takes 1 or more")
    target = flags.count_lengths if is_counting else flags.output or OUTPUT
    if not target:
        parser.error("there is nothing to write. Name a folder with -o DIR")
    dimension = choose_dimension(parser, flags.of) if is_counting else None

    # Any source replaces all the pipeline's, which may be a sample of the same rows.
    sources, placed, by_name = SOURCES, SPLIT_SOURCES, SPLIT_BY_NAME
    if flags.sources or flags.split:
        sources, placed, by_name = flags.sources, {}, True
    for split, path in flags.split:
        placed.setdefault(split, []).append(path)
    if flags.split_by_name:
        by_name = flags.split_by_name == "yes"
    output = Location.of(target)
    check_free(output)
    with spark_running():
        inputs = find_inputs(sources, placed, by_name, flags.partitions)
        if dimension is None:
            notices, lines = run_writing(inputs, output)
        else:
            notices, lines = run_counting(inputs, dimension, output)
    for notice in notices:
        say(notice, sys.stderr)
    for line in lines:
        say(line, sys.stdout)


def main() -> None:
    """Exits with 1 for a fault in the data or the job, and with 2 for a wrong call."""
    try:
        run_command()
    except (JobError, OSError) as error:
        say(f"error: {error}", sys.stderr)
        sys.exit(1)


if __name__ == "__main__":
    main()
