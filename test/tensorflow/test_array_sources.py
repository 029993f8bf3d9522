"""NumPy, Arrow, Hugging Face and TFDS files, as their own libraries write them."""

import datetime
import decimal
import json
import os
import pickle
import re

import numpy as np
import pyarrow as pa
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
from numpy.testing import assert_array_equal
from pyarrow import feather

from driver import (
    RAGGED,
    REAL,
    ROOT,
    convert,
    head,
    needs_shared,
    refusal,
    repeats,
    rows_of,
    schema_of,
    write,
)


def objects(items):
    return np.fromiter(items, object)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_columns_keep_their_dtypes(tmp_path, save):
    grid = np.arange(24).reshape(2, 3, 4)
    arrays = {
        dtype: grid.astype(dtype)
        for dtype in ["bool", "int8", "uint16", "uint64", "float16", "float64"]
    }
    arrays |= {
        "big": grid.astype(">i4"),
        "fortran": np.asfortranarray(grid, "float32"),
        "text": np.array(["é🙂", ""]),
    }
    arrays["uint64"] += 2**63
    save(tmp_path / "a.npz", **arrays)
    folder = convert(tmp_path / "a.npz")
    (batch,) = folder.load(batch_size=2)
    assert [text.decode() for text in batch.pop("text").numpy()] == ["é🙂", ""]
    for name, tensor in batch.items():
        assert tensor.dtype.name == arrays[name].dtype.name
        assert_array_equal(tensor, arrays[name])
    assert repeats(folder)


def test_a_long_npy_is_rows_and_a_folder_is_one_array_a_file(tmp_path):
    rows = np.random.default_rng(0).standard_normal((3000, 500)).astype(np.float32)
    np.save(tmp_path / "a.npy", rows)
    assert_array_equal(
        next(iter(convert(tmp_path / "a.npy").load(batch_size=3000)))["column0"], rows
    )
    (tmp_path / "in").mkdir()
    for n in (0, 2, 10):
        np.save(tmp_path / f"in/{n}.npy", rows[:n, :3])
    folder = convert(tmp_path / "in", *RAGGED)
    assert schema_of(folder) == {"column0": ("float32", [None, 3])}
    assert [row["column0"] for row in rows_of(folder)] == [
        rows[:n, :3].tolist() for n in (0, 2, 10)
    ]
    assert (
        len(rows_of(write(tmp_path, "run", folder.path / "pipeline.yaml", tmp_path / "in/10.npy")))
        == 1
    )


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_object_arrays_are_read_as_data(tmp_path, protocol):
    columns = {
        "lists": objects([[5], [6, 2**40, -(2**63)]]),
        "floats": objects([[1.0], [np.float32(0.5), float("inf")]]),
        "words": objects([("é", "b"), []]),
        "arrays": objects(
            [np.ones((1, 2), "float16"), np.asfortranarray(np.arange(6).reshape(3, 2), "float16")]
        ),
    }
    file = tmp_path / "a.npy"
    with open(file, "wb") as stream:
        np.lib.format.write_array_header_1_0(
            stream, {"descr": "|O", "fortran_order": False, "shape": ()}
        )
        pickle.dump(np.array(columns, object), stream, protocol)
    folder = convert(file, *RAGGED)
    assert [dtype for dtype, _ in schema_of(folder).values()] == [
        "int64",
        "float32",
        "string",
        "float16",
    ]
    assert rows_of(folder) == [
        {"lists": [5], "floats": [1.0], "words": ["é".encode(), b"b"], "arrays": [[1, 1]]},
        {
            "lists": [6, 2**40, -(2**63)],
            "floats": [0.5, np.inf],
            "words": [],
            "arrays": [[0, 1], [2, 3], [4, 5]],
        },
    ]


