"""Random shapes, dtypes, sources and settings, through TensorFlow and against reference.py.

HEMLINE_SEED moves to other cases, and HEMLINE_CASES sets how many there are.
"""

import base64
import math
import os
from random import Random

import pytest
import tensorflow as tf

import reference as ref
from driver import as_bag, as_lists, canonical, convert, head, hemline, rows_of, shard_bytes, write
from random_data import random_columns, write_source
from readers import check_tfds

FIRST = 1000 * int(os.environ.get("HEMLINE_SEED", "1"))
CASES = range(FIRST, FIRST + int(os.environ.get("HEMLINE_CASES", "63")))


class Case:
    """One random job: its flags, and the records and ledger that it should give."""

    def __init__(self, seed, scratch):
        self.random = random = Random(seed)
        self.strategy = ["pad", "bucket", "ragged"][seed % 3]
        form = ["jsonl", "parquet", "csv", "tfrecord", "parquet", "json", "parquet"][seed % 7]
        self.nulls = random.choice(["error", "fill", "fill", "drop"])
        self.columns = random_columns(random, form, self.nulls != "error")
        self.source = write_source(scratch, form, self.columns)
        self.left = random.random() < 0.5
        self.multiple = random.choice([1, 1, 4])
        self.flags = [
            *("--strategy", self.strategy, "--nulls", self.nulls, "--multiple-of", self.multiple),
            *("--pad-side", "left" if self.left else "right"),
            *("--compression", random.choice(["none", "none", "gzip", "zlib"])),
            *("--shard-size", random.choice(["3", "600B", "1MB"])),
            *(("--buckets", random.randint(1, 4)) if self.strategy == "bucket" else ()),
            *(("--split", "train=0.6,test=0.4", "--seed", seed) if seed % 4 == 0 else ()),
            *(("--store", "compact") if seed % 5 < 2 else ()),
            *(("--shuffle",) if seed % 11 < 3 else ()),
        ]
        self.fills = {column.name: self.choose_fill(column) for column in self.columns}

        count = len(self.columns[0].values)
        whole = [not any(ref.has_null(c.values[row]) for c in self.columns) for row in range(count)]
        self.rows = [row for row in range(count) if whole[row] or self.nulls != "drop"]
        self.values = {
            c.name: [ref.empty_null_lists(c.values[row], c.rank) for row in self.rows]
            for c in self.columns
        }
        self.kinds = {c.name: ref.axis_kinds(self.values[c.name], c.rank) for c in self.columns}
        self.filled = {
            c.name for c in self.columns if self.nulls == "fill" and ref.has_null(c.values)
        }
        self.choose_limits()
        self.records = [record for at in range(len(self.rows)) for record in self.pieces(at)]

    def choose_fill(self, column):
        dtype = column.dtype
        if dtype in ("string", "bytes"):
            fill = self.random.choice(["", "<pad>"])
        elif dtype == "bool":
            fill = self.random.random() < 0.5
        elif "float" in dtype:
            fill = self.random.choice([0.0, -1.5, math.inf])
        else:
            fill = self.random.choice([0, 100 if dtype[0] == "u" else -100])
        self.flags += ["--pad-value", f"{column.name}={fill}", "--dtype", f"{column.name}={dtype}"]
        return fill

    def choose_limits(self):
        """Limits one varying axis of one column, and so every axis that is tied to it."""
        self.limited, self.limit, self.overlap = {}, None, 0
        self.overflow = self.random.choice(["keep-start", "keep-end", "drop", "split"])
        ragged = {
            name: ref.varying(kinds) for name, kinds in self.kinds.items() if ref.varying(kinds)
        }
        if not ragged or self.random.random() < 0.2:
            return
        name = self.random.choice(sorted(ragged))
        ordinal = self.random.randrange(len(ragged[name]))

        def signature(column, at):
            axes = ragged[column][at : at + 1]
            return [ref.signature(self.values[column], self.kinds[column], axis) for axis in axes]

        def agree(*pair):
            columns = [column for column in self.columns if column.name in pair]
            nulls = any(
                c.values != [ref.empty_null_lists(v, c.rank) for v in c.values] for c in columns
            )
            stated = [ref.stated_lengths(c.values, ragged[c.name][0]) for c in columns]
            same = signature(pair[0], 0) == signature(pair[1], 0)
            return same or (nulls and ref.agree_but_for_nulls(*stated))

        groups = []
        for column in ragged:
            home = next((g for g in groups if all(agree(other, column) for other in g)), None)
            groups.append([column]) if home is None else home.append(column)
        (group,) = [group for group in groups if name in group]
        tied = [
            c for c in group if ordinal == 0 or signature(c, ordinal) == signature(name, ordinal)
        ]
        self.limited = {other: ragged[other][ordinal] for other in tied}
        shortest = min(map(self.limited_length, range(len(self.rows))))
        self.limit = max(1, shortest + self.random.randint(0, 3))
        self.flags += [
            "--length",
            f"{name}={'maxx' * ordinal}{self.limit}",
            "--overflow",
            self.overflow,
        ]
        if self.overflow == "split":
            self.overlap = self.random.randrange(self.limit)
            self.flags += ["--overlap", self.overlap]

    def limited_length(self, at):
        lengths = (ref.longest(self.values[name][at], axis) for name, axis in self.limited.items())
        return max(lengths, default=0)

    def pieces(self, at):
        row = {name: values[at] for name, values in self.values.items()}
        length = self.limited_length(at)
        if length <= (self.limit or 0):
            return [row]
        windows = {
            "keep-start": [slice(self.limit)],
            "keep-end": [slice(-self.limit, None)],
            "drop": [],
            "split": [
                slice(start, start + self.limit)
                for start in range(0, length - self.overlap, self.limit - self.overlap)
            ],
        }[self.overflow]
        return [
            {name: ref.cut(value, {self.limited.get(name): window}) for name, value in row.items()}
            for window in windows
        ]

    def outputs(self, record, shapes):
        out = {}
        for column in self.columns:
            name, value, fill = column.name, record[column.name], self.fills[column.name]
            valid = ref.mapped(value, column.rank, lambda cell: cell is not None)
            if self.strategy == "ragged":
                out[name] = ref.mapped(value, column.rank, lambda x, f=fill: f if x is None else x)
            else:
                out |= ref.padded_outputs(
                    name, value, self.kinds[name], shapes[name], fill, self.left
                )
                valid = ref.pad(valid, shapes[name], False, self.left)
            if name in self.filled:
                out[f"{name}_valid"] = valid
        return out


