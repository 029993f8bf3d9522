"""Folders with an index, as Delta Lake, datasets and TFDS write them and read them back."""

import io
import json
import os
import shutil
import subprocess
import sys

import datasets
import deltalake
import numpy as np
import pyarrow as pa
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
from old_tfds import old_tfds

import readers  # noqa: F401 (it keeps TFDS off the network)
from driver import (
    RAGGED,
    as_bag,
    as_lists,
    convert,
    head,
    notices,
    refusal,
    repeats,
    rows_of,
    schema_of,
)

f = tfds.features
PNGS = [tf.io.encode_png(np.full((2, 2, 3), shade, np.uint8)).numpy() for shade in (1, 2, 3)]


@pytest.mark.parametrize("checkpoint", [False, True])
def test_a_delta_table_gives_its_current_rows(tmp_path, checkpoint):
    path = tmp_path / "table"

    def add(mode, *ids):
        table = pa.table({"id": ids, "part": [f"a {own % 2}" for own in ids]})
        deltalake.write_deltalake(path, table, mode=mode, partition_by=["part"])

    add("append", 1, 2)
    add("overwrite", 3, 4, 5)
    if checkpoint:
        deltalake.DeltaTable(path).create_checkpoint()
        (path / "_delta_log" / f"{0:020}.json").unlink()
    add("append", 6)
    deltalake.DeltaTable(path).delete("id = 3")
    assert as_bag(head(path)) == as_bag(deltalake.DeltaTable(path).to_pyarrow_table().to_pylist())
    assert repeats(convert(path))
    (path / "_delta_log" / f"{2:020}.json").unlink()
    assert "is a Delta table whose log lacks version 2" in refusal(path)


def test_a_saved_dataset_dict_gives_only_the_splits_that_it_lists(tmp_path):
    rows = datasets.Dataset.from_dict({"x": [1, 2]})
    datasets.DatasetDict(train=rows, old=rows).save_to_disk(tmp_path / "data")
    datasets.DatasetDict(train=rows, test=rows).save_to_disk(tmp_path / "data")
    datasets.load_from_disk(tmp_path / "data").map(lambda row: {"x": row["x"] + 1})
    folder = convert(tmp_path / "data")
    theirs = datasets.load_from_disk(tmp_path / "data")
    assert {
        own["name"]: rows_of(folder, own["name"]) for own in folder.manifest["plan"]["splits"]
    } == {name: own.to_list() for name, own in theirs.items()}
    assert "dataset_dict.json does not list them" in notices(folder)
    shutil.rmtree(tmp_path / "data/test")
    assert "lists what is not there" in refusal(tmp_path / "data")


def test_the_cache_of_datasets_gives_each_row_once(tmp_path):
    rows = datasets.Dataset.from_generator(lambda: iter([{"x": 1}, {"x": 2}]), cache_dir=tmp_path)
    rows.map(lambda row: {"x": row["x"] + 1})
    (cache,) = tmp_path.rglob("cache-*.arrow")
    assert head(cache.parent) == rows.to_list()
    (cache.parent / "dataset_info.json").unlink()
    assert f"{cache} is a cache of Hugging Face datasets" in refusal(cache.parent)


def build(data_dir, features, splits, version="1.0.0", **how):
    """Has TFDS prepare a data set, and returns its builder."""

    class Toy(tfds.core.GeneratorBasedBuilder, skip_registration=True):
        VERSION = tfds.core.Version(version)

        def _info(self):
            return tfds.core.DatasetInfo(
                builder=self, features=f.FeaturesDict(features), disable_shuffling=True
            )

        def _split_generators(self, _):
            return {name: self._generate_examples(rows) for name, rows in splits.items()}

        def _generate_examples(self, rows):
            yield from enumerate(rows)

    builder = Toy(data_dir=data_dir, **how)
    builder.download_and_prepare()
    return builder


