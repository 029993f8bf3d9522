"""Parquet sources as pyarrow writes them, and tables as pandas saves them."""

import datetime
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driver import convert, head, hemline, refusal, rows_of


def parquet(path, columns, **options):
    pq.write_table(pa.table(columns), path, **options)
    return path


def schema(*sources):
    columns = json.loads(hemline("profile", *sources, "--json"))["columns"]
    return {column["name"]: (column["dtype"], column["shape"]) for column in columns}


def test_names_and_dtypes_are_the_files_own(tmp_path):
    columns = {
        "x": pa.array([1], pa.int8()),
        "X": pa.array([[1.5]], pa.large_list(pa.float16())),
        'a"b; --': pa.array([[1, 2]], pa.list_(pa.uint64(), 2)),
        "s": [{"k": "v", "K": [{"deep": b"\xff"}]}],
        "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int16())),
        "category": pa.array(["tan"]).dictionary_encode(),
    }
    parquet(tmp_path / "a1.parquet", {"decoy": [1]})
    path = parquet(tmp_path / "a[1].parquet", columns)
    assert schema(path) == {
        "x": ("int8", []),
        "X": ("float16", [1]),
        'a"b; --': ("uint64", [2]),
        "s/k": ("string", []),
        "s/K/deep": ("bytes", [1]),
        "map/key": ("string", [1]),
        "map/value": ("int16", [1]),
        "category": ("string", []),
    }
    assert head(path, "--columns", "s/k,X") == [{"s/k": "v", "X": [1.5]}]


def test_a_null_struct_makes_its_fields_null(tmp_path):
    path = parquet(
        tmp_path / "a.parquet", {"s": [{"a": 1, "b": [2]}, None], "l": [[None, {"c": "x"}], None]}
    )
    assert head(path) == [
        {"s/a": 1, "s/b": [2], "l/c": [None, "x"]},
        {"s/a": None, "s/b": None, "l/c": None},
    ]


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "lz4"])
def test_many_rows_in_many_groups(tmp_path, compression):
    rows = [
        {
            "n": n,
            "same": 7,
            "tag": ["a", "a long tag, past 12 bytes", None][n % 3],
            "x": None if n % 50 == 0 else [f"w{n}" * k for k in range(n % 6)],
        }
        for n in range(7000)
    ]
    pq.write_table(
        pa.Table.from_pylist(rows), tmp_path / "a", row_group_size=3000, compression=compression
    )
    assert head(tmp_path / "a") == rows


def frames_table(rows, name="row"):
    """Rows of 16 KiB on average, each with its own number in every cell. Only the last has text."""
    sizes = 1 + np.arange(rows) % 63 * 128
    ends = pa.array(np.r_[0, np.cumsum(sizes)], pa.int32())
    cells = pa.ListArray.from_arrays(ends, np.repeat(np.arange(rows, dtype="float32"), sizes))
    return {"cells": cells, name: np.arange(rows)[::-1], "text": [[]] * (rows - 1) + [["x" * 9000]]}


@pytest.mark.parametrize(
    "name, group",
    [("row", 97), ("File_Row_Number", 97), ("row", 1500)],
    ids=["side by side", "beside a column named like DuckDB's", "in parts of a large chunk"],
)
def test_a_large_file_gives_every_row_once_and_in_order(tmp_path, name, group):
    table = frames_table(1500, name)
    # Only DuckDB reads this compression.
    options = {"row_group_size": group, "use_dictionary": False, "compression": "lz4"}
    source = parquet(tmp_path / "a.parquet", table, **options)
    batch = next(iter(convert(source, "--strategy", "ragged").load(batch_size=1500)))
    assert np.array_equal(batch["cells"].row_splits, table["cells"].offsets)
    assert np.array_equal(batch["cells"].values, table["cells"].values)
    assert np.array_equal(batch[name], table[name])
    assert batch["text"].to_list() == [[text.encode() for text in row] for row in table["text"]]


def test_damage_in_a_later_row_group_has_one_message_whatever_the_threads(tmp_path):
    source = parquet(
        tmp_path / "a.parquet", frames_table(1500), row_group_size=300, use_dictionary=False
    )
    at = pq.read_metadata(source).row_group(3).column(0).data_page_offset
    with open(source, "r+b") as file:
        file.seek(at)
        file.write(b"\xff" * 16)
    (message,) = {refusal(source, "--threads", threads) for threads in ("1", "4")}
    assert "after row 900: this Parquet file is damaged" in message