def test_object_arrays_as_users_save_them(tmp_path):
    np.savez(tmp_path / "a.npz", x=np.array([[5], [6, 7, 8]], dtype=object), y=[0, 1])
    assert head(tmp_path / "a.npz") == [{"x": [5], "y": 0}, {"x": [6, 7, 8], "y": 1}]
    np.save(tmp_path / "b.npy", np.array([([1, 2], 0), ([3], 1)], dtype=object))
    assert head(tmp_path / "b.npy") == [
        {"column0": [1, 2], "column1": 0},
        {"column0": [3], "column1": 1},
    ]


def test_nothing_in_a_pickle_is_called(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "called"),)

    np.savez(tmp_path / "a.npz", x=objects([[1], Trap()]))
    assert re.search(r'array "x": it holds a pickled \w+\.mkdir', refusal(tmp_path / "a.npz"))
    assert not (tmp_path / "called").exists()


def test_arrays_that_cannot_be_read_say_why(tmp_path):
    np.savez(
        tmp_path / "a.npz", x_train=np.ones((5, 2)), y_train=np.ones(5), x_test=np.ones((2, 2))
    )
    assert '"x_test" has 2' in refusal(tmp_path / "a.npz")
    assert len(head(tmp_path / "a.npz", "--columns", "x_train,y_train")) == 5
    whole = bytearray((tmp_path / "a.npz").read_bytes())
    whole[200] ^= 1
    (tmp_path / "a.npz").write_bytes(whole)
    assert "checksum of x_train.npy is wrong" in refusal(tmp_path / "a.npz", "--columns", "x_train")
    file = tmp_path / "a.npy"
    for array, cause in [
        (np.ones(2, complex), "dtype is <c16"),
        (np.ones(2, "i4,f4"), "structured array"),
    ]:
        np.save(file, array)
        assert cause in refusal(file)
    np.save(file, np.ones(9))
    sound = file.read_bytes()
    for damaged, cause in [
        (sound[:-3], "cut short"),
        (sound[:20], "header is damaged"),
        (sound * 2, "called twice"),
    ]:
        file.write_bytes(damaged)
        assert cause in refusal(file)


ARROW = pa.table(
    {
        "ids": pa.array([[1, None], None, [], [2**62]], pa.large_list(pa.int64())),
        "pairs": pa.array([[1, 2], [3, 4], None, [5, 6]], pa.list_(pa.uint8(), 2)),
        "tag": pa.array(["b", None, "é", "b"]).dictionary_encode(),
        "view": pa.array(["a long string that is not inline", "", None, "x"], pa.string_view()),
        "flags": [[True], [False, True], [], []],
        "half": pa.array(np.array([0.5, 1, 2, 3], "float16")),
        "day": [datetime.date(1970, 1, 1 + n) for n in range(4)],
        "deep": [[[1.5], []], [], [None], [[2.5, 3.5]]],
        "s": [{"a": 1, "b": ["x"]}, None, {"a": None, "b": []}, {"a": 4, "b": None}],
        "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(24).reshape(4, 2, 3)),
    }
)


@pytest.mark.parametrize("form", ["stream", "uncompressed", "lz4", "zstd"])
def test_arrow(tmp_path, form):
    file = tmp_path / "data.bin"
    if form == "stream":
        with pa.ipc.new_stream(file, ARROW.schema) as writer:
            writer.write_table(ARROW, 3)
    else:
        feather.write_feather(ARROW, file, form, chunksize=3)
    expected = ARROW.to_pylist()
    for n, row in enumerate(expected):
        struct = row.pop("s") or {"a": None, "b": None}
        row |= {
            "day": n,
            "s/a": struct["a"],
            "s/b": struct["b"],
            "tensor": np.reshape(row["tensor"], (2, 3)).tolist(),
        }
    assert head(file) == expected
    assert schema_of(convert(file, "--nulls", "fill"))["half"] == ("float16", [])
    file.write_bytes(file.read_bytes()[:-60])
    assert "damaged or cut short" in refusal(file)


