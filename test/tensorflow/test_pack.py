"""Packs, through TensorFlow."""

import os
import runpy
from random import Random

import keras
import numpy as np
import pytest

import reference as ref
from driver import as_bag, convert, hemline, repeats, rows_of, write_jsonl
from random_data import ALL_DTYPES, Column, random_value, write_source
from readers import check_tfds

FIRST = 1000 * int(os.environ.get("HEMLINE_SEED", "1"))
SHAPES = [[None], [None, 2], [3, None], [2, None, 2], [], [2]]


def packable_columns(random, dtypes, with_nulls):
    lengths = [3, 1, *(random.randint(0, 9) for _ in range(random.randint(5, 25)))]

    def value(dtype, shape, length):
        if not shape:
            return None if with_nulls and random.random() < 0.1 else random_value(random, dtype, 0)
        return [value(dtype, shape[1:], length) for _ in range(shape[0] or length)]

    shapes = [random.choice(SHAPES[:4]), *(random.choice(SHAPES) for _ in dtypes[1:])]
    columns = [
        Column(f"c{at}", dtype, len(shape), [value(dtype, shape, n) for n in lengths])
        for at, (dtype, shape) in enumerate(zip(dtypes, shapes))
    ]
    return [Column("id", "int64", 0, list(range(len(lengths)))), *columns], [[], *shapes]


def unpack(pack, columns, shapes, fills):
    """The sequences of a pack, told apart as a model would: by the segment ids."""
    count = sum(pack["id_mask"])
    rows = [{} for _ in range(count)]
    for column, shape in zip(columns, shapes):
        name = column.name
        cells = np.array(pack[name], object)
        axis = shape.index(None) if None in shape else 0
        real = np.array(pack[f"{name}_mask"])
        assert as_bag(set(np.compress(~real, cells, axis).flat) | {fills[name]}) == as_bag(
            [fills[name]]
        )
        if f"{name}_valid" in pack:
            cells = np.where(pack[f"{name}_valid"], cells, None)
        for segment, row in enumerate(rows):
            if None not in shape:
                row[name] = cells[segment : segment + 1].tolist()[0]
                continue
            ids, positions = (
                np.array(pack[f"{name}_{key}"]) for key in ("segment_ids", "positions")
            )
            own = ids == segment + 1
            assert positions[own].tolist() == list(range(own.sum()))
            assert (ids > 0).tolist() == real.tolist() and not positions[~real].any()
            assert ids[real].tolist() == sorted(ids[real])
            row[name] = np.compress(own, cells, axis).tolist()
    return rows


def with_null_lists(random, columns, shapes):
    """Makes some lists null. In a pack, each is as many nulls as the rest of its group is long."""
    lists = [(c, shape) for c, shape in zip(columns, shapes) if None in shape]
    packed = {c.name: list(c.values) for c in columns}
    for row in range(2, len(columns[0].values)):
        nulled = [(c, shape) for c, shape in lists if random.random() < 0.3]
        for column, shape in nulled:
            axis, value = shape.index(None), column.values[row]
            column.values[row] = ref.mapped(value, axis, lambda _: None)
            packed[column.name][row] = (
                ref.mapped(value, axis, lambda _: [])
                if len(nulled) == len(lists)
                else ref.mapped(value, len(shape), lambda _: None)
            )
    return packed


@pytest.mark.parametrize("seed", range(FIRST, FIRST + int(os.environ.get("HEMLINE_CASES", "20"))))
def test_every_sequence_comes_back_exactly_once(seed, tmp_path):
    random = Random(seed)
    dtypes = [ALL_DTYPES[seed % len(ALL_DTYPES)], *random.sample(ALL_DTYPES, 2)]
    columns, shapes = packable_columns(random, dtypes, seed % 3 == 0)
    values = {c.name: c.values for c in columns}
    if seed % 4 > 1:
        values = with_null_lists(random, columns, shapes)
    fills = {
        c.name: b"p" if c.dtype in ("string", "bytes") else np.dtype(c.dtype).type(1).item()
        for c in columns
    }
    width, cap = random.randint(4, 14), random.choice([None, 1, 2, 3])
    folder = convert(
        write_source(tmp_path, "parquet", columns),
        *("--strategy", "pack", "--length", width, "--overflow", "keep-end", "--nulls", "fill"),
        *(
            flag
            for c in columns
            for flag in ("--pad-value", f"{c.name}={'p' if fills[c.name] == b'p' else 1}")
        ),
        *(
            "--store",
            ["padded", "compact"][seed % 2],
            "--pad-side",
            random.choice(["left", "right"]),
        ),
        *("--engine", random.choice(["native", "tensorflow"]), "--shard-size", 4),
        *(("--max-segments", cap) if cap else ()),
    )
    packs = rows_of(folder)
    expected = [
        {
            c.name: ref.cut(
                values[c.name][row],
                {shape.index(None): slice(-width, None)} if None in shape else {},
            )
            for c, shape in zip(columns, shapes)
        }
        for row in columns[0].values
    ]
    assert as_bag(row for pack in packs for row in unpack(pack, columns, shapes, fills)) == as_bag(
        expected
    )
    assert len(packs) == folder.manifest["plan"]["records"]
    assert max(sum(pack["id_mask"]) for pack in packs) <= (cap or len(expected))
    specs = folder.load(batch_size=2, remainder="drop").element_spec
    assert all(spec.shape.is_fully_defined() for spec in specs.values())
    assert specs["c0_segment_ids"].dtype == specs["c0_positions"].dtype == "int32"
    hemline("verify", folder.path, "--against-source")
    check_tfds(folder)
    assert repeats(folder)