def test_dtypes_widen_across_files(tmp_path):
    def files(*arrays):
        return [
            parquet(tmp_path / f"{at}.parquet", {"x": array}) for at, array in enumerate(arrays)
        ]

    assert schema(*files(np.int8([1]), np.uint8([200]))) == {"x": ("int16", [])}
    assert schema(*files(np.int32([2**24 + 1]), np.float32([0.5]))) == {"x": ("float64", [])}
    assert schema(*files(pa.array([None], pa.float64()), ["a"])) == {"x": ("string", [])}
    assert [row["x"] for row in rows_of(convert(*files(np.int8([-1]), np.uint64([5]))))] == [-1, 5]
    assert "1.parquet row 1" in hemline(
        "profile", *files(np.int8([-1]), np.uint64([2**63])), status=1
    )


def test_a_row_that_does_not_fit_a_dtype_can_be_skipped(tmp_path):
    path = parquet(
        tmp_path / "a.parquet", {"x": [[1], [2, 300], [3, 4]], "w": [["a"], ["b"], ["c", None]]}
    )
    assert 'row 2: "x" holds [2,300], which does not fit uint8' in hemline(
        "profile", path, "--dtype", "x=uint8", status=1
    )
    assert head(path, "--dtype", "x=uint8", "--bad-rows", "skip") == [
        {"x": [1], "w": ["a"]},
        {"x": [3, 4], "w": ["c", None]},
    ]


def test_times_are_integers_and_uuids_are_refused(tmp_path):
    columns = {
        "ns": pa.array([1234567891], pa.timestamp("ns", "UTC")),
        "day": [datetime.date(1970, 1, 3)],
    }
    path = parquet(tmp_path / "a.parquet", columns | {"key": pa.array([bytes(16)], pa.uuid())})
    assert '"key" is of type UUID' in hemline("profile", path, status=1)
    assert head(path, "--columns", "ns,day") == [{"ns": 1234567891, "day": 2}]


def test_damage_is_an_error_and_never_a_short_read(tmp_path):
    path = parquet(
        tmp_path / "a.parquet", {"x": [[n] * 9 for n in range(40_000)]}, row_group_size=5000
    )
    whole = path.read_bytes()
    start = pq.ParquetFile(path).metadata.row_group(7).column(0).data_page_offset
    for damaged in (whole[:-100], whole[:start] + b"\xff" * 200 + whole[start + 200 :]):
        path.write_bytes(damaged)
        assert "damaged or cut short" in hemline("profile", path, status=1)


def test_page_checksums_are_checked(tmp_path):
    rows = {"x": [[n, 22222] for n in range(5000)]}
    options = {"write_page_checksum": True, "compression": "none", "data_page_size": 1000}
    path = parquet(tmp_path / "a.parquet", rows, row_group_size=3000, **options)
    assert [row["x"] for row in head(path)] == rows["x"]
    path.write_bytes(path.read_bytes().replace((4321).to_bytes(8, "little"), bytes(8)))
    assert "the checksum of the page" in hemline("profile", path, status=1)


@pytest.mark.parametrize("cells", [list, np.array, lambda row: list(np.array(row))])
def test_what_pandas_saves(tmp_path, cells):
    rows = [{"ids": list(range(n)), "words": ["it's", '"', "a b"][:n]} for n in (1, 3, 200)]
    frame = pd.DataFrame(rows).map(cells)
    frame.to_csv(tmp_path / "a.csv")
    frame.to_csv(tmp_path / "a.tsv", sep="\t", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    for orient in ("columns", "index", "records", "split", "table"):
        frame.to_json(
            tmp_path / f"{orient}.json", orient=orient, index=None if orient != "table" else False
        )
    for path in sorted(tmp_path.iterdir()):
        assert head(path) == rows, path.name


def test_nesting_and_columns_past_their_limits_are_refused(tmp_path):
    def nested(depth):
        return [nested(depth - 1)] if depth else 1

    path = tmp_path / "rows.parquet"
    pq.write_table(pa.table({"x": [nested(16)]}), path)
    assert head(path) == [{"x": nested(16)}]
    pq.write_table(pa.table({"x": [nested(30)]}), path)
    assert "limit of 16 nested lists" in hemline("profile", path, status=1)
    pq.write_table(pa.table({f"c{at}": [1] for at in range(50_001)}), path)
    assert "over 50,000 columns" in hemline("profile", path, status=1)