def check_loader(case, folder):
    waiting = list(case.records)
    cells = dict.fromkeys(case.values, 0)
    for split in folder.manifest["plan"]["splits"]:
        dataset = folder.load(split["name"], batch_size=4)
        batches = list(dataset)
        assert len(batches) == len(dataset)
        for batch in batches:
            shapes = {name: batch[name].shape.as_list()[1:] for name in case.values}
            for column in case.columns:
                assert batch[column.name].dtype == {"bytes": "string"}.get(
                    column.dtype, column.dtype
                )
                varies = bool(ref.varying(case.kinds[column.name]))
                ragged = varies and case.strategy == "ragged"
                assert isinstance(batch[column.name], tf.RaggedTensor) == ragged
                for kind, width in zip(case.kinds[column.name], shapes[column.name]):
                    assert (
                        width == kind
                        if isinstance(kind, int)
                        else ragged or width % case.multiple == 0
                    )
                if varies and not ragged:
                    cells[column.name] += batch[column.name].shape.num_elements()
            if case.strategy == "pad":
                assert all(
                    spec.shape[1:].is_fully_defined() for spec in dataset.element_spec.values()
                )
            columns = {name: as_lists(tensor) for name, tensor in batch.items()}
            for values in zip(*columns.values()):
                got = dict(zip(columns, values))
                own = [record for record in waiting if record["id"] == got["id"]]
                expected = [canonical(case.outputs(record, shapes)) for record in own]
                assert canonical(got) in expected
                match = own[expected.index(canonical(got))]
                waiting = [record for record in waiting if record is not match]
        assert sum(1 for _ in folder.load(split["name"])) == sum(split["records"])
    assert waiting == []
    return cells


