"""The steps that change rows, from the command line to TensorFlow, against pandas."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from driver import REAL, canonical, convert, hemline, needs_shared, repeats, rows_of, write


def step_flags(*steps):
    return [part for step in steps for part in ("--step", step)]


def assert_same(folder, expected):
    found = [{name: row[name] for name in expected} for row in rows_of(folder)]
    records = json.loads(expected.to_json(orient="records"))
    assert canonical(found) == canonical(records)


@pytest.mark.parametrize("kind", ["parquet", "csv", "jsonl"])
def test_a_chain_of_steps_gives_the_rows_of_pandas(tmp_path, kind):
    rng = np.random.default_rng(len(kind))
    rows = 5000
    table = pd.DataFrame(
        {
            "user": rng.integers(0, 400, rows),
            "tag": rng.choice(["red", "Red", "naïve", "😀"], rows),
            "score": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(0, 9, rows) / 2),
            "items": [rng.integers(0, 50, size).tolist() for size in rng.integers(0, 5, rows)],
        }
    )
    source = tmp_path / f"events.{kind}"
    if kind == "jsonl":
        table.to_json(source, orient="records", lines=True)
    else:
        getattr(table, f"to_{kind}")(source, index=False)

    flags = step_flags(
        "origin: {row: row}",
        'filter: (score * 2 >= 3 or user % 7 == 0) and lower(tag) != "naïve"',
        "dedupe: [user, tag, score]",
        "explode: items",
        "rename: {items: item}",
        "select: [row, user..tag, item]",
    )
    folder = convert(source, *flags, "--strategy", "ragged")

    table["row"] = range(rows)
    passed = table.query("(score * 2 >= 3 or user % 7 == 0) and tag.str.lower() != 'naïve'")
    distinct = passed.drop_duplicates(["user", "tag", "score"])
    items = distinct.explode("items").dropna(subset="items").rename(columns={"items": "item"})
    assert_same(folder, items[["row", "user", "tag", "item"]])
    counts = [step["rowsOut"] for step in folder.manifest["ledger"]["steps"]]
    assert counts == [rows, len(passed), len(distinct), *[len(items)] * 3]
    assert repeats(folder)


def test_a_repeated_count_gives_the_k_core_of_pandas(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"user": rng.integers(0, 900, 5000), "item": rng.integers(0, 900, 5000)})
    table.to_csv(tmp_path / "clicks.csv", index=False)
    where = "count(user) >= 4 and count(item) >= 4"
    folder = convert(tmp_path / "clicks.csv", "--step", f"filter: {{where: {where}, repeat: true}}")

    sizes = []
    while len(table) not in sizes:
        sizes.append(len(table))
        counts = [table.groupby(name)[name].transform("size") for name in table]
        table = table[(counts[0] >= 4) & (counts[1] >= 4)]
    assert len(sizes) > 3
    assert_same(folder, table)


@needs_shared
def test_a_public_corpus_is_cleaned_as_pandas_cleans_it(tmp_path):
    source = REAL / "skillspan_dev.json"
    flags = step_flags(
        'filter: source == "tech" and len(tokens) >= 2',
        "dedupe: [tokens]",
        "select: [idx, tokens, tags_skill]",
    )
    folder = write(tmp_path, "convert", source, *flags, "--strategy", "ragged")
    table = pd.read_json(io.StringIO(source.read_text("utf-8")), lines=True)
    table = table[(table.source == "tech") & (table.tokens.map(len) >= 2)]
    table = table[~table.tokens.map(tuple).duplicated()]
    assert_same(folder, table[["idx", "tokens", "tags_skill"]])
    hemline("verify", folder.path, "--against-source")