def test_a_null_list_takes_no_values_from_its_neighbours(tmp_path):
    lists = [([1, 2], None), (None, [5, 6]), ([7], [8]), ([9, 9, 9], [4, 4, 4])]
    source = write_jsonl(tmp_path / "rows.jsonl", [{"w": w, "t": t} for w, t in lists])
    folder = convert(source, "--strategy", "pack", "--length", 8, "--nulls", "fill")
    (pack,) = rows_of(folder)
    cells = zip(pack["w"], pack["w_valid"], pack["t"], pack["t_valid"])
    filled = [(1, True, 0, False), (2, True, 0, False), (0, False, 5, True), (0, False, 6, True)]
    assert sorted(cells) == sorted([*filled, (7, True, 8, True), *[(9, True, 4, True)] * 3])
    assert [(own["read"], own["filled"]) for own in folder.manifest["ledger"]["columns"]] == [
        (6, 2)
    ] * 2


@pytest.mark.parametrize("causal", [False, True])
def test_attention_gives_the_same_outputs_packed_and_unpacked(tmp_path, causal):
    random = Random(0)
    rows = [
        {"id": n, "ids": [random.randrange(50) for _ in range(random.randint(1, 20))]}
        for n in range(40)
    ]
    source = write_jsonl(tmp_path / "rows.jsonl", rows)
    padded, packed = (
        convert(source, "--strategy", name, "--length", 24) for name in ("pad", "pack")
    )
    attention_mask = runpy.run_path(str(packed.path / "loader.py"))["attention_mask"]

    keras.utils.set_random_seed(0)
    ids, positions = keras.Input([24], dtype="int64"), keras.Input([24], dtype="int32")
    mask = keras.Input([24, 24], dtype="bool")
    x = sum(keras.layers.Embedding(50, 16, "he_normal")(own) for own in (ids, positions))
    for _ in range(2):
        x = keras.layers.LayerNormalization()(
            x + keras.layers.MultiHeadAttention(2, 8)(x, x, attention_mask=mask)
        )
    model = keras.Model([ids, positions, mask], x)

    (plain,) = padded.load(batch_size=40)
    keys = np.repeat(plain["ids_mask"].numpy()[:, None], 24, 1)
    ranges = np.tile(np.arange(24), (40, 1))
    expected = model([plain["ids"].numpy(), ranges, np.tril(keys) if causal else keys]).numpy()
    (batch,) = packed.load(batch_size=40)
    segments = batch["ids_segment_ids"].numpy()
    assert segments.max() > 2

    def worst_error(own_positions, own_mask):
        out = model([batch["ids"].numpy(), np.asarray(own_positions), np.asarray(own_mask)]).numpy()
        errors = [
            np.abs(
                out[pack][segments[pack] == slot + 1] - expected[row][: len(rows[row]["ids"])]
            ).max()
            for pack, slot in np.argwhere(batch["id_mask"])
            for row in [int(batch["id"][pack, slot])]
        ]
        assert len(errors) == 40
        return max(errors)

    same_segment = attention_mask(batch["ids_segment_ids"], causal)
    assert worst_error(batch["ids_positions"], same_segment) < 1e-4
    assert worst_error(ranges[: len(segments)], same_segment) > 0.1
    assert worst_error(batch["ids_positions"], np.ones(same_segment.shape, bool)) > 0.1
