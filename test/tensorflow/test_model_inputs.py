"""load(x=, y=): what model.fit gets, and what weighs nothing in it."""

import textwrap

import keras
import numpy as np
import pytest
import tensorflow as tf

from driver import hemline, run, write_jsonl

RANDOM = np.random.default_rng(0)
LISTS = [RANDOM.integers(1, 20, RANDOM.integers(1, 14)).tolist() for _ in range(41)]
ROWS = [
    {
        "ids": ids,
        "tags": [-100 if id % 4 == 0 else id % 3 for id in ids],
        "label": n % 3,
        "note": "a",
    }
    for n, ids in enumerate(LISTS)
]
LAYOUTS = {
    "pad": {"strategy": "pad"},
    "left": {"strategy": "pad", "pad_side": "left", "pad_value": {"ids": -1}},
    "bucket": {"buckets": 3},
    "ragged": {"strategy": "ragged"},
    "pack": {"strategy": "pack", "length": 16},
    "compact pack": {"strategy": "pack", "length": 16, "store": "compact", "pad_side": "left"},
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("inputs")
    return {name: run(scratch, ROWS, **settings) for name, settings in LAYOUTS.items()}


def counted(dataset):
    """The pairs of an input and its target that have the weight 1."""
    pairs = []
    for x, y, weights in dataset.as_numpy_iterator():
        assert x.shape == y.shape == weights.shape and weights.dtype == np.float32
        assert set(weights.flat) <= {0, 1} and y.min() >= 0
        pairs += zip(x[weights == 1].tolist(), y[weights == 1].tolist())
    return sorted(pairs)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_real_targets_count_and_none_crosses_into_another_sequence(folders, layout):
    def pairs(y, shift):
        both = (zip(row["ids"], row[y][shift:]) for row in ROWS)
        return sorted(pair for own in both for pair in own if pair[1] != -100)

    load = folders[layout].load
    assert counted(load(batch_size=4, x="ids", y="tags")) == pairs("tags", 0)
    assert counted(load(x="ids", y="ids", shift=True)) == pairs("ids", 1)
    filled = load(batch_size=7, remainder="fill", shuffle=True, x="ids", y="tags", shift=True)
    assert counted(filled) == pairs("tags", 1)


def test_a_single_value_is_weighed_only_in_packs_and_filled_batches(folders):
    assert len(folders["bucket"].load(batch_size=4, x="ids", y="label").element_spec) == 2
    for layout, how in [("pack", {}), ("bucket", {"remainder": "fill"})]:
        batches = folders[layout].load(batch_size=4, x="ids", y="label", **how)
        labels = [own for _, y, w in batches.as_numpy_iterator() for own in y[w == 1].tolist()]
        assert sorted(labels) == sorted(row["label"] for row in ROWS)


def test_mappings_and_lists_name_a_models_inputs_and_outputs(folders):
    load = folders["pad"].load
    x, y, weights = next(
        load(
            batch_size=2,
            x={"words": "ids", "real": "ids_mask"},
            y={"next": "ids", "kind": "label"},
            shift=True,
        ).as_numpy_iterator()
    )
    assert x["real"].sum(1).tolist() == [len(ids) for ids in LISTS[:2]]
    assert y["next"][0][weights["next"][0] == 1].tolist() == LISTS[0][1:]
    assert (y["kind"].tolist(), weights["kind"].tolist()) == ([0, 1], [1, 1])
    assert load(batch_size=2, x="ids").element_spec.shape.as_list() == [None, 13]
    ((ids, lengths),) = folders["ragged"].load(x=["ids", "ids_length"]).element_spec
    assert (ids.shape.as_list(), lengths.shape.as_list()) == ([None], [])


def test_without_weights_the_labels_keep_their_minus_100(folders):
    x, y = next(
        iter(folders["pack"].load(batch_size=99, x="ids", y="tags", shift=True, weights=False))
    )
    pairs = zip(x[y != -100].numpy().tolist(), y[y != -100].numpy().tolist())
    assert sorted(pairs) == counted(folders["pad"].load(x="ids", y="tags", shift=True))


def test_a_series_may_hold_minus_100_and_a_filled_null_weighs_nothing(tmp_path):
    rows = [{"x": [1, 2], "y": [-100, -3], "z": 2.5}, {"x": [3], "y": [None], "z": None}]
    load = run(tmp_path, rows, nulls="fill").load
    _, y, weights = next(load(batch_size=2, x="x", y={"y": "y", "z": "z"}).as_numpy_iterator())
    assert y["y"].tolist() == [[-100, -3], [0, 0]]
    assert (weights["y"].tolist(), weights["z"].tolist()) == ([[1, 1], [0, 0]], [1, 0])


def test_weights_have_the_shape_of_the_loss(tmp_path):
    rows = [
        {"frames": [[0.5, 1]] * n, "wide": [[0.5] * n] * 3, "fixed": [[1.5] * 2] * 4}
        for n in (1, 5)
    ]
    load = run(tmp_path, rows, pad_value="nan").load
    keys = {name: name for name in rows[0]}
    _, y, weights = next(
        load(batch_size=3, remainder="fill", x="fixed", y=keys).as_numpy_iterator()
    )
    assert {name: (own.shape, own.sum()) for name, own in weights.items()} == {
        "frames": ((3, 5), 6),
        "wide": ((3, 3, 5), 18),
        "fixed": ((3, 4), 8),
    }
    assert np.isfinite(y["frames"]).all()


@pytest.mark.parametrize("strategy", ["pad", "pack", "ragged"])
def test_after_holdout_each_split_scores_only_its_own_items(tmp_path, strategy):
    events = [{"user": user, "item": 10 * user + at} for user in (1, 2) for at in range(3 + user)]
    steps = [
        {"sequence": {"by": "user"}},
        {"holdout": {"validation": 1, "test": 1}},
        {"rename": {"scored": "own"}},
    ]
    load = run(tmp_path, events, *steps, strategy=strategy, length=10).load
    assert {
        split: counted(load(split, 2, x="item", y="item", shift=True))
        for split in ("train", "validation", "test")
    } == {
        "train": [(10, 11), (20, 21), (21, 22)],
        "validation": [(11, 12), (22, 23)],
        "test": [(12, 13), (23, 24)],
    }


def test_no_target_crosses_from_one_document_into_the_next(tmp_path):
    rows = [{"text": [1, 2, 3]}, {"text": [4, 5, 6, 7]}, {"text": [8]}]
    load = run(tmp_path, rows, {"concat": {"column": "text", "length": 5}}).load
    assert counted(load(batch_size=2, x="text", y="text", shift=True)) == [
        (1, 2),
        (2, 3),
        (4, 5),
        (6, 7),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "id"}, r"no key 'id'. Choose from \['ids', 'ids_mask', 'ids_length', 'tags'"),
        ({"x": "ids", "y": {"a": "tag"}}, "no key 'tag'"),
        ({"y": "ids"}, "y needs x"),
        ({"x": "ids", "y": "label", "shift": True}, "one value of 'label'"),
    ],
)
def test_a_wrong_key_is_named(folders, arguments, message):
    with pytest.raises(ValueError, match=message):
        folders["pad"].load(**arguments)


