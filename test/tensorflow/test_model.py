"""The model transform against the same model in Python."""

import json
import os
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from driver import RAGGED, convert, hemline, refusal, repeats, rows_of, schema_of, write_jsonl

TOLERANCE = 1e-5
rng = np.random.default_rng(0)


def saved(folder, function, spec):
    module = tf.Module()
    module.run = tf.function(function, input_signature=[spec])
    tf.saved_model.save(module, str(folder), signatures=module.run)
    return folder


def frames(tmp_path):
    rows = [rng.standard_normal((n, 4)).astype(np.float32) for n in (3, 9, 3, 5)]
    return rows, write_jsonl(tmp_path / "a.jsonl", ({"x": row.tolist()} for row in rows))


def encoder():
    keras.utils.set_random_seed(0)
    return keras.Sequential(
        [
            keras.Input((None, 4)),
            keras.layers.Conv1D(6, 3, activation="tanh"),
            keras.layers.Dense(2),
        ]
    )


def test_a_keras_encoder_sees_no_padding(tmp_path):
    rows, source = frames(tmp_path)
    model = encoder()
    model.export(tmp_path / "model", verbose=False)
    folder = convert(source, "--transform", f"x=model:{tmp_path / 'model'}", *RAGGED)
    assert schema_of(folder) == {"x": ("float32", [None, 2])}
    for got, row in zip(rows_of(folder), rows, strict=True):
        assert_allclose(got["x"], model(row[None])[0], 0, TOLERANCE)
    assert repeats(folder)
    message = refusal(
        source,
        "--transform",
        f"x=model:{tmp_path / 'model'}",
        env={"HEMLINE_TENSORFLOW_DIR": os.devnull},
    )
    assert "is a SavedModel, which needs the TensorFlow binding" in message


def test_an_embedding_of_int64_ids_and_the_rows_that_it_cannot_take(tmp_path):
    table = rng.standard_normal((10, 3)).astype(np.float32)
    model = saved(
        tmp_path / "model", lambda ids: tf.gather(table, ids), tf.TensorSpec([None], tf.int64)
    )
    rows = [[], [1, 2], [9, 10], [-1], [2**32 + 1], [0, 0, 7], []]
    source = write_jsonl(tmp_path / "a.jsonl", ({"x": row} for row in rows))
    flags = ["--transform", f"x=model:{model}", "--device", "cpu"]
    assert "a.jsonl line 3: " in refusal(source, *flags)
    folder = convert(source, *flags, "--bad-rows", "skip", *RAGGED)
    assert [row["place"][-1] for row in folder.manifest["skippedRows"]] == ["3", "4", "5"]
    assert [row["x"] for row in rows_of(folder)] == [table[rows[n]].tolist() for n in (0, 1, 5, 6)]


def test_int64_outputs_are_exact(tmp_path):
    model = saved(
        tmp_path / "model",
        lambda x: tf.cast(x, tf.int64) * -(2**40),
        tf.TensorSpec([None], tf.int32),
    )
    source = write_jsonl(tmp_path / "a.jsonl", [{"x": 3}, {"x": -1}])
    assert [row["x"] for row in rows_of(convert(source, "--transform", f"x=model:{model}"))] == [
        -3 * 2**40,
        2**40,
    ]


def test_an_input_that_does_not_fit_names_the_row_and_the_remedy(tmp_path):
    _, source = frames(tmp_path)
    model = saved(tmp_path / "model", lambda x: x, tf.TensorSpec([None, 3, 4]))
    message = refusal(source, "--transform", f"x=model:{model}")
    assert (
        'line 2: "x" has the shape [9, 4]' in message
        and "export the model for any length" in message
    )
    other = saved(tmp_path / "other", lambda x: x, tf.TensorSpec([None]))
    assert "needs float32 of shape [null]" in refusal(
        source, "--transform", f"x=model:{other}", status=2
    )


@pytest.mark.parametrize(
    "env", [{}, {"HEMLINE_TENSORFLOW_DIR": os.devnull}], ids=["binding", "wasm"]
)
def test_a_tfjs_model(tmp_path, env):
    rows, source = frames(tmp_path)
    dense = keras.layers.Dense(2, "tanh", bias_initializer="ones")
    dense.build((None, 4))
    config = {
        "name": "dense",
        "units": 2,
        "activation": "tanh",
        "batch_input_shape": [None, 4],
        "dtype": "float32",
    }
    weights = [
        {"name": f"dense/{w.name}", "shape": list(w.shape), "dtype": "float32"}
        for w in dense.weights
    ]
    topology = {
        "class_name": "Sequential",
        "config": {"name": "frames", "layers": [{"class_name": "Dense", "config": config}]},
    }
    manifest = [{"paths": ["weights.bin"], "weights": weights}]
    (tmp_path / "model.json").write_text(
        json.dumps(
            {"format": "layers-model", "modelTopology": topology, "weightsManifest": manifest}
        )
    )
    (tmp_path / "weights.bin").write_bytes(b"".join(w.tobytes() for w in dense.get_weights()))
    folder = convert(
        source, "--transform", f"x=model:{tmp_path}", "--transform", "x=normalize", *RAGGED, env=env
    )
    outputs = [np.array(dense(row), np.float64) for row in rows]
    every = np.concatenate(outputs)
    for got, output in zip(rows_of(folder), outputs, strict=True):
        assert_allclose(got["x"], (output - every.mean(0)) / every.std(0), 0, TOLERANCE)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's wheel has the library")
def test_the_library_in_pythons_tensorflow_serves_the_binding(tmp_path):
    env = {"HEMLINE_TENSORFLOW_DIR": str(tmp_path / "binding")}
    health = json.loads(hemline("link-tensorflow", tf.sysconfig.get_lib(), "--json", env=env))
    assert health["tensorflow"]["version"] == tf.__version__
    rows, source = frames(tmp_path)
    model = encoder()
    model.export(tmp_path / "model", verbose=False)
    folder = convert(source, "--transform", f"x=model:{tmp_path / 'model'}", *RAGGED, env=env)
    assert_allclose(rows_of(folder)[1]["x"], model(rows[1][None])[0], 0, TOLERANCE)
