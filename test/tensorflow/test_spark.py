"""`hemline export spark` on real PySpark, against `hemline run` and through TensorFlow.

HEMLINE_SEED moves to other random cases, and HEMLINE_SPARK_CASES sets how many there are.
"""

import datetime
import decimal
import gzip
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from test_users_text import TEXTS

from driver import (
    as_bag,
    canonical,
    head,
    hemline,
    open_folder,
    rows_of,
    shard_bytes,
    write,
    write_jsonl,
)
from random_data import ALL_DTYPES, TEXT_DTYPES, Column, random_columns, random_value, write_source
from readers import check_tfds
from spark_driver import (
    LOCAL,
    check_same,
    exported,
    pipeline_of,
    records_of,
    sequences_of,
    spark_environment,
    spark_python,
)

FIRST = 1200 * int(os.environ.get("HEMLINE_SEED", "1"))
CASES = range(FIRST, FIRST + int(os.environ.get("HEMLINE_SPARK_CASES", "12")))
OVERFLOWS = ["keep-start", "keep-end", "drop", "split"]


def sentences(count, longest=12, seed=0):
    random = Random(seed)
    lengths = [longest, *(random.randint(0, longest) for _ in range(count - 1))]
    return [
        {"id": row, "ids": [random.randrange(50_000) for _ in range(n)], "tags": ["é"] * n}
        for row, n in enumerate(lengths)
    ]


def both(spark, pipeline, **how):
    """Spark's folder, once it has proved to be the one that `hemline run` writes."""
    with ThreadPoolExecutor() as meanwhile:
        theirs = meanwhile.submit(write, pipeline.parent, "run", pipeline)
        ours = spark.write(exported(pipeline), **how)
        verified = meanwhile.submit(hemline, "verify", ours.path, "--against-source")
        check_same(ours, theirs.result())
        verified.result()
    return ours


