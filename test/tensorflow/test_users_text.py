"""Names, cells and paths that look like code come out of every door as they went in."""

import html
import json
import runpy

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tensorflow as tf
import yaml

from driver import as_bag, head, hemline, open_folder, repeats, rows_of, unbatched
from readers import check_tfds, check_torch

TEXTS = [
    "a \"b\" 'c' \\n \\",
    "two\nlines\r\n",
    "<script>alert(1)</script>&amp;",
    "x'); DROP TABLE t; --",
    '"""); import os; os._exit(3) #',
    "$(false) `false` ${x} %s {0} $&",
    "- yes: [no] # é😀\u2028\x1b[2J",
    "no",
]


@pytest.mark.parametrize("strategy", ["bucket", "pack"])
def test_text_stays_text(tmp_path, strategy):
    home = tmp_path / 'it\'s "é" $HOME; [a]*\\\n<b>'
    home.mkdir()
    source = home / "'); SELECT 1; --.parquet"
    table = {name: [TEXTS[:count] for count in (8, 2, 3)] for name in TEXTS}
    pq.write_table(pa.table(table), source)
    flags = [
        "--strategy",
        strategy,
        "--store",
        "compact",
        "--pad-value",
        TEXTS[4],
        "--length",
        f"{TEXTS[0]}=8",
    ]
    printed = hemline("convert", source, "-o", home / "out", *flags)
    assert "\x1b" not in printed and "\r" not in printed
    folder = open_folder(home / "out")

    scope = {}
    exec("\n".join(line.strip() for line in printed.split("In Python:\n")[1].split("\n")), scope)
    assert scope["load"].__globals__["__file__"] == str(folder.path / "loader.py")
    assert as_bag(head(folder.path)) == as_bag(pa.table(table).to_pylist())
    loaded = rows_of(folder)
    assert {cell.decode() for row in loaded for name in TEXTS for cell in row[name]} == set(TEXTS)
    pipeline = yaml.safe_load((folder.path / "pipeline.yaml").read_text("utf-8"))
    assert pipeline["columns"] == TEXTS and set(pipeline["pad-value"].values()) == {TEXTS[4]}
    assert repeats(folder)
    hemline("verify", folder.path, "--against-source")

    hemline("export", "torch", folder.path)
    check_torch([folder])
    (home / "apply.py").write_text(hemline("export", "tf-data", folder.path), "utf-8")
    dataset = tf.data.Dataset.from_tensor_slices(
        {name: tf.ragged.constant(own) for name, own in table.items()}
    )
    applied = runpy.run_path(str(home / "apply.py"))["apply_plan"](dataset, 2)
    assert as_bag(unbatched(applied)) == as_bag(loaded)
    report = json.loads(hemline("export", "report", folder.path, "--json"))["text"]
    assert "<script" not in report and all(name in html.unescape(report) for name in TEXTS)
    hemline("convert", source, "-o", tmp_path / "plain", *flags)
    check_tfds(open_folder(tmp_path / "plain"))
