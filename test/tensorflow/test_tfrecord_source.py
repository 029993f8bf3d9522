"""TFRecord sources, as TensorFlow writes them."""

import re

import numpy as np
import pytest
import tensorflow as tf

from driver import convert, head, hemline, rows_of, write

Feature = tf.train.Feature


def ints(*values):
    return Feature(int64_list=tf.train.Int64List(value=values))


def blobs(*values):
    return Feature(bytes_list=tf.train.BytesList(value=values))


def tensor(value):
    return tf.io.serialize_tensor(value).numpy()


def example(**features):
    return tf.train.Example(features=tf.train.Features(feature=features)).SerializeToString()


def write_records(path, records, compression=""):
    with tf.io.TFRecordWriter(str(path), compression) as writer:
        for record in records:
            writer.write(record)
    return path


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
def test_compression_is_told_by_the_content(tmp_path, compression):
    rows = [{"x": list(range(-1, n % 300))} for n in range(12_000)]
    path = write_records(
        tmp_path / "a.tfrecord", (example(x=ints(*r["x"])) for r in rows), compression
    )
    assert head(path) == rows


def test_a_feature_without_a_kind_is_null(tmp_path):
    records = [example(k=Feature()), example(k=ints()), example(), example(k=ints(6, 7))]
    assert head(write_records(tmp_path / "a", records)) == [
        {"k": k} for k in (None, [], None, [6, 7])
    ]


def test_one_value_in_every_record_is_a_scalar_and_otherwise_a_list(tmp_path):
    first = write_records(tmp_path / "a", [example(c=blobs(b"red"), n=ints(1)), example(n=ints(2))])
    second = write_records(
        tmp_path / "b", [example(c=blobs(b"tan"), n=ints(3)), example(c=blobs(), n=ints(4))]
    )
    assert [row["c"] for row in head(first)] == ["red", None]
    assert head(first, second) == [
        {"c": c, "n": n + 1} for n, c in enumerate([["red"], None, ["tan"], []])
    ]
    assert [row["c"] for row in head(second, first)] == [["tan"], [], ["red"], None]


def test_sequence_examples(tmp_path):
    def record(*steps):
        message = tf.train.SequenceExample()
        message.context.feature["x"].int64_list.value.append(len(steps))
        message.feature_lists.feature_list["x"].feature.extend(ints(*step) for step in steps)
        message.feature_lists.feature_list["t"].feature.extend(
            blobs(tensor([0.5, 1])) for _ in steps
        )
        return message.SerializeToString()

    path = write_records(tmp_path / "a", [record([1], [2, 3]), record([4])])
    assert rows_of(convert(path, "--strategy", "ragged")) == [
        {"x": 2, "feature_lists/x": [[1], [2, 3]], "t": [[0.5, 1], [0.5, 1]]},
        {"x": 1, "feature_lists/x": [[4]], "t": [[0.5, 1]]},
    ]


def test_records_that_are_tensors(tmp_path):
    filled = tf.make_tensor_proto(7, tf.int32, [2, 2]).SerializeToString()
    path = write_records(tmp_path / "a", [tensor([[1, 2]]), filled])
    assert head(path) == [{"column0": [[1, 2]]}, {"column0": [[7, 7], [7, 7]]}]


def test_an_empty_matrix_keeps_its_width(tmp_path):
    shapes = [(0, 5), (2, 3)]
    path = write_records(
        tmp_path / "a", [example(m=blobs(tensor(np.ones(s, "f")))) for s in shapes]
    )
    assert [row["m_length"] for row in rows_of(convert(path))] == [[0, 5], [2, 3]]
    folder = convert(path, "--strategy", "ragged")
    record = next(iter(tf.data.TFRecordDataset(folder.path / folder.manifest["shards"][0]["name"])))
    assert tf.train.Example.FromString(record.numpy()).features.feature["m/shape"] == ints(0, 5)


def test_bytes_are_a_tensor_only_if_they_are_in_every_record(tmp_path):
    first = write_records(tmp_path / "a", [example(b=blobs(tensor([1, 2])))])
    second = write_records(
        tmp_path / "b", [example(b=blobs(tensor([3]))), example(b=blobs(b"\xff"))]
    )
    assert head(first) == [{"b": [1, 2]}]
    assert rows_of(convert(first, "--verbatim", "b")) == [{"b": tensor([1, 2])}]
    assert [row["b"] for row in rows_of(convert(first, second))] == [
        tensor([1, 2]),
        tensor([3]),
        b"\xff",
    ]


def test_a_pipeline_still_reads_a_scalar_string_out_of_its_tensor(tmp_path):
    folder = convert(write_records(tmp_path / "a", [example(s=blobs(tensor("word")))]))
    again = write(tmp_path, "run", folder.path / "pipeline.yaml")
    assert rows_of(folder) == rows_of(again) == [{"s": b"word"}]


def test_a_feature_that_changes_kind_is_a_fault(tmp_path):
    path = write_records(tmp_path / "a", [example(x=ints(1)), example(x=blobs(b"one"))])
    assert 'record 2: "x" holds' in hemline("profile", path, status=1)


@pytest.mark.parametrize(
    ("compression", "damage", "message"),
    [
        ("", lambda data: data[:-3], "record 3, byte offset 60: the file ends"),
        (
            "",
            lambda data: data[:45] + b"\xff" + data[46:],
            "record 2, byte offset 30: the checksum of its payload",
        ),
        (
            "",
            lambda data: b"\x0f" + data[1:],
            "record 1, byte offset 0: the checksum of its length",
        ),
        ("GZIP", lambda data: data[:-8], r"record 4, byte offset 90 .*cut short"),
        ("ZLIB", lambda data: data + data, r"record 4, byte offset 90 .*other data follows"),
    ],
)
def test_damage_is_placed_and_never_skipped(tmp_path, compression, damage, message):
    path = write_records(
        tmp_path / "a.tfrecord", [example(x=ints(n)) for n in range(3)], compression
    )
    path.write_bytes(damage(path.read_bytes()))
    said = hemline("convert", path, "-o", tmp_path / "out", "--bad-rows", "skip", status=1)
    assert re.search(f"a.tfrecord {message}", said), said
    assert not (tmp_path / "out").exists()