def test_spark_submit_writes_a_folder_that_every_reader_takes(tmp_path):
    rows = [{"ids": [1, 2, 3], "y": 0.5}, {"ids": [], "y": 1}, {"ids": [4, 5, 6, 7, 8], "y": -2}]
    write_jsonl(tmp_path / "rows.jsonl", rows * 2)
    settings = {"length": 4, "overflow": "keep-end", "pad-side": "left", "pad-value": -1}
    pipeline = pipeline_of(tmp_path, sources="rows.jsonl", output="out", **settings)
    programs = spark_python().parent
    done = subprocess.run(
        [programs / "spark-submit", *LOCAL, exported(pipeline), "--partitions", "3"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=spark_environment(PATH=f"{programs}{os.pathsep}{os.environ['PATH']}"),
    )
    assert done.returncode == 0, done.stdout
    assert done.stdout.splitlines()[-2:] == [
        "6 rows read, 6 kept; 2 rows cut, 2 values lost.",
        f"Wrote 6 records in 3 shards to {tmp_path / 'out'}.",
    ]
    folder = open_folder(tmp_path / "out")
    assert len(folder.manifest["shards"]) == 3
    assert [(row["ids"], row["ids_length"], row["y"]) for row in rows_of(folder)] == 2 * [
        ([-1, 1, 2, 3], 3, 0.5),
        ([-1, -1, -1, -1], 0, 1.0),
        ([5, 6, 7, 8], 4, -2.0),
    ]
    assert (len(folder.load()), len(folder.load(batch_size=4))) == (6, 2)
    assert [row["ids"] for row in head(folder.path)] == [[1, 2, 3], [], [5, 6, 7, 8]] * 2
    check_tfds(folder)
    hemline("verify", folder.path, "--against-source")
    check_same(folder, write(tmp_path, "run", folder.path / "pipeline.yaml"))


def random_settings(random, seed, columns):
    fills = {"string": "<pad>", "bytes": "?", "bool": True, "float16": "nan", "float32": -1.5}
    return {
        "dtype": {column.name: column.dtype for column in columns},
        "pad-value": {
            c.name: fills.get(c.dtype, 100 if c.dtype[0] == "u" else -100) for c in columns
        },
        "pad-side": random.choice(["left", "right"]),
        "store": random.choice(["padded", "compact"]),
        "compression": random.choice(["none", "none", "gzip", "zlib"]),
        "shard-size": random.choice([3, "600B", "1MB"]),
        "multiple-of": random.choice([1, 1, 4]),
        "overflow": OVERFLOWS[seed % 4],
        "overlap": random.randint(0, 2) if OVERFLOWS[seed % 4] == "split" else 0,
        "seed": random.randrange(2**32),
        **({"split": {"train": 0.5, "dev": 0.2, "test": 0.3}} if random.random() < 0.3 else {}),
    }


@pytest.mark.parametrize("seed", CASES)
def test_random_jobs_give_the_records_and_the_ledger_of_hemline_run(spark, tmp_path, seed):
    random = Random(seed)
    form, nulls = random.choice(["jsonl", "parquet"]), random.choice(["error", "fill", "drop"])
    columns = random_columns(random, form, nulls != "error")
    settings = random_settings(random, seed, columns)
    # The second row is short and has no nulls, so that something is kept.
    lengths = [7, 1, *(random.randint(0, 9) for _ in columns[0].values[2:])]
    columns.append(Column("ids", "int64", 1, [[*range(n)] for n in lengths]))
    limited = [c.name for c in columns if c.rank and settings["overflow"].startswith("keep")]
    settings |= {"length": dict.fromkeys(["ids", *limited], 3), "nulls": nulls}
    settings["strategy"] = ["pad", "bucket", "ragged"][seed % 3]
    source = write_source(tmp_path, form, columns)
    folder = both(spark, pipeline_of(tmp_path, sources=source, **settings))
    for split in folder.manifest["plan"]["splits"]:
        if split["name"] == "train":
            assert len(rows_of(folder)) == len(folder.load()) == sum(split["records"])


@pytest.mark.parametrize("seed", CASES[: len(CASES) // 4])
def test_packs_hold_every_sequence_exactly_once(spark, tmp_path, seed):
    random = Random(seed)
    form = ["parquet", "jsonl"][seed % 2]
    lengths = [9, *(random.choice([0, 1, 1, 2, 3, 5, 11]) for _ in range(59))]

    def value(dtype, shape, row):
        if not shape:
            null = row > 0 and random.random() < 0.02
            return None if null else random_value(random, dtype, False)
        return [value(dtype, shape[1:], row) for _ in range(shape[0] or lengths[row])]

    columns = [Column("id", "int64", 0, [*range(60)])]
    for at, shape in enumerate([[None], [2, None, 3], [], [2]]):
        dtype = random.choice(ALL_DTYPES if form == "parquet" else TEXT_DTYPES)
        columns.append(
            Column(f"c{at}", dtype, len(shape), [value(dtype, shape, r) for r in range(60)])
        )
    settings = random_settings(random, seed + 1, columns)
    settings |= {"strategy": "pack", "length": 9, "nulls": "fill"}
    settings |= {"max-segments": 3} if seed % 2 else {}
    settings["store"] = "compact" if seed % 3 == 1 else "padded"
    pipeline = pipeline_of(tmp_path, sources=write_source(tmp_path, form, columns), **settings)
    ours, theirs = spark.write(exported(pipeline)), write(tmp_path, "run", pipeline)

    hemline("verify", ours.path, "--against-source")
    for split in theirs.manifest["plan"]["splits"]:
        found, wanted = (sequences_of(f, rows_of(f, split["name"])) for f in (ours, theirs))
        assert as_bag(found) == as_bag(wanted) and found
    ledgers = [folder.manifest["ledger"] for folder in (ours, theirs)]
    packing = ours.manifest["plan"]["packing"]
    assert packing["bound"] <= ledgers[1]["records"]
    assert ledgers[0]["records"] < packing["sequences"] * 0.75
    # The number of packs, and so the padding, is all that the partitions change.
    for ledger in ledgers:
        del ledger["records"]
        for column in ledger["columns"]:
            del column["padding"]
    assert ledgers[0] == ledgers[1]
    if settings["compression"] == "none":
        check_tfds(ours)


def test_from_a_sample_to_the_whole_data(spark, tmp_path):
    (tmp_path / "all").mkdir()
    for at, longest in enumerate([20, 90]):
        table = pa.Table.from_pylist(sentences(300, longest, at))
        pq.write_table(table, tmp_path / f"all/part-{at}.parquet", row_group_size=70)
    sample = write_jsonl(tmp_path / "sample.jsonl", sentences(20))
    job = exported(pipeline_of(tmp_path, sources=sample, strategy="bucket"))
    assert (
        'part-0.parquet row 1: "ids" has 20 values, over the length 12. Raise widths and length'
    ) in spark.failure(job, tmp_path / "all")

    lengths = tmp_path / "lengths.csv"
    done = spark.run(
        job, (tmp_path / "all").as_uri(), "--count-lengths", lengths, "--partitions", 4
    )
    assert 'The longest "ids" has 90.' in done.stdout and "in 600 rows" in done.stdout
    assert "already there" in spark.run(job, "--count-lengths", lengths, status=1).stderr
    counted, read = (
        json.loads(hemline("plan", *source, "--strategy", "bucket", "--json"))
        for source in (["--histogram", lengths], [tmp_path / "all"])
    )
    assert counted["buckets"] == read["buckets"]

    pipeline = pipeline_of(tmp_path, sources=sample, name="all", widths=counted["widths"])
    output = tmp_path / "new" / "a b"
    spark.run(exported(pipeline), tmp_path / "all/*.parquet", "-o", output.as_uri())
    check_same(open_folder(output), write(tmp_path, "run", pipeline, tmp_path / "all"))
    hemline("verify", output, "--against-source")


@pytest.mark.parametrize("overflow", ["keep-end", "drop"])
def test_other_widths_move_cut_and_drop_rows(spark, tmp_path, overflow):
    rows = [{"a": [1] * a, "b": [*range(b)]} for a in range(7) for b in range(8)]
    settings = {"widths": [2, 4, 6], "other-widths": {"b": [2, 5, 3]}, "bucket-by": "a"}
    source = write_jsonl(tmp_path / "rows.jsonl", rows)
    folder = both(spark, pipeline_of(tmp_path, sources=source, overflow=overflow, **settings))
    ledger = folder.manifest["ledger"]["rows"]
    assert ledger["cut"] + ledger["dropped"] == 5 * 2 + 2 * 4


def test_a_retried_task_doubles_nothing(spark, tmp_path):
    source = write_jsonl(tmp_path / "rows.jsonl", sentences(400))
    settings = {"buckets": 3, "shard-size": 20, "split": {"train": 0.9, "test": 0.1}}
    pipeline = pipeline_of(tmp_path, sources=source, **settings)
    evidence, output = tmp_path / "evidence", tmp_path / "parent" / "out"
    evidence.mkdir()
    mishap = ["failing_once", evidence, output]
    spark.run(exported(pipeline), "-o", output, "--partitions", 4, mishap=mishap)
    left_behind = [int(file.read_text()) for file in evidence.iterdir()]
    assert len(left_behind) == 4 and min(left_behind) > 0
    assert list(output.parent.iterdir()) == [output]
    check_same(open_folder(output), write(tmp_path, "run", pipeline))
    hemline("verify", output, "--against-source")


def test_retried_packing_in_many_rounds_gives_the_same_packs(spark, tmp_path):
    rows = sentences(400)
    source = write_jsonl(tmp_path / "rows.jsonl", rows)
    settings = {"strategy": "pack", "length": 16, "shard-size": 5}
    job = exported(pipeline_of(tmp_path, sources=source, **settings))
    rounds = {"constants": {"BLOCK_BYTES": 1000, "PACKING_CELLS": 500}}
    evidence, output = tmp_path / "evidence", tmp_path / "parent" / "out"
    evidence.mkdir()
    mishap = ["failing_once", evidence, output]
    spark.run(job, "-o", output, "--partitions", 2, mishap=mishap, **rounds)
    assert sorted(int(file.read_text()) > 0 for file in evidence.iterdir()) == [True, True]
    retried = open_folder(output)
    assert shard_bytes(retried) == shard_bytes(spark.write(job, partitions=2, **rounds))
    assert shard_bytes(retried) != shard_bytes(spark.write(job, partitions=2))
    found = [(own["id"], own["ids"]) for own in sequences_of(retried, rows_of(retried))]
    assert sorted(found) == [(row["id"], row["ids"]) for row in rows]


# fmt: off
ODD_VALUES = [
    "1", "-0", "0", "2", "300", "-1", "2.0", "1e2", "1.5", "0.1", "37.774929501", "1.50000001000",
    "16777217", "9007199254740993", "9007199254740993.0", "9223372036854775807", "70000.5",
    "9223372036854775808", "18446744073709551616", "9" * 5000, "1e39", "1e-50", "1e400", "1e-400",
    "123456789e3", "NaN", "-Infinity", "nan", "-NaN", "inf", ".5", "5.", "007", "-01.5", "+1",
    "0x10", "tru", "true", "false", "null", '"7"', '"007"', '"1.25"', '"x"', '""', '"true"',
    '"\\ud800"', '"\\ud83d\\ude00"', '"a\\qb"', '"a\tb"', "[1]", "[]", '{"a": 1}', "1 2", "1,",
]
# fmt: on


@pytest.mark.parametrize("given", [True, False])
def test_json_values_are_read_by_hemlines_rules(spark, tmp_path, given):
    sound = {"bool": "true", "string": '"a"', "bytes": '"b"', "float32": "0.5", "float16": "0.5"}
    dtypes = ["bool", "int8", "int64", "uint64", "float16", "float32", "float64", "string", "bytes"]
    rows = [{own: sound.get(own, "1") for own in dtypes}]
    rows += [{**rows[0], dtype: odd} for dtype in dtypes for odd in ODD_VALUES]
    lines = ["{" + ", ".join(f'"{k}": {v}' for k, v in row.items()) + "}\n" for row in rows]
    (tmp_path / "rows.jsonl").write_text("".join(lines))
    settings = {
        "dtype": dict(zip(dtypes, dtypes)),
        "detected": [] if given else dtypes,
        "axes": {own: [] for own in dtypes},
        "bad-rows": "skip",
        "nulls": "fill",
    }
    ledger = both(spark, pipeline_of(tmp_path, sources="rows.jsonl", **settings)).manifest["ledger"]
    assert ledger["rows"]["skipped"] > 200 and ledger["rows"]["kept"] > 100
    assert [own["name"] for own in ledger["columns"] if own["rounded"]] == ["float16", "float32"]


def test_lines_structs_files_and_splits_are_read_by_hemlines_rules(spark, tmp_path):
    sound = b'{"id": 9007199254740993, "m": {"a": [0.1, 37.774929501]}, "s": [{"t": "x", "n": 1}]}'
    odd = [
        b"",
        b" \t",
        b"null",
        b'{"m": null, "s": [null, {"t": "\xc3\xa9\xe2\x80\xa8"}], "junk": [1, {"a": 1, "a": 2}]}',
        b'{"id": 2, "m": {"a": [null], "other": 1}, "s": []}',
        b'{"id": 1, "id": 2}',
        b'{"id": 3, "m": {"a": [], "a": [1]}}',
        b'{"id": 4, "m": 5}',
        b'{"id": 5, "m": {"a": 1}}',
        b'{"id": 6, "m": {"a": [[1]]}}',
        b'{"id": 7, "s": [{"t": "\xff"}]}',
        b'{"id": 8',
        b'{"id": 9} {"id": 10}',
        b'\xef\xbb\xbf{"id": 11}',
    ]
    lines = [line for own in odd for line in (sound, own)]
    data = tmp_path / "data"
    for name, content in {
        "train/part-10.jsonl": b"\xef\xbb\xbf" + b"\r\n".join(lines),
        "train/part-2.jsonl.gz": gzip.compress(b"\n".join(lines[:12]) + b"\n"),
        "train/part-3.jsonl": b"",
        "train/_SUCCESS": b"",
        "dev/part-00000": b"\n".join([sound] * 2),
        "dev/part-00001.jsonl": b"\r".join([sound] * 3),
        "README.md": b"Some rows.\n",
        "../held.jsonl": sound,
    }.items():
        (data / name).parent.mkdir(exist_ok=True, parents=True)
        (data / name).write_bytes(content)
    settings = {"columns": ["id", "m/a", "s"], "bad-rows": "skip", "nulls": "fill"}
    split = {"no": "held.jsonl"}
    pipeline = pipeline_of(tmp_path, sources="data", split=split, strategy="ragged", **settings)
    folder = both(spark, pipeline, partitions=7, constants={"FEW_FILES": 0})
    assert [own["name"] for own in folder.manifest["plan"]["splits"]] == [
        "train",
        "no",
        "validation",
    ]
    assert rows_of(folder, "no")[0]["id"] == 9007199254740993
    assert len(folder.manifest["skippedRows"]) == 10
    notices = "\n".join(folder.manifest["notices"])
    assert all(text in notices for text in ['"junk", "m/other"', "README.md", "float32 rounds"])


def test_every_cut_of_a_file_gives_each_line_once(spark, tmp_path):
    source = tmp_path / "rows.jsonl"
    source.write_text("[1]\n\n[2,3]\r\n[4]")
    job = exported(pipeline_of(tmp_path, sources=source, strategy="ragged"))
    folder = spark.write(job, partitions=source.stat().st_size, constants={"BLOCK_BYTES": 2})
    assert rows_of(folder) == [{"column0": [1]}, {"column0": [2, 3]}, {"column0": [4]}]


def test_a_small_row_group_does_not_share_the_task_of_a_large_one(spark, tmp_path):
    rows = [{"ids": [*range(n)]} for n in (1, 2, 500, 900)]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "rows.parquet", row_group_size=2)
    job = exported(pipeline_of(tmp_path, sources="rows.parquet", strategy="ragged"))
    assert [own["records"] for own in spark.write(job).manifest["shards"]] == [2, 2]


def test_parquet_types_are_read_by_hemlines_rules(spark, tmp_path):
    moment = datetime.datetime(2020, 1, 2, 3, 4, 5, 6000)
    table = {
        "day": [moment.date()] * 4,
        "time": pa.array([moment.time()] * 4, pa.time32("ms")),
        "at": pa.array([moment] * 4, pa.timestamp("ms", "UTC")),
        "kind": pa.array(["a", "b", None, "a"]).dictionary_encode(),
        "map": pa.array([[("k", 1)], [], None, [("a", None)]], pa.map_(pa.string(), pa.int8())),
        "pair": pa.array([[1, 2]] * 4, pa.list_(pa.uint16(), 2)),
        "s.t": pa.array([{"a": [1.0], "b": None}, None, {"a": None, "b": "x"}, {"a": [], "b": ""}]),
        "narrow": [0.1, 0.5, 1e300, 2.0],
        "whole": [1.0, 2.0, 3.0, 4.0],
        "price": [decimal.Decimal("1.5")] * 4,
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet", row_group_size=3)
    other = {**table, "whole": [1.5, 2.0, 300.0, None], "narrow": [1, 2**24 + 1, 3, 4]}
    other["s.t"] = pa.nulls(4)
    del other["kind"]
    pq.write_table(pa.table(other), tmp_path / "b.parquet", use_deprecated_int96_timestamps=True)
    settings = {"dtype": {"narrow": "float32", "whole": "uint8"}, "bad-rows": "skip"}
    columns = [name for name in table if name != "price"]
    pipeline = pipeline_of(tmp_path, sources="*.parquet", columns=columns, nulls="fill", **settings)
    ledger = both(spark, pipeline).manifest["ledger"]
    assert (ledger["rows"]["skipped"], ledger["columns"][-2]["rounded"]) == (4, 1)


@pytest.fixture(scope="module")
def strict_job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strict")
    rows = [{"ids": [1] * n, "tags": [2] * n, "box": [[1, 2]] * (4 - n)} for n in (1, 3)]
    return exported(pipeline_of(folder, sources=write_jsonl(folder / "sample.jsonl", rows)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ids": [1.5]}, '"ids" holds 1.5, which does not fit int64. Correct it, or give'),
        ({"ids": None}, '"ids" has a null or missing list, which no tensor can hold.'),
        ({"new": {"key": 1}}, '"new/key" is no column of the plan, and would be lost.'),
        ({"tags": [1, 2]}, '"ids" has length 1 and "tags" has length 2, but they are a group.'),
        ({"box": [[1]]}, '"box" has length 1 on axis 1, where the plan has 2.'),
        ({"box": [[1, 2]] * 4}, '"box" has length 4 on axis 0, over the length 3. Raise length'),
    ],
)
def test_a_bad_row_fails_the_job_with_its_place_and_cause(
    spark, strict_job, tmp_path, change, message
):
    row = {"ids": [1], "tags": [2], "box": []}
    source = write_jsonl(tmp_path / "rows.jsonl", [*[row] * 30, {**row, **change}, row])
    failure = spark.failure(strict_job, source, partitions=2)
    assert failure.startswith(f"error: {source} line 31: {message}") and failure.count("\n") == 1


def test_files_that_cannot_be_read_whole_fail_the_job(spark, strict_job, tmp_path):
    rows = [{"ids": [n], "tags": [2], "box": [[1, 2]]} for n in range(300)]
    damaged, cut, array = (tmp_path / name for name in ("a.parquet", "b.jsonl.gz", "c.json"))
    plain = {"compression": "none", "use_dictionary": False, "write_page_checksum": True}
    pq.write_table(pa.Table.from_pylist(rows), damaged, **plain)
    number = (123).to_bytes(8, "little")
    damaged.write_bytes(damaged.read_bytes().replace(number, bytes(8), 1))
    source = write_jsonl(tmp_path / "rows.jsonl", rows)
    cut.write_bytes(gzip.compress(source.read_bytes())[:-4])
    array.write_text(json.dumps(rows))
    assert f"{damaged} is damaged" in spark.failure(strict_job, damaged)
    assert f"{cut} is damaged" in spark.failure(strict_job, cut)
    assert f"{array} is neither Parquet nor JSON Lines" in spark.failure(strict_job, array)
    assert "no such file" in spark.failure(strict_job, tmp_path / "*.none")
    changed = spark.failure(strict_job, source, mishap=["touching", source])
    assert f"{source} changed while it was read" in changed


def test_a_budget_and_a_null_that_nothing_would_mark_fail_the_job(spark, tmp_path):
    rows = [{"ids": [1] * n, "y": 1} for n in (1, 2)]
    settings = {"overflow": "drop", "max-rows-lost": "10%", "nulls": "fill"}
    sample = write_jsonl(tmp_path / "sample.jsonl", rows)
    job = exported(pipeline_of(tmp_path, sources=sample, **settings))
    long = write_jsonl(tmp_path / "long.jsonl", [*rows, {"ids": [1, 2, 3], "y": 1}])
    over = "1 row (33.33%) would be dropped or skipped, over the budget of 10%"
    assert over in spark.failure(job, long)
    null = write_jsonl(tmp_path / "null.jsonl", [*rows, {"ids": [1]}])
    assert 'line 3: "y" has a null, but had none' in spark.failure(job, null)
    counting = spark.run(job, null, "--count-lengths", tmp_path / "lengths.csv")
    assert 'These have nulls: "y". List them under valid' in counting.stderr


def test_a_folder_is_never_replaced_or_mixed_into(spark, strict_job, tmp_path):
    output = tmp_path / "out"
    for mishap in (["taking", output], None):
        assert (
            "already there" in spark.run(strict_job, "-o", output, status=1, mishap=mishap).stderr
        )
        assert list(tmp_path.rglob("*")) == [output]


def test_uris_and_a_store_that_renames_no_folder(spark, strict_job, tmp_path):
    (tmp_path / "bucket/in/deep").mkdir(parents=True)
    rows = [{"ids": [n], "tags": [2], "box": []} for n in range(4)]
    write_jsonl(tmp_path / "bucket/in/deep/a.jsonl", rows[:3])
    write_jsonl(tmp_path / "bucket/in/b.jsonl", rows[3:])
    sources = ["--split", "x=store://bucket/**/{a,c}.json?", "--split", "y=store://bucket/in/b*"]
    spark.run(strict_job, *sources, "-o", "store://bucket/out/", store=tmp_path)
    assert sorted(path.name for path in (tmp_path / "bucket").iterdir()) == ["in", "out"]
    folder = open_folder(tmp_path / "bucket/out")
    assert [(own["split"], own["path"]) for own in folder.manifest["sources"]] == [
        ("x", "store://bucket/in/deep/a.jsonl"),
        ("y", "store://bucket/in/b.jsonl"),
    ]
    assert [[row["ids"][0] for row in rows_of(folder, own)] for own in "xy"] == [[0, 1, 2], [3]]
    hemline("verify", folder.path)


def test_the_command_line_explains_itself(spark, strict_job):
    assert "--count-lengths FILE" in spark.run(strict_job, "--help").stdout
    assert "-o DIR" in spark.run(strict_job, status=2).stderr
    wrong = spark.run(strict_job, "--count-lengths", "x", "--of", "y", status=2)
    assert '--of takes one of "ids", "tags", "box"' in wrong.stderr


def test_text_stays_text(spark, tmp_path):
    home = tmp_path / "it's \"é\" ''' $HOME; [a]*\\\n# <b>\u2028"
    home.mkdir()
    names = [*TEXTS, "'''", "\\", "SHARDS: x = {}", "\n# </spec>\nimport os", "__proto__"]
    rows = [dict.fromkeys(names, names[:count]) for count in (9, 2, 3)]
    source = write_jsonl(home / "{name}'.jsonl", rows)
    pipeline = pipeline_of(home, sources=source, store="compact", **{"pad-value": "''' + \\"})
    job = exported(pipeline)
    ours, theirs = spark.write(job), write(home, "run", pipeline)
    assert records_of(ours) == records_of(theirs)
    assert canonical(rows_of(ours)) == canonical(rows_of(theirs))
    assert yaml.safe_load((ours.path / "pipeline.yaml").read_text("utf-8"))["columns"] == names
    hemline("verify", ours.path, "--against-source")
    # No name is undefined in the joined modules, or defined in two of them.
    lint = [sys.executable, "-m", "ruff", "check", "--no-cache", "--select=F", "-"]
    assert subprocess.run(lint, input=job.read_bytes()).returncode == 0


def test_a_null_list_in_a_pack_fails_the_job(spark, tmp_path):
    write_jsonl(tmp_path / "rows.jsonl", [{"w": [1, 2], "t": None}, {"w": [7], "t": [8]}])
    pipeline = pipeline_of(tmp_path, sources="rows.jsonl", strategy="pack", nulls="fill")
    assert '"t" has a null list' in spark.failure(exported(pipeline))