def check_ledger(case, ledger, cells):
    kept = {record["id"] for record in case.records}
    rows = len(case.columns[0].values)
    assert [ledger["rows"][key] for key in ("read", "kept", "dropped")] == [
        rows,
        len(kept),
        rows - len(kept),
    ]
    assert ledger["records"] == len(case.records)
    accounts = {account["name"]: account for account in ledger["columns"]}
    for column in case.columns:
        account = accounts[column.name]
        read = [ref.leaves(ref.empty_null_lists(value, column.rank)) for value in column.values]
        real = [sum(cell is not None for cell in row) for row in read]
        written = sum(len(ref.leaves(record[column.name])) for record in case.records)
        assert account["read"] == sum(real)
        assert account["dropped"] == sum(n for row, n in enumerate(real) if row not in kept)
        assert account["filled"] == sum(len(read[row]) - real[row] for row in kept)
        assert account["written"] == written
        assert account["padding"] == max(0, cells[column.name] - written)
        assert account["repeated" if case.overflow != "split" else "cut"] == 0


def check_head(case, folder):
    def exact(column, value):
        def cell(item):
            if item is not None and column.dtype == "bytes":
                return base64.b64decode(item)
            return (
                tf.as_dtype(column.dtype).as_numpy_dtype(item).item()
                if item is not None and "float" in column.dtype
                else item
            )

        return ref.mapped(value, column.rank, cell)

    shown = [{c.name: exact(c, row[c.name]) for c in case.columns} for row in head(folder.path)]
    assert sorted(map(str, canonical(shown))) == sorted(map(str, canonical(case.records)))


def check_prepare(case, folder):
    """Each row alone must give its records, in the shapes of their bucket."""
    code = {}
    exec(hemline("export", "prepare", folder.path), code)
    splits = [split["name"] for split in folder.manifest["plan"]["splits"]]
    records = [record for split in splits for record in rows_of(folder, split)]
    for row in {record["id"] for record in records}:
        example = {column.name: column.values[row] for column in case.columns}
        batch = code["prepare"]([example])
        got = [
            {key: plain(own[at]) for key, own in batch.items()} for at in range(len(batch["id"]))
        ]
        wanted = [record for record in records if record["id"] == row]
        # The pieces of a divided row share one batch here, and may be in several buckets there.
        if len(wanted) == 1 or case.strategy != "bucket":
            assert as_bag(got) == as_bag(wanted)
        assert len(got) == len(wanted)


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


@pytest.mark.parametrize("seed", CASES)
def test_round_trip(seed, tmp_path):
    case = Case(seed, tmp_path)
    folder = convert(case.source, *case.flags, "--engine", "native")
    assert {column["name"]: column["shape"] for column in folder.manifest["schema"]} == {
        name: [kind if isinstance(kind, int) else None for kind in kinds]
        for name, kinds in case.kinds.items()
    }
    check_ledger(case, folder.manifest["ledger"], check_loader(case, folder))
    check_head(case, folder)
    hemline("verify", folder.path, "--against-source")
    if folder.manifest["compression"] == "none" and seed % 2 == 0:
        check_tfds(folder)
    if seed % 2 == 1 or "HEMLINE_CASES" in os.environ:
        check_prepare(case, folder)
    engine = "tensorflow" if seed % 2 else "native"
    again = write(tmp_path, "run", folder.path / "pipeline.yaml", "--engine", engine)
    assert shard_bytes(again) == shard_bytes(folder)
    assert again.manifest["ledger"] == folder.manifest["ledger"]