def test_tfds_features_have_the_shapes_that_tfds_gives(tmp_path):
    features = {
        "boxes": f.Sequence(f.BBoxFeature()),
        "pair": f.Sequence(f.Tensor(shape=(None,), dtype=np.int32), length=2),
        "pages": f.Sequence(f.Sequence(f.Image())),
        "single": f.Sequence(f.Image()),
        "said": f.TranslationVariableLanguages(["de", "en"]),
        "audio": f.Audio(sample_rate=8000),
        "objects": f.Sequence({"label": f.ClassLabel(names=["cat", "dog"])}),
    }

    def row(n):
        return {
            "boxes": [f.BBox(0.0, 0.25, 0.5, 1.0)] * n,
            "pair": np.arange(2 * n, dtype=np.int32).reshape(2, n),
            "pages": [[io.BytesIO(png) for png in PNGS[:own]] for own in range(1, n + 1)],
            "single": [io.BytesIO(PNGS[n])],
            "said": {"de": "ja"},
            "audio": np.arange(400 * n),
            "objects": [{"label": "dog"}] * n,
        }

    builder = build(tmp_path, features, {"train": [row(1), row(2)]})
    skip = tfds.decode.SkipDecoding()
    theirs = builder.as_dataset("train", decoders={"pages": skip, "single": skip})
    expected = [
        {"/".join(path): as_lists(tensor) for path, tensor in flattened(example)}
        for example in theirs
    ]
    folder = convert(tmp_path / "toy", *RAGGED)
    assert rows_of(folder) == expected
    schema = {own["name"]: own for own in folder.manifest["schema"]}
    assert schema["objects/label"]["classNames"] == ["cat", "dog"]
    assert schema["audio"]["sampleRate"] == 8000
    assert repeats(folder)
    cut = convert(tmp_path / "toy", "--columns", "boxes", "--length", 1, "--overflow", "keep-start")
    assert schema_of(cut) == {"boxes": ("float32", [None, 4])}
    resampled = head(tmp_path / "toy", "--columns", "audio", "--transform", "audio=audio:16000")
    assert [len(own["audio"]) for own in resampled] == [800, 1600]


def flattened(example, path=()):
    for name, value in example.items():
        if isinstance(value, dict):
            yield from flattened(value, (*path, name))
        else:
            yield (*path, name), value


OLD_TFDS = """
import sys, tensorflow as tf, tensorflow_datasets as tfds
f = tfds.features
f.FeaturesDict({
    "boxes": f.Sequence(f.BBoxFeature()),
    "frames": f.Tensor(shape=(None, 2), dtype=tf.int16),
    "words": f.Sequence(f.Text()),
    "label": f.ClassLabel(names=["no", "yes"]),
}).save_config(sys.argv[1])
"""


def test_the_features_of_an_old_tfds_are_read(tmp_path):
    data = tmp_path / "set"
    data.mkdir()
    subprocess.run(
        [sys.executable, "-c", OLD_TFDS, data], env={**os.environ, **old_tfds()}, check=True
    )
    assert "content" in json.loads((data / "features.json").read_text())
    (data / "dataset_info.json").write_text("{}")
    features = f.FeatureConnector.from_config(data)
    rows = [
        {
            "boxes": [f.BBox(0.0, 0.0, 0.5, 1.0)] * n,
            "frames": [[1, 2]] * n,
            "words": ["a"],
            "label": 1,
        }
        for n in (1, 2)
    ]
    records = [features.serialize_example(row) for row in rows]
    with tf.io.TFRecordWriter(str(data / "set-train.tfrecord-00000-of-00001")) as writer:
        for record in records:
            writer.write(record)
    folder = convert(data, *RAGGED)
    assert rows_of(folder) == [
        {name: as_lists(tensor) for name, tensor in features.deserialize_example(record).items()}
        for record in records
    ]
    assert schema_of(folder)["frames"] == ("int16", [None, 2])


def test_tfds_folders_are_never_read_twice_or_in_part(tmp_path):
    features, splits = {"x": np.int64}, {"train": [{"x": 1}], "test": [{"x": 2}]}
    folder = build(tmp_path, features, splits).data_path
    shard = folder / "toy-train.tfrecord-00000-of-00001"
    shutil.copy(shard, folder / "toy-train.tfrecord-00000-of-00002")
    assert head(tmp_path / "toy") == [{"x": 1}, {"x": 2}]
    build(tmp_path, features, splits, "2.0.0")
    assert "are two versions or configs of the TFDS data set toy" in refusal(tmp_path / "toy")
    shard.unlink()
    assert f"lists what is not there: {shard}" in refusal(folder)


@pytest.mark.parametrize("form", ["parquet", "array_record"])
def test_other_forms_of_tfds_are_refused_by_name(tmp_path, form):
    build(tmp_path, {"x": np.int64}, {"train": [{"x": 1}]}, file_format=form)
    assert f"is a TFDS data set in the form {form}" in refusal(tmp_path / "toy")


def test_an_archive_of_splits_gives_splits(tmp_path):
    x = np.arange(10).reshape(5, 2)
    np.savez(tmp_path / "a.npz", x_train=x[:3], y_train=[0, 1, 0], x_test=x[3:], y_test=[1, 1])
    folder = convert(tmp_path / "a.npz")
    assert rows_of(folder, "test") == [{"x": [6, 7], "y": 1}, {"x": [8, 9], "y": 1}]
    assert repeats(folder)
    assert head(tmp_path / "a.npz", "--columns", "y_test") == [{"y_test": 1}] * 2
    songs = np.array([[1], [2, 3]], object)
    np.savez(tmp_path / "b.npz", train=songs, valid=songs[:1], test=songs[1:])
    folder = convert(tmp_path / "b.npz", *RAGGED)
    assert rows_of(folder, "validation") == [{"column0": [1]}]
    assert rows_of(folder, "test") == [{"column0": [2, 3]}]
    assert repeats(folder)
