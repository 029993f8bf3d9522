"""The steps that make sequences of tables, against pandas, on seeded random tables."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from driver import RAGGED, canonical, head, repeats, rows_of, write

SEEDS = range(3)
FORMATS = ["csv", "parquet", "jsonl"]


def random_events(seed, rows=600):
    """Keys of very unequal frequency, tied times, and gaps. The seed picks the type of `time`."""
    rng = np.random.default_rng(seed)
    ticks = rng.integers(-200, 200, rows)
    instants = pd.Timestamp("2024-03-01", tz="UTC") + pd.to_timedelta(ticks * 17, unit="min")
    times = [instants, instants, 1e6 + ticks / 128][seed % 3]
    if seed % 3 == 0:
        times = [own.tz_convert(f"Etc/GMT{rng.integers(-9, 9):+}").isoformat() for own in times]
    values = np.where(rng.random((rows, 2)) < 0.3, np.nan, rng.integers(-99, 99, (rows, 2)) / 4)
    return pd.DataFrame(
        {
            "user": rng.geometric(0.08, rows) + 2**53,
            "site": rng.choice(["a", "é", "a b"], rows),
            "time": times,
            "row": np.arange(rows),
            "a": values[:, 0],
            "b": values[:, 1],
        }
    ), ticks


def saved(table, path, seed):
    path = path.with_suffix(f".{FORMATS[seed % 3]}")
    if path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        getattr(table, f"to_{FORMATS[seed % 3]}")(path, index=False)
    return path


def histories(table, ticks):
    """Each key's rows in time order, in the order in which the keys first appear."""
    groups = table.assign(tick=ticks).groupby(["user", "site"], sort=False)
    return [rows.sort_values("tick", kind="stable") for _, rows in groups]


def flags(*steps):
    first = {"sequence": {"by": ["user", "site"], "order": "time"}}
    return [part for step in (first, *steps) for part in ("--step", as_text(step))]


def as_text(step):
    ((kind, settings),) = step.items()
    return f"{kind}: {json.dumps(settings)}"


@pytest.mark.parametrize("seed", SEEDS)
def test_sequence_groups_and_sorts_as_pandas_does(tmp_path, seed):
    table, ticks = random_events(seed, rows=150_000 if seed == 2 else 600)
    found = head(saved(table, tmp_path / "log", seed), *flags({"select": ["user", "site", "row"]}))
    assert found == [
        {"user": rows.user.iloc[0], "site": rows.site.iloc[0], "row": rows.row.tolist()}
        for rows in histories(table, ticks)
    ]


@pytest.mark.parametrize("seed", range(6))
def test_window_gives_the_rolling_windows_of_pandas(tmp_path, seed):
    table, ticks = random_events(seed)
    size, stride = np.random.default_rng(seed).integers(1, 6, 2).tolist()
    horizon = seed // 2
    window = {"size": size, "stride": stride, "horizon": horizon, "target": "y", "short": "drop"}
    steps = flags({"derive": {"y": "-row"}}, {"select": ["row", "y"]}, {"window": window})
    expected = []
    for rows in histories(table, ticks):
        spans = [span for span in rows.row.rolling(size + horizon) if len(span) == size + horizon]
        for start in range(0, len(spans), stride):
            inputs, later = spans[start].iloc[:size], spans[start].iloc[size:]
            own = {"y": (-inputs).tolist(), "target": (-later).tolist()}
            own = own if horizon else {"target": -inputs.iloc[-1]}
            expected.append({"row": inputs.tolist(), "window_start": start, **own})
    assert head(saved(table, tmp_path / "log", seed), *steps) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_fill_gives_what_pandas_does_with_the_means_of_train(tmp_path, seed):
    table, ticks = random_events(seed)
    filler = ["forward", "mean", -0.5][seed]
    steps = flags(
        {"stack": {"into": "x", "columns": ["a", "b"]}},
        {"select": ["row", "x"]},
        {"fill": {"column": "x", "with": filler}},
    )
    source = saved(table, tmp_path / "log", seed)
    folder = write(tmp_path, "convert", source, *steps, *RAGGED, "--split", "train=0.5,test=0.5")
    train, test = rows_of(folder), rows_of(folder, "test")
    assert len(train + test) == len(histories(table, ticks))
    means = table.loc[[row for own in train for row in own["row"]], ["a", "b"]].mean()
    for own in train + test:
        given = table.loc[own["row"], ["a", "b"]]
        filled = given.ffill() if filler == "forward" else given
        assert_allclose(own["x"], filled.fillna(filler if seed == 2 else means), rtol=1e-6)
        assert own["x_valid"] == given.notna().to_numpy().tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_join_gives_the_inner_merge_of_pandas(tmp_path, seed):
    table, _ = random_events(seed)
    ours = table[["user", "site", "row"]]
    theirs = ours.drop_duplicates(["user", "site"]).sample(frac=0.8, random_state=seed)
    theirs = theirs.rename(columns={"user": "id", "row": "first"}).assign(note=lambda t: t.site * 2)
    source = str(saved(theirs, tmp_path / "users", seed + 1))
    step = as_text({"join": {"source": source, "by": {"user": "id", "site": "site"}}})
    found = head(saved(ours, tmp_path / "log", seed), "--step", step, "--bad-rows", "skip")
    merged = ours.merge(theirs, left_on=["user", "site"], right_on=["id", "site"])
    assert 0 < len(merged) < len(ours)
    assert found == merged.drop(columns="id").to_dict("records")


@pytest.mark.parametrize(("seed", "by_time"), [(0, True), (1, True), (2, True), (3, False)])
def test_holdout_divides_as_masks_in_pandas_do(tmp_path, seed, by_time):
    table, ticks = random_events(seed)
    starts = [int(tick) for tick in np.sort(ticks)[[350, 500]]]
    cuts = [table.time[list(ticks).index(tick)] for tick in starts]
    cuts = [cut.isoformat() if isinstance(cut, pd.Timestamp) else cut for cut in cuts]
    held = {"by": "time", "validation": cuts[0], "test": cuts[1]}
    held = held if by_time else {"validation": "25%", "test": 2}
    steps = flags({"holdout": held}, {"select": ["row", "scored"]})
    folder = write(tmp_path, "convert", saved(table, tmp_path / "log", seed), *steps, *RAGGED)

    expected = {"train": [], "validation": [], "test": []}
    for rows in histories(table, ticks):
        if by_time:
            periods = pd.cut(rows.tick, [-np.inf, *starts, np.inf], right=False, labels=False)
        else:
            sizes = [len(rows) - len(rows) // 4 - 2, len(rows) // 4, 2]
            periods = pd.Series(np.repeat(range(3), sizes) if sizes[0] > 0 else 0, rows.index)
        for period, own in enumerate(expected.values()):
            if (periods == period).any():
                scored = periods[periods <= period] == period
                own.append({"row": rows.row[scored.index].tolist(), "scored": scored.tolist()})
    assert canonical({split: rows_of(folder, split) for split in expected}) == canonical(expected)
    assert repeats(folder)