@pytest.mark.parametrize("layout", ["bucket", "ragged", "compact pack"])
def test_only_the_columns_that_are_asked_for_are_parsed(folders, layout, monkeypatch):
    keys, parse = set(), tf.io.parse_example
    monkeypatch.setattr(tf.io, "parse_example", lambda a, spec: keys.update(spec) or parse(a, spec))
    folders[layout].load(batch_size=2, x="tags", y="label")
    assert {key.split("_")[0] for key in keys} - {"segment"} == {"tags", "label"}


def test_every_layout_gives_one_model_the_same_loss_under_xla(folders):
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.layers.Embedding(20, 8), keras.layers.Dense(20)])
    loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="sum")
    model.compile("adam", loss, jit_compile=True)
    wanted = sum(
        float(loss(np.array(ids[1:]), model(np.array([ids]))[0, :-1])) for ids in LISTS if ids[1:]
    )
    for layout in ("pad", "bucket", "pack", "ragged"):
        dataset = folders[layout].load(
            batch_size=32, remainder="fill", x="ids", y="ids", shift=True
        )
        total = model.evaluate(dataset, verbose=0) * len(dataset)
        assert total == pytest.approx(wanted, rel=1e-4), layout


def test_a_ctc_model_trains_with_true_lengths(tmp_path):
    """Each letter sounds for three frames. Padded frames are made blanks, which cost nothing."""
    texts = [np.random.default_rng(n).permutation(4)[: 1 + n % 4] + 1 for n in range(24)]
    rows = [{"frames": np.eye(5)[text.repeat(3)].tolist(), "text": text.tolist()} for text in texts]
    keras.utils.set_random_seed(0)
    frames, real = keras.Input((None, 5)), keras.Input((None,), dtype="bool")
    blank = np.array([0, -1e4, -1e4, -1e4, -1e4], "float32")
    logits = keras.ops.where(real[..., None], keras.layers.Dense(5)(frames), blank)
    model = keras.Model({"frames": frames, "real": real}, logits)
    model.compile(keras.optimizers.Adam(0.3), keras.losses.CTC())
    keys = {"x": {"frames": "frames", "real": "frames_mask"}, "y": "text", "weights": False}
    padded = run(tmp_path, rows, length={"frames": 30}).load(batch_size=8, **keys)
    unpadded = run(tmp_path, rows, strategy="ragged").load(batch_size=1, **keys)
    before = model.evaluate(padded, verbose=0)
    assert before == pytest.approx(model.evaluate(unpadded, verbose=0), rel=1e-4)
    assert model.fit(padded, epochs=8, shuffle=False, verbose=0).history["loss"][-1] < before / 10


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        (["--columns", "ids,label,note"], 'x="ids", y="label")'),
        (
            ["--columns", "ids", "--step", "concat: {column: ids, length: 9}"],
            'y="ids", shift=True)',
        ),
        (
            ["--columns", "ids,tags", "--strategy", "pack", "--length", 16],
            '"ids_positions"}, y="tags")',
        ),
    ],
)
def test_the_printed_lines_give_what_fit_takes(tmp_path, flags, arguments):
    source = write_jsonl(tmp_path / "rows.jsonl", ROWS)
    printed = hemline("convert", source, "-o", tmp_path / "out", *flags).split("In Python:\n")[1]
    assert printed.strip().endswith(arguments)
    names = {}
    exec(textwrap.dedent(printed), names)
    assert isinstance(next(iter(names["for_fit"])), tuple)
