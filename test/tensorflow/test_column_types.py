"""Arrow and Parquet types as Polars, pandas, pyarrow and datasets write them and read them back."""

import datetime as dt
from decimal import Decimal

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import pytest
import tensorflow_datasets as tfds

from driver import (
    RAGGED,
    REAL,
    convert,
    head,
    hemline,
    needs_shared,
    notices,
    refusal,
    repeats,
    rows_of,
    schema_of,
    write,
)
from readers import check_tfds

RAW = REAL.parent / "raw"
WRITERS = {"parquet": pq.write_table, "arrow": feather.write_feather}
both_formats = pytest.mark.parametrize("form", WRITERS)


def saved(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    WRITERS[path.suffix[1:]](pa.table(columns), path)
    return path


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize("compression", ["uncompressed", "lz4", "zstd"])
@pytest.mark.parametrize("method", ["write_ipc", "write_ipc_stream"])
def test_polars_arrow_files_are_what_polars_holds(tmp_path, method, compression):
    count = 30_000
    frame = pl.DataFrame(
        {
            "x": range(1, count + 1),
            "ids": [list(range(row % 5)) for row in range(count)],
            "text": [f"a text that is too long to be inline, {row}" for row in range(count)],
            "kind": pl.Series(["cat", "dog", None] * (count // 3), dtype=pl.Categorical),
        }
    )
    for own in (frame.head(3), frame):
        getattr(own, method)(tmp_path / "a.arrow", compression=compression)
        assert head(tmp_path / "a.arrow") == own.to_dicts()


def test_a_wrong_lz4_checksum_is_damage(tmp_path):
    path = tmp_path / "a.arrow"
    pl.DataFrame({"x": [0x1122334455667788]}).write_ipc_stream(path, compression="lz4")
    path.write_bytes(path.read_bytes().replace(b"\x88\x77\x66", b"\x89\x77\x66"))
    assert "damaged" in refusal(path)


def test_rare_types_are_read_or_refused_by_name(tmp_path):
    views = pa.ListViewArray.from_arrays([2, 0, 1], [1, 2, 0], [5, 6, 7])
    runs = pa.RunEndEncodedArray.from_arrays([2, 3], [1, 2])
    path = saved(tmp_path / "a.arrow", views=views, runs=runs)
    assert column(head(path, "--columns", "views"), "views") == views.to_pylist()
    assert '"runs" is of type RunEndEncoded' in refusal(path)
    pl.DataFrame({"x": pl.Series([2**100], dtype=pl.Int128)}).write_ipc(tmp_path / "b.arrow")
    assert "has a column of 128-bit integers" in refusal(tmp_path / "b.arrow")
    instants = pa.table({"t": pa.array([1_000_000_123], pa.timestamp("ns"))})
    pq.write_table(instants, tmp_path / "c.parquet", use_deprecated_int96_timestamps=True)
    assert "INT96" in notices(convert(tmp_path / "c.parquet"))


def test_a_null_inside_a_dictionary_is_null(tmp_path):
    words = pa.DictionaryArray.from_arrays([0, 1, None, 2], ["a", None, ""])
    assert column(head(saved(tmp_path / "a.arrow", w=words)), "w") == words.to_pylist()


@both_formats
@pytest.mark.parametrize(
    ("types", "values"),
    [
        (
            [pa.date32(), pa.timestamp("ms"), pa.timestamp("ns"), pa.timestamp("us", "UTC")],
            [dt.date(2020, 1, 1), *[dt.datetime(2020, 1, 1)] * 3],
        ),
        ([pa.duration("s"), pa.duration("ns"), pa.duration("ms")], [dt.timedelta(hours=1)] * 3),
        ([pa.time32("s"), pa.time64("ns"), pa.time64("us")], [dt.time(1)] * 3),
    ],
)
def test_times_of_several_units_come_to_the_finest(tmp_path, form, types, values):
    for at, (kind, value) in enumerate(zip(types, values)):
        saved(tmp_path / "data" / f"{at}.{form}", t=pa.array([[value, None]], pa.list_(kind)))
    (finest,) = [
        pa.array([value], kind).cast(pa.int64())[0].as_py()
        for kind, value in zip(types, values)
        if getattr(kind, "unit", "") == "ns"
    ]
    assert head(tmp_path / "data") == [{"t": [finest, None]}] * len(types)
    folder = convert(tmp_path / "data", "--nulls", "fill")
    assert folder.manifest["schema"][0]["timeUnit"].startswith("nanoseconds")
    assert notices(folder).count("was read as an integer") == 1
    assert repeats(folder)


def test_a_pipeline_keeps_its_unit_of_time(tmp_path):
    def instants(name, unit, *numbers):
        return saved(tmp_path / name, t=pa.array(numbers, pa.timestamp(unit)))

    pipeline = convert(instants("a.arrow", "ms", 5)).path / "pipeline.yaml"
    again = write(tmp_path, "run", pipeline, instants("b.arrow", "ns", 7 * 10**6))
    assert rows_of(again) == [{"t": 7}]
    finer = instants("c.arrow", "ns", 10**6, 1)
    error = hemline("run", pipeline, finer, "-o", tmp_path / "o", status=1)
    assert 'row 2: "t" holds 1, which is no whole int64 in milliseconds since 1970' in error
    lasting = saved(tmp_path / "d.arrow", t=pa.array([1], pa.duration("ns")))
    assert "in nanoseconds, and" in refusal(finer, lasting)
    assert "no whole int64 in nanoseconds" in refusal(finer, instants("e.arrow", "s", 2**40))


@both_formats
@pytest.mark.parametrize("permutation", [None, [2, 0, 1], [1, 0, 2]])
def test_a_fixed_shape_tensor_keeps_its_shape_and_order(tmp_path, form, permutation):
    kind = pa.fixed_shape_tensor(pa.int32(), [2, 3, 4], permutation=permutation)
    flat = pa.array(np.arange(72).reshape(3, 24).tolist(), pa.list_(pa.int32(), 24))
    tensors = pa.ExtensionArray.from_storage(kind, flat)
    path = saved(
        tmp_path / f"a.{form}", m=tensors, ms=pa.ListArray.from_arrays([0, 2, 2, 3], tensors)
    )
    # The specification's own definition: the logical axis i is the stored axis permutation[i].
    expected = [
        own.transpose(permutation or [0, 1, 2]).tolist()
        for own in np.arange(72).reshape(3, 2, 3, 4)
    ]
    rows = rows_of(convert(path, *RAGGED))
    assert column(rows, "m") == expected
    assert column(rows, "ms") == [expected[:2], [], expected[2:]]


@both_formats
def test_decimals_are_the_numbers_that_their_text_would_be(tmp_path, form):
    texts = {
        "small": (["1.5", "-0.1", None], pa.decimal128(4, 1)),
        "place": (["37.774929501", "0.000000000", "-1.000000000"], pa.decimal128(18, 9)),
        "large": (["123456789012345678901234.125", "-0.250", "0.000"], pa.decimal128(38, 3)),
        "whole": (["9007199254740993", "-4", None], pa.decimal128(20, 0)),
    }
    arrays = {
        name: pa.array([own and Decimal(own) for own in values], kind)
        for name, (values, kind) in texts.items()
    }
    pd.DataFrame({name: values for name, (values, _) in texts.items()}).to_csv(
        tmp_path / "a.csv", index=False
    )
    typed, text = (
        convert(path, "--nulls", "fill")
        for path in (saved(tmp_path / f"a.{form}", **arrays), tmp_path / "a.csv")
    )
    assert [own for own, _ in schema_of(typed).values()] == [
        "float32",
        "float32",
        "float64",
        "int64",
    ]
    assert rows_of(typed) == rows_of(text)
    assert typed.manifest["ledger"] == text.manifest["ledger"]
    assert '"place": float32 rounds 1 value' in notices(typed)


@needs_shared
def test_parquets_own_odd_files_are_what_pyarrow_reads():
    table = pq.read_table(RAW / "int32_decimal.parquet")
    assert column(head(RAW / "int32_decimal.parquet"), "value") == [
        float(own) for own in table["value"].to_pylist()
    ]
    rows = head(RAW / "repeated_no_annotation.parquet")
    theirs = pq.ParquetFile(RAW / "repeated_no_annotation.parquet").read_row_group(0).to_pylist()
    assert column(rows, "id") == column(theirs, "id")
    assert column(rows, "phoneNumbers/phone/number") == [
        row["phoneNumbers"] and column(row["phoneNumbers"]["phone"], "number") for row in theirs
    ]
    rows = head(RAW / "map_no_value.parquet")
    theirs = pq.read_table(RAW / "map_no_value.parquet").to_pylist()
    assert column(rows, "my_map_no_v/key") == column(theirs, "my_map_no_v")
    assert column(rows, "my_list") == column(theirs, "my_list")


@pytest.mark.parametrize("form", ["parquet", "disk"])
def test_class_labels_mean_the_same_in_every_split(tmp_path, form):
    def split(names, labels):
        kind = datasets.ClassLabel(names=names)
        features = datasets.Features({"label": kind, "tags": datasets.List(kind)})
        return datasets.Dataset.from_dict(
            {"label": labels, "tags": [labels] * len(labels)}, features
        )

    splits = {
        "train": split(["neg", "pos"], [0, 1]),
        "test": split(["pos", "odd", "neg"], [0, 1, 2, -1]),
    }
    for name, own in splits.items():
        if form == "parquet":
            own.to_parquet(tmp_path / "data" / f"{name}.parquet")
    if form == "disk":
        datasets.DatasetDict(splits).save_to_disk(tmp_path / "data")
    folder = convert(tmp_path / "data", *RAGGED)
    names = folder.manifest["schema"][0]["classNames"]
    assert names == ["neg", "pos", "odd"]
    for name, own in splits.items():
        ids = [-1 if i < 0 else names.index(own.features["label"].int2str(i)) for i in own["label"]]
        assert rows_of(folder, name) == [{"label": label, "tags": ids} for label in ids]
    assert tfds.builder_from_directory(folder.path).info.features["label"].names == names
    check_tfds(folder)
    assert repeats(folder)
    hemline("run", folder.path / "pipeline.yaml", "--overwrite")
    assert convert(folder.path).manifest["schema"][0]["classNames"] == names

    splits["test"].to_parquet(tmp_path / "later.parquet")
    later = write(tmp_path, "run", folder.path / "pipeline.yaml", tmp_path / "later.parquet")
    assert column(rows_of(later), "label") == [1, 2, 0, -1]


@pytest.mark.parametrize("form", ["parquet", "arrow"])
def test_the_index_of_pandas_is_no_feature(tmp_path, form):
    frame = pd.DataFrame({"x": [1, 2, 3, 4]})
    (tmp_path / "data").mkdir()
    for name, own in {"train": frame.iloc[[3, 0, 1]], "test": frame}.items():
        WRITERS[form](pa.Table.from_pandas(own), tmp_path / "data" / f"{name}.{form}")
    folder = convert(tmp_path / "data")
    assert rows_of(folder) == [{"x": 4}, {"x": 1}, {"x": 2}]
    assert "is pandas' index" in notices(folder)
    assert repeats(folder)
    kept = head(tmp_path / "data" / f"train.{form}", "--columns", "__index_level_0__")
    assert column(kept, "__index_level_0__") == [3, 0, 1]


@pytest.mark.parametrize("writer", ["pandas", "polars"])
def test_partition_folders_are_typed_columns(tmp_path, writer):
    table = {"x": [1, 2, 3, 4], "label": [0, 0, 1, 10], "city": ["São/Paulo", "7", None, "a=b"]}
    source = tmp_path / "lr=0.1" / "data"
    source.parent.mkdir()
    if writer == "pandas":
        pd.DataFrame(table).to_parquet(source, partition_cols=["label", "city"], index=False)
    else:
        pl.DataFrame(table).write_parquet(source, partition_by=["label", "city"])
    assert sorted(head(source), key=lambda row: row["x"]) == pl.DataFrame(table).to_dicts()
    assert sorted(column(head(f"{source}/*/*/*.parquet"), "label")) == table["label"]
    folder = convert(source, "--nulls", "fill")
    assert schema_of(folder)["label"] == ("int64", [])
    assert repeats(folder)
    hemline("verify", folder.path, "--against-source")