@pytest.mark.parametrize("compression", ["lz4", "zstd"])
def test_a_long_compressed_arrow_batch(tmp_path, compression):
    values = np.random.default_rng(0).integers(0, 50, (3000, 600))
    table = pa.table({"x": list(values), "price": [decimal.Decimal("1.5")] * 3000})
    feather.write_feather(table, tmp_path / "a.feather", compression)
    (batch,) = convert(tmp_path / "a.feather").load(batch_size=3000)
    assert_array_equal(batch["price"], [1.5] * 3000)
    assert_array_equal(batch["x"], values)


def test_a_save_to_disk_folder_keeps_its_splits_and_not_its_caches(tmp_path):
    for split, rows in [("train", [[1], [2, 3]]), ("unsupervised", [[4]])]:
        (tmp_path / "in" / split).mkdir(parents=True)
        for name in ["data-00000-of-00001.arrow", "cache-1f.arrow"]:
            table = pa.table({"x": rows})
            with pa.ipc.new_stream(tmp_path / "in" / split / name, table.schema) as writer:
                writer.write_table(table)
        (tmp_path / "in" / split / "dataset_info.json").write_text("{}")
        state = {"_data_files": [{"filename": "data-00000-of-00001.arrow"}]}
        (tmp_path / "in" / split / "state.json").write_text(json.dumps(state))
    (tmp_path / "in/dataset_dict.json").write_text('{"splits": ["train", "unsupervised"]}')
    folder = convert(tmp_path / "in", *RAGGED)
    assert [rows_of(folder, split) for split in ["train", "unsupervised"]] == [
        [{"x": [1]}, {"x": [2, 3]}],
        [{"x": [4]}],
    ]
    assert repeats(folder)


def test_a_tfds_folder_gives_its_shapes_back(tmp_path):
    f = tfds.features
    features = f.FeaturesDict(
        {
            "frames": f.Tensor(shape=(None, 2), dtype=np.float32),
            "matrix": f.Tensor(shape=(None, None), dtype=np.int16, encoding="zlib"),
            "wide": f.Tensor(shape=(None,), dtype=np.float64, encoding="bytes"),
            "nested": f.Sequence(f.Sequence(np.uint8)),
            "steps": f.Sequence({"word": f.Text(), "at": f.Tensor(shape=(2,), dtype=np.bool_)}),
            "label": f.ClassLabel(names=["no", "yes"]),
        }
    )
    rows = [
        {
            "frames": np.ones((n, 2), np.float32) / 2,
            "matrix": np.arange(n * (n + 1), dtype=np.int16).reshape(n, n + 1),
            "wide": np.arange(n) / 3,
            "nested": [[1] * k for k in range(n + 1)],
            "steps": {"word": ["é"] * (n - 1), "at": [[True, False]] * (n - 1)},
            "label": n % 2,
        }
        for n in (1, 3)
    ]
    data = tmp_path / "set/1.0.0"
    data.mkdir(parents=True)
    for split in ["train", "extra"]:
        with tf.io.TFRecordWriter(str(data / f"set-{split}.tfrecord-00000-of-00001")) as writer:
            for row in rows:
                writer.write(features.serialize_example(row))
    features.save_config(data)
    (data / "dataset_info.json").write_text("{}")
    folder = convert(tmp_path / "set", *RAGGED)
    dtypes = {name: dtype for name, (dtype, _) in schema_of(folder).items()}
    assert (dtypes["matrix"], dtypes["wide"], dtypes["nested"], dtypes["steps/at"]) == (
        "int16",
        "float64",
        "uint8",
        "bool",
    )
    for got, row in zip(rows_of(folder, "extra"), rows, strict=True):
        steps = row.pop("steps")
        expected = {
            name: getattr(value, "tolist", lambda v=value: v)() for name, value in row.items()
        }
        assert got == {
            **expected,
            "steps/at": steps["at"],
            "steps/word": [w.encode() for w in steps["word"]],
        }
    assert repeats(folder)


