"""Workbooks that openpyxl writes give what the same table does as CSV."""

import datetime as dt
import zipfile

import numpy as np
import openpyxl
import pandas as pd

from driver import convert, head, hemline, notices, refusal, repeats


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_sheet_from_pandas_is_read_as_its_csv_is(tmp_path):
    rng = np.random.default_rng(0)
    rows = 500
    table = pd.DataFrame(
        {
            "id": [f"{n:04}" for n in range(rows)],
            "n": rng.integers(-(10**12), 10**12, rows),
            "x": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(size=rows).round(3)),
            "on": rng.random(rows) < 0.5,
            "text": rng.choice([' a, "b" ', "two\nlines", "naïve 😀", "<&>", "NA"], rows),
            "ids": [str(rng.integers(0, 9, size).tolist()) for size in rng.integers(0, 4, rows)],
            "day": pd.date_range("1999-12-01", periods=rows).date,
            "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) * 4999, unit="s"),
        }
    )
    table.to_excel(tmp_path / "table.xlsx")
    table.to_csv(tmp_path / "table.csv", date_format="%Y-%m-%dT%H:%M:%S")
    renamed = (tmp_path / "table.xlsx").rename(tmp_path / "download")
    assert head(renamed) == head(tmp_path / "table.csv")
    assert repeats(convert(renamed, "--nulls", "fill"))


def test_titles_sheets_and_settings_follow_the_rules_for_tables(tmp_path):
    rows = [
        ["Readings"],
        [],
        [None, "at", "v"],
        [None, dt.time(7, 30), "n/a"],
        [None, dt.time(8), 2],
    ]
    source = workbook(tmp_path / "a.xlsx", Empty=[], Data=rows, Notes=[["note"], ["x"], ["y"]])
    assert head(source, "--missing", "n/a") == [
        {"at": "07:30:00", "v": None},
        {"at": "08:00:00", "v": 2},
    ]
    assert 'read the sheet "Data", and left out "Notes"' in notices(convert(source))
    assert head(source, "--sheet", "Notes") == [{"note": "x"}, {"note": "y"}]
    assert 'Name one of "Empty", "Data", "Notes"' in refusal(source, "--sheet", "data")


def test_a_fault_names_the_row_of_the_sheet_and_a_bad_file_its_cause(tmp_path):
    source = workbook(tmp_path / "a.xlsx", Data=[["t", "n"], ["a\nb\nc", 1], [], ["d", "x"]])
    assert "a.xlsx line 4" in refusal(source, "--dtype", "n=int64")
    (tmp_path / "cut.xlsx").write_bytes(source.read_bytes()[:-100])
    assert "is damaged" in refusal(tmp_path / "cut.xlsx")
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "Save it as .xlsx" in refusal(tmp_path / "old.xls")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as big:
        big.writestr("xl/worksheets/sheet1.xml", bytes(2**28 + 1))
    assert "over the limit of 256 MiB" in hemline("head", tmp_path / "big.xlsx", status=1)
