"""Public files, each against the library that usually reads it."""

import csv
import json
import wave

import keras
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tensorflow as tf

from driver import REAL, head, hemline, needs_shared, rows_of, shard_bytes, write

pytestmark = needs_shared
ALIGNED = ("tokens", "tags_skill", "tags_knowledge")


@pytest.fixture(scope="module")
def skillspan(tmp_path_factory):
    flags = ("--strategy", "bucket", "--buckets", 4)
    return write(
        tmp_path_factory.mktemp("skillspan"), "convert", REAL / "skillspan_dev.json", *flags
    )


def test_every_skillspan_row_comes_back_from_four_buckets(skillspan):
    expected = [
        json.loads(line) for line in (REAL / "skillspan_dev.json").read_bytes().splitlines()
    ]
    rows = rows_of(skillspan)
    got = [
        {"idx": row["idx"], "source": row["source"].decode()}
        | {name: [word.decode() for word in row[name][: row[f"{name}_length"]]] for name in ALIGNED}
        for row in rows
    ]
    assert len(got) == 3174
    assert sorted(json.dumps(row, sort_keys=True) for row in got) == sorted(
        json.dumps(row, sort_keys=True) for row in expected
    )
    assert len({len(row["tokens"]) for row in rows}) == 4


def test_its_pipeline_gives_the_same_bytes(skillspan, tmp_path):
    assert shard_bytes(write(tmp_path, "run", skillspan.path / "pipeline.yaml")) == shard_bytes(
        skillspan
    )


def test_a_keras_tagger_trains_on_it_under_xla(skillspan):
    def to_inputs(batch):
        words = tf.strings.to_hash_bucket_fast(batch["tokens"], 8192)
        tags = tf.argmax(batch["tags_skill"][..., None] == ["O", "B", "I"], axis=-1)
        return (
            words,
            tags,
            tf.cast(batch["tokens_mask"], "float32") * batch["sample_weight"][:, None],
        )

    keras.utils.set_random_seed(0)
    layers = [keras.layers.Embedding(8192, 16), keras.layers.Conv1D(3, 3, padding="same")]
    model = keras.Sequential([keras.Input([None], dtype="int64"), *layers])
    loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")
    model.compile(
        keras.optimizers.Adam(0.01), loss, weighted_metrics=["accuracy"], jit_compile=True
    )
    dataset = skillspan.load(batch_size=32, shuffle=True, remainder="fill").map(to_inputs)
    history = model.fit(dataset, epochs=4, verbose=0).history

    tags = [tag for row in rows_of(skillspan) for tag in row["tags_skill"][: row["tokens_length"]]]
    assert model.jit_compile
    assert history["loss"][-1] < history["loss"][0] / 2
    assert history["accuracy"][-1] > tags.count(b"O") / len(tags)


@pytest.mark.parametrize(
    "name", ["list_columns", "nested_lists.snappy", "null_list", "chat_tokenized_largelist"]
)
def test_parquet_files_agree_with_pyarrow(name, tmp_path):
    path = REAL / f"{name}.parquet"
    expected = pq.read_table(path).to_pylist()
    assert head(path) == expected
    assert len(rows_of(write(tmp_path, "convert", path, "--nulls", "fill"))) == len(expected)


@pytest.mark.parametrize(
    ("name", "compression"),
    [("audioset_bal_train.tfrecord", ""), ("tfx_sequence_tfrecord_eval.gz", "GZIP")],
)
def test_sequence_examples_agree_with_tensorflow(name, compression, tmp_path):
    def values(feature):
        kind = feature.WhichOneof("kind")
        return list(getattr(feature, kind).value) if kind else []

    records = list(tf.data.TFRecordDataset(REAL / name, compression).as_numpy_iterator())
    rows = rows_of(
        write(tmp_path, "convert", REAL / name, "--strategy", "ragged", "--nulls", "fill")
    )
    assert len(rows) == len(records)
    for row, record in zip(rows, records):
        message = tf.train.SequenceExample.FromString(record)
        for key, feature in message.context.feature.items():
            got = np.array(row[key], object).ravel().tolist()
            assert (got if row.get(f"{key}_valid", True) else []) == values(feature)
        for key, steps in message.feature_lists.feature_list.items():
            assert [[step] for step in row[key]] == [values(step) for step in steps.feature]


def test_records_of_another_message_are_refused():
    assert "record 1: this is not a tf.train.Example" in hemline(
        "profile", REAL / "ranking_elwc.tfrecord", status=1
    )


def test_the_poems_agree_with_pythons_csv(tmp_path):
    path = REAL / "poem_sentiment_train.tsv"
    with open(path, encoding="utf-8", newline="") as file:
        table = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = rows_of(write(tmp_path, "convert", path))
    assert len(rows) == 892
    assert [[str(r["column0"]), r["column1"].decode(), str(r["column2"])] for r in rows] == table


def npy_arrays(folder):
    return [np.load(path) for path in sorted(folder.glob("*.npy"))]


def wav_samples(folder):
    def samples(path):
        with wave.open(str(path)) as clip:
            return np.frombuffer(clip.readframes(clip.getnframes()), "<i2") / 2**15

    return [samples(path) for path in sorted(folder.glob("*.wav"))]


def arrow_samples(folder):
    (path,) = folder.glob("**/*.arrow")
    return [clip["array"] for clip in pa.ipc.open_stream(path).read_all()["audio"].to_pylist()]


@pytest.mark.parametrize(
    ("name", "column", "read"),
    [
        ("npy_ljspeech_feats", "column0", npy_arrays),
        ("wav_micro_speech", "audio", wav_samples),
        ("hf_speech_commands", "audio/array", arrow_samples),
    ],
)
def test_folders_agree_with_their_usual_readers(name, column, read, tmp_path):
    folder = write(tmp_path, "convert", REAL / name, "--strategy", "ragged", "--nulls", "fill")
    (split,) = folder.manifest["plan"]["splits"]
    got = [row[column] for row in rows_of(folder, split["name"])]
    assert got == [np.asarray(values).tolist() for values in read(REAL / name)]


@pytest.mark.parametrize("strategy", ["pad", "ragged"])
def test_every_file_converts_and_is_proven_against_its_source(strategy, tmp_path):
    paths = set(REAL.iterdir()) - {REAL / "SOURCES.md", REAL / "ranking_elwc.tfrecord"}
    assert len(paths) >= 11
    for path in sorted(paths):
        folder = write(tmp_path, "convert", path, "--nulls", "fill", "--strategy", strategy)
        proof = json.loads(hemline("verify", folder.path, "--against-source", "--json"))
        assert proof["compared"] == folder.manifest["ledger"]["rows"]["read"], path
