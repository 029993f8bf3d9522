import json
import textwrap
import warnings

import numpy as np
import pytest
import tensorflow as tf

from driver import convert, hemline, rows_of, shard_bytes, unbatched, write, write_jsonl

LENGTHS = [2] * 30 + [4] * 9 + [8] * 2


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rows = ({"id": row, "x": [row] * length} for row, length in enumerate(LENGTHS))
    return write_jsonl(tmp_path_factory.mktemp("loader") / "rows.jsonl", rows)


@pytest.fixture(scope="module")
def folders(source):
    return {
        name: convert(source, "--strategy", name, "--shard-size", 7)
        for name in ("pad", "bucket", "ragged")
    }


def ids(dataset):
    return [row for batch in dataset for row in np.ravel(batch["id"]).tolist()]


def shapes(dataset):
    return {name: spec.shape.as_list() for name, spec in dataset.element_spec.items()}


def test_shapes_are_known(folders):
    single = {"id": [], "x": [8], "x_length": [], "x_mask": [8]}
    assert shapes(folders["pad"].load()) == single
    assert shapes(folders["pad"].load(batch_size=4)) == {k: [None, *v] for k, v in single.items()}
    assert shapes(folders["bucket"].load(batch_size=2, remainder="drop"))["x"] == [2, None]
    assert shapes(folders["bucket"].load(batch_size=2, remainder="fill", bucket=1))["x_mask"] == [
        2,
        4,
    ]
    assert shapes(folders["ragged"].load(batch_size=2, remainder="drop")) == {
        "id": [2],
        "x": [2, None],
    }
    assert shapes(folders["ragged"].load()) == {"id": [], "x": [None]}


@pytest.mark.parametrize("strategy", ["pad", "bucket", "ragged"])
def test_fill_repeats_real_rows_at_weight_zero(folders, strategy):
    dataset = folders[strategy].load(batch_size=8, remainder="fill")
    assert all(shape[0] == 8 for shape in shapes(dataset).values())
    weighted = [
        pair
        for batch in dataset
        for pair in zip(batch["id"].numpy(), batch["sample_weight"].numpy())
    ]
    assert sorted(row for row, weight in weighted if weight == 1) == list(range(len(LENGTHS)))
    assert {weight for _, weight in weighted} == {0, 1}
    assert len(weighted) == 8 * len(dataset)


@pytest.mark.parametrize("strategy", ["pad", "bucket", "ragged"])
@pytest.mark.parametrize("batch_size", [None, 3])
def test_shuffle_follows_the_seed_and_changes_each_epoch(folders, strategy, batch_size):
    def epochs(seed):
        dataset = folders[strategy].load(batch_size=batch_size, shuffle=True, seed=seed)
        return ids(dataset), ids(dataset)

    first, second = epochs(0)
    assert sorted(first) == sorted(second) == list(range(len(LENGTHS)))
    assert first != second
    assert epochs(0) == (first, second)
    assert epochs(1)[0] != first


def test_without_shuffle_the_order_is_the_sources(folders):
    assert ids(folders["pad"].load(batch_size=5)) == list(range(len(LENGTHS)))


def test_drop_warns_of_a_bucket_that_it_drops_whole(folders):
    with pytest.warns(UserWarning, match="all 2 rows of bucket 2"):
        dataset = folders["bucket"].load(batch_size=4, remainder="drop")
    assert len(dataset) == len(list(dataset)) == 7 + 2
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "remainder")
        assert len(folders["bucket"].load(batch_size=2, remainder="drop")) == 15 + 4 + 1


def test_batch_tokens_sizes_each_bucket(folders):
    dataset = folders["bucket"].load(batch_tokens=16, remainder="fill")
    assert {tuple(batch["x"].shape) for batch in dataset} == {(8, 2), (4, 4), (2, 8)}


@pytest.mark.parametrize(
    "arguments",
    [
        {"split": "test"},
        {"remainder": "pad"},
        {"bucket": 3},
        {"batch_tokens": 4},
        {"batch_size": 0},
        {"batch_size": 2, "batch_tokens": 16},
    ],
)
def test_a_wrong_argument_is_named(folders, arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        folders["bucket"].load(**arguments)


def test_an_empty_bucket_keeps_its_number(source):
    folder = convert(source, "--widths", "1,4,6,8")
    assert [len(list(folder.load(bucket=bucket))) for bucket in range(4)] == [0, 39, 0, 2]
    assert len(ids(folder.load(batch_size=4, shuffle=True))) == len(LENGTHS)


def test_a_shard_that_is_cut_short_fails_the_loader(source):
    folder = convert(source, "--compression", "gzip")
    assert len(rows_of(folder)) == len(LENGTHS)
    ((name, content),) = shard_bytes(folder).items()
    (folder.path / name).write_bytes(content[:-8])
    with pytest.raises(OSError, match="Copy it again"):
        folder.load()


def test_padded_columns_read_with_a_plain_fixed_len_feature(tmp_path):
    rows = [{"i": [1], "f": [0.5], "s": ["a"], "b": [True], "d": [1e300], "m": [[1]]}]
    rows.append({name: value * 2 for name, value in rows[0].items()} | {"m": [[1, 2], [3, 4]]})
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", rows))
    kinds = {
        "i": ([2], tf.int64),
        "f": ([2], tf.float32),
        "s": ([2], tf.string),
        "b": ([2], tf.int64),
    }
    kinds |= {"d": ([], tf.string), "m": ([2, 2], tf.int64), "i_length": ([], tf.int64)}
    record = next(
        iter(tf.data.TFRecordDataset([folder.path / name for name in shard_bytes(folder)]))
    )
    got = tf.io.parse_single_example(
        record, {k: tf.io.FixedLenFeature(*v) for k, v in kinds.items()}
    )
    assert {name: np.asarray(value).tolist() for name, value in got.items() if name != "d"} == {
        "i": [1, 0],
        "f": [0.5, 0],
        "s": [b"a", b""],
        "b": [1, 0],
        "m": [[1, 0], [0, 0]],
        "i_length": 1,
    }
    assert np.frombuffer(got["d"].numpy(), "<f8").tolist() == [1e300, 0]


@pytest.mark.parametrize("strategy", ["pad", "bucket", "ragged"])
def test_any_column_name_stays_text(tmp_path, strategy):
    names = [
        '"""); raise SystemExit #',
        "a b\n\\N{x}",
        "😀é",
        "$&",
        "__proto__",
        "_x",
        "0",
        "",
        "x@0",
        "sample_weight",
        "# </spec>",
    ]
    rows = [
        {name: [at] * (1 + (row + at) % 3) for at, name in enumerate(names)} for row in range(3)
    ]
    folder = convert(write_jsonl(tmp_path / "it's.jsonl", rows), "--strategy", strategy)
    got = [
        {name: row[name][: row.get(f"{name}_length")] for name in names} for row in rows_of(folder)
    ]
    assert sorted(got, key=json.dumps) == sorted(rows, key=json.dumps)
    assert "sample_weight_" in folder.load(batch_size=2, remainder="fill").element_spec
    assert shard_bytes(write(tmp_path, "run", folder.path / "pipeline.yaml")) == shard_bytes(folder)
    hemline("verify", folder.path)


def test_the_printed_lines_load_each_folder_in_one_process(tmp_path):
    for number in (1, 2):
        source = write_jsonl(tmp_path / f"{number}.jsonl", [{"x": number}])
        printed = hemline("convert", source, "-o", tmp_path / f"out {number}")
        names = {}
        exec(textwrap.dedent(printed.split("In Python:\n")[1]), names)
        assert unbatched(names["dataset"]) == [{"x": number}]
