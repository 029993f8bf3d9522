"""The addon's reader of Parquet pages, against pyarrow."""

import random
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driver import heads

LEAVES = {
    pa.bool_(): lambda rng: rng.random() < 0.5,
    pa.int8(): lambda rng: rng.randint(-128, 127),
    pa.uint16(): lambda rng: rng.randint(0, 2**16 - 1),
    pa.int32(): lambda rng: rng.choice([7, 7, 7, rng.randint(-(2**31), 2**31 - 1)]),
    pa.uint32(): lambda rng: rng.randint(0, 2**32 - 1),
    pa.int64(): lambda rng: rng.randint(-(2**52), 2**52),
    pa.float32(): lambda rng: rng.randint(-999, 999) / 4,
    pa.float64(): lambda rng: rng.random(),
    pa.string(): lambda rng: rng.choice(["", "é", "abc", "ab" * 40]) * rng.randint(0, 3),
}
# Loading DuckDB then fails, so it cannot take over a file that the addon should have read.
WITHOUT_DUCKDB = "--import=data:text/javascript," + quote(
    "const { dlopen } = process;"
    "process.dlopen = (...all) => (/duckdb/.test(all[1]) ? process.exit(9) : dlopen(...all));"
)


@pytest.fixture
def without_duckdb(monkeypatch):
    monkeypatch.setenv("NODE_OPTIONS", WITHOUT_DUCKDB)


def random_field(rng, name, depth):
    kind = rng.choice(["leaf", "list", "list", "struct"]) if depth else "leaf"
    if kind == "leaf":
        own = rng.choice(list(LEAVES))
    elif kind == "list":
        own = pa.list_(random_field(rng, "element", depth - 1))
    else:
        own = pa.struct([random_field(rng, key, depth - 1) for key in "ab"])
    return pa.field(name, own, nullable=rng.random() < 0.7)


def random_cell(rng, field, nulls):
    own = field.type
    if field.nullable and rng.random() < nulls:
        return None
    if pa.types.is_list(own):
        count = rng.choice([0, 1, 2, 3, 12])
        return [random_cell(rng, own.value_field, nulls) for _ in range(count)]
    if pa.types.is_struct(own):
        return {child.name: random_cell(rng, child, nulls) for child in own}
    return LEAVES[own](rng)


def leaves_of(own, name):
    """Each leaf's name, and a function that takes its part out of a cell."""
    if pa.types.is_list(own):
        for leaf, take in leaves_of(own.value_type, name):
            yield leaf, lambda cell, take=take: cell and [take(item) for item in cell]
    elif pa.types.is_struct(own):
        for child in own:
            for leaf, take in leaves_of(child.type, f"{name}/{child.name}"):
                yield leaf, lambda cell, take=take, key=child.name: take(cell and cell[key])
    else:
        yield name, lambda cell: cell


def expected_rows(table):
    leaves = [
        (field.name, *leaf) for field in table.schema for leaf in leaves_of(field.type, field.name)
    ]
    return [{leaf: take(row[top]) for top, leaf, take in leaves} for row in table.to_pylist()]


@pytest.mark.parametrize("reader", ["addon", "duckdb"])
def test_random_tables_in_every_layout_of_pages(tmp_path, request, reader):
    jobs, expected, codecs = [], [], ["lz4"]
    if reader == "addon":
        request.getfixturevalue("without_duckdb")
        codecs = ["snappy", "snappy", "none", "gzip", "zstd"]
    for seed in range(24 * len(codecs)):
        rng = random.Random(seed)
        schema = pa.schema([random_field(rng, name, 3) for name in "xy"])
        nulls = rng.choice([0, 0.02, 0.4])
        rows = [
            {field.name: random_cell(rng, field, nulls) for field in schema}
            for _ in range(rng.choice([1, 9, 70]))
        ]
        table = pa.Table.from_pylist(rows, schema)
        pq.write_table(
            table,
            tmp_path / f"{seed}.parquet",
            compression=rng.choice(codecs),
            use_dictionary=rng.random() < 0.6,
            dictionary_pagesize_limit=rng.choice([30, 2**20]),
            data_page_version=rng.choice(["1.0", "2.0"]),
            data_page_size=rng.choice([20, 2**20]),
            write_batch_size=rng.choice([3, 1024]),
            row_group_size=rng.choice([20, 1000]),
            write_page_checksum=rng.random() < 0.3,
        )
        jobs.append({"sources": tmp_path / f"{seed}.parquet"})
        expected.append(expected_rows(table))
    for job, found, rows in zip(jobs, heads(jobs), expected, strict=True):
        assert found.get("rows") == rows, (job, found.get("error"))


def test_a_large_row_group_comes_in_parts_whose_columns_agree(tmp_path, without_duckdb):
    rng = np.random.default_rng(0)
    sizes = np.r_[rng.integers(0, 3, 70_000), 400_000, rng.integers(0, 9, 9000)]
    ends = np.r_[0, np.cumsum(sizes)]
    values = pa.array(rng.integers(0, 2**40, ends[-1]))
    lists = pa.ListArray.from_arrays(pa.array(ends, pa.int32()), values, mask=pa.array(sizes == 0))
    names = [None if at % 7 == 0 else f"row {at}" for at in range(len(sizes))]
    table = pa.table({"x": lists, "name": names})
    pq.write_table(table, tmp_path / "a.parquet")
    (found,) = heads([{"sources": tmp_path / "a.parquet"}])
    assert found["rows"] == table.to_pylist()


def test_duckdb_goes_on_from_a_page_that_the_addon_does_not_read(tmp_path, monkeypatch):
    """The second row group's dictionary would give one page of 150 MB."""
    texts = pa.DictionaryArray.from_arrays([0] * 3 + [1] * 1500, ["a", "b" * 100_000])
    table = pa.table({"text": texts, "n": range(1503)})
    with pq.ParquetWriter(tmp_path / "a.parquet", table.schema, store_schema=False) as writer:
        writer.write_table(table[:3])
        writer.write_table(table[3:])
    steps = [{"derive": {"text": "text == 'a'"}}]
    job = {"sources": tmp_path / "a.parquet", "steps": steps}
    assert heads([job])[0]["rows"] == [{"text": n < 3, "n": n} for n in range(1503)]
    monkeypatch.setenv("NODE_OPTIONS", WITHOUT_DUCKDB)
    with pytest.raises(AssertionError):
        heads([job])
