"""Finds the files of the sources, and the split of each, by the rules of `hemline run`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from pyarrow.fs import FileType

from .faults import AGAIN, JobError, listed
from .locations import Location
from .plan import SHARES

CLUTTER = r"\.|_SUCCESS$|_(common_)?metadata$|__pycache__$|__MACOSX$"
METADATA = r"(dataset_(infos?|dict)|features|state)\.json"
TABLE_NAME = r"(?i)\.(jsonl?|ndjson|csv|tsv|tab|parquet|pq|tfrec\w*)([-.].*)?$"
SPLIT_WORDS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
    **{word: word for word in ["eval", "testa", "testb"]},
}


@dataclass
class SourceFile:
    location: Location
    size_bytes: int
    modified_ns: int | None
    # It lay in a folder under a name that shows no format, so it may be no data at all.
    doubtful: bool = False
    split: str | None = None


def in_natural_order(location: Location) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), location.path), location.path


def folder_files(folder: Location, left_out: list[str], seen: set[str]) -> Iterator[SourceFile]:
    if folder.identity() in seen:
        return
    seen.add(folder.identity())
    entries = [own for own in folder.entries() if not re.match(CLUTTER, own[0].name)]
    if {"manifest.json", "loader.py"} <= {entry.name for entry, _ in entries}:
        left_out.append(str(folder))
        return
    for entry, info in entries:
        if info.type == FileType.Directory:
            yield from folder_files(entry, left_out, seen)
        elif info.type == FileType.NotFound:
            raise JobError(f"{entry} is a link to nothing. Mend or remove it.")
        elif info.type != FileType.File or re.fullmatch(METADATA, entry.name):
            left_out.append(str(entry))
        else:
            yield SourceFile(entry, info.size, info.mtime_ns, not re.search(TABLE_NAME, entry.name))


def glob_matches(pattern: Location) -> list[tuple[Location, Any]]:
    """`*`, `?`, `[...]` and `{a,b}` match within a name, and `**` any folders."""
    if pattern.exists():
        return [(pattern, pattern.info())]
    if not re.search(r"[*?[{]", pattern.path):
        return []
    choice = re.search(r"\{([^{}]*,[^{}]*)\}", pattern.name)
    if choice:
        before, after = pattern.name[: choice.start()], pattern.name[choice.end() :]
        options = [pattern.parent / (before + own + after) for own in choice[1].split(",")]
        return [match for option in options for match in glob_matches(option)]
    matches: list[tuple[Location, Any]] = []
    for folder, info in glob_matches(pattern.parent):
        if info.type != FileType.Directory:
            continue
        if pattern.name == "**":
            matches.append((folder, info))
        for entry, own in folder.entries():
            if entry.name.startswith(".") and not pattern.name.startswith("."):
                continue
            if pattern.name == "**" and own.type == FileType.Directory:
                matches += glob_matches(entry / "**")
            elif entry.name == pattern.name or fnmatchcase(entry.name, pattern.name):
                matches.append((entry, own))
    return matches


def source_files(source: str, left_out: list[str]) -> list[SourceFile]:
    """The files of a file, a folder or, where no such path exists, a glob."""
    files: dict[str, SourceFile] = {}
    matches = glob_matches(Location.of(source))
    for match, info in sorted(matches, key=lambda own: in_natural_order(own[0])):
        if info.type == FileType.Directory:
            inside = folder_files(match, left_out, set())
            found = sorted(inside, key=lambda file: in_natural_order(file.location))
        elif info.type == FileType.File:
            found = [SourceFile(match, info.size, info.mtime_ns)]
        else:
            raise JobError(f"{match} is no file that can be read twice. Save it to one.")
        for file in found:
            files.setdefault(file.location.path, file)
    if not files:
        raise JobError(f"{source}: there is no such file, nor any in or like it. Check the path.")
    return list(files.values())


def find_files(
    sources: list[str], placed: dict[str, list[str]], left_out: list[str], notices: list[str]
) -> list[SourceFile]:
    """Each file once. Those that `placed` gives no split have none yet, and come first."""
    files: dict[str, SourceFile] = {}
    for split, own in [*placed.items(), (None, sources)]:
        for file in (file for source in own for file in source_files(source, left_out)):
            file.split = split
            first = files.setdefault(file.location.identity(), file)
            if first is not file and first.split == split:
                notices.append(f"{file.location} was named twice, and is read once.")
            elif first is not file and split is not None:
                raise JobError(
                    f"{file.location} is in both {first.split} and {split}. Give it to one split."
                )
    return sorted(files.values(), key=lambda file: file.split is not None)


def splits_named(name: str) -> set[str]:
    words = re.split(r"[^a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower())
    stems = [re.sub(r"(set|data|split)$", "", word) for word in words]
    return {SPLIT_WORDS[stem] for stem in stems if stem in SPLIT_WORDS}


def splits_by_name(paths: list[str]) -> list[str | None]:
    """The split that each path names, by the outermost part of it that tells the paths apart."""
    parts = [path.split("/") for path in paths]
    shared = next((depth for depth, names in enumerate(zip(*parts)) if len(set(names)) > 1), 0)
    named = [[splits_named(name) for name in own[shared:]] for own in parts]
    everywhere = set.intersection(*(own[0] for own in named))
    telling = [[one if len(one) == 1 else one - everywhere for one in own] for own in named]
    return [next((min(one) for one in own if len(one) == 1), None) for own in telling]


def assign_splits(files: list[SourceFile], by_name: bool, notices: list[str]) -> None:
    loose = [file for file in files if file.split is None]
    paths = [str(file.location) for file in loose]
    splits = splits_by_name(paths) if by_name and len(loose) > 1 else [None] * len(loose)
    names = sorted({split for split in splits if split})
    unnamed = [path for path, split in zip(paths, splits) if split is None]
    if len(names) > 1 and unnamed:
        raise JobError(
            f"The other files' names tell {' from '.join(names)}, but not {listed(unnamed)}. "
            "Place each with --split NAME=PATH, or read them all as one with --split-by-name no."
        )
    if len(names) > 1:
        notices.append(f"The files' names tell these splits apart: {', '.join(names)}.")
    elif names and unnamed:
        notices.append(
            f"Only some files are named {names[0]}, and all were read as train. "
            "--split NAME=PATH keeps files apart."
        )
    for file, split in zip(loose, splits):
        file.split = split if len(names) > 1 else "train"
    own = {file.split for file in files}
    clash = next((name for name in SHARES if name != "train" and name in own), None)
    if clash or (SHARES and "train" not in own):
        cause = f"{clash} has files of its own" if clash else "there are none"
        raise JobError(
            f"The pipeline's shares divide the training files, but {cause}. "
            f"Name other files, or change the split {AGAIN}."
        )


def check_unchanged(files: list[SourceFile]) -> None:
    """Rows from before and after a change would be a data set that never was."""
    for file in files:
        now = file.location.info()
        if (now.size, now.mtime_ns) != (file.size_bytes, file.modified_ns):
            raise JobError(
                f"{file.location} changed while it was read. Run again once it is whole."
            )