def test_raw_bytes_and_flat_lists_get_their_shapes(tmp_path):
    rows = [np.arange(n * 3, dtype=np.float32).reshape(n, 3) for n in (1, 4, 0)]
    with tf.io.TFRecordWriter(str(tmp_path / "a.tfrecord")) as writer:
        for row in rows:
            example = tf.train.Example()
            example.features.feature["raw"].bytes_list.value.append(row.tobytes())
            example.features.feature["flat"].float_list.value.extend(row.ravel())
            example.features.feature["size"].int64_list.value.extend(row.shape)
            writer.write(example.SerializeToString())
    flags = [
        "--shape",
        "raw=?x3",
        "--dtype",
        "raw=float32",
        "--shape",
        "flat=@size",
        "--columns",
        "raw,flat",
    ]
    folder = convert(tmp_path / "a.tfrecord", *flags, *RAGGED)
    assert rows_of(folder) == [{"raw": row.tolist(), "flat": row.tolist()} for row in rows]
    assert repeats(folder)
    assert 'record 1: "flat" has 3 values, which do not make the shape ?x2' in refusal(
        tmp_path / "a.tfrecord", "--shape", "flat=?x2"
    )


@needs_shared
def test_real_arrays(tmp_path):
    source = REAL / "npy_ljspeech_feats"
    (batch,) = write(tmp_path, "convert", source).load(batch_size=2, remainder="drop")
    for got, file in zip(batch["column0"], sorted(source.iterdir()), strict=True):
        assert_array_equal(got, np.pad(np.load(file), [(0, 80 - len(np.load(file))), (0, 0)]))

    source = REAL / "audioset_bal_train.tfrecord"
    flags = ["--shape", "audio_embedding=?x128", "--dtype", "audio_embedding=uint8", *RAGGED]
    records = tf.data.TFRecordDataset(str(source)).as_numpy_iterator()
    for got, record in zip(
        rows_of(write(tmp_path, "convert", source, *flags)), records, strict=True
    ):
        steps = (
            tf.train.SequenceExample.FromString(record)
            .feature_lists.feature_list["audio_embedding"]
            .feature
        )
        assert got["audio_embedding"] == [list(step.bytes_list.value[0]) for step in steps]


MATRICES = [np.arange(n * 2, dtype=np.int16).reshape(n, 2) for n in (1, 3)]
IN_PYTHON = {
    "A generator": lambda: ({"x": x, "y": np.int64(y)} for y, x in enumerate(MATRICES)),
    "A list of tuples": [(x, y) for y, x in enumerate(MATRICES)],
    "A dict of arrays": {"x": MATRICES, "y": np.arange(2)},
    "A tf.data.Dataset": tf.data.Dataset.range(2).map(
        lambda y: (tf.reshape(tf.range((y * 2 + 1) * 2), [-1, 2]), y)
    ),
}


def test_each_recipe_saves_what_hemline_reads(tmp_path, monkeypatch):
    recipes = re.findall(
        r"^### ([^\n]+)\n[^#]*?```python\n(.*?)```",
        (ROOT / "docs/sources.md").read_text("utf-8"),
        re.S | re.M,
    )
    assert [title for title, _ in recipes] == list(IN_PYTHON)
    for title, code in recipes:
        (tmp_path / title).mkdir()
        monkeypatch.chdir(tmp_path / title)
        exec(code, {"data": IN_PYTHON[title]})
        (file,) = (tmp_path / title).iterdir()
        got = [list(row.values()) for row in head(file)]
        assert [sorted(row, key=str) for row in got] == [
            [y, x.tolist()] for y, x in enumerate(MATRICES)
        ], title


def test_dicts_with_numbers_for_keys_and_arrays_of_nothing(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, np.array([{1: [5], 2.5: "a"}, {1: [6, 7], 2.5: "b"}]))
    assert head(path) == [{"1": [5], "2.5": "a"}, {"1": [6, 7], "2.5": "b"}]
    np.save(path, np.zeros([2**31, 0]))
    assert "it has no values" in refusal(path)
