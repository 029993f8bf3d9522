"""The PyTorch dataset and the Grain source take the loader's arguments, and give its tensors."""

import itertools
import pickle

import numpy as np
import pytest
import tensorflow as tf

from driver import hemline, in_python, run
from readers import in_torch

ROWS = [
    {"id": row, "ids": [row + 1] * (1 + row % 7), "tags": [-100, 1, 2, 0, 1, 2, 0][: 1 + row % 7]}
    | {"lines": [[0.5] * (1 + at) for at in range(1 + row % 3)]}
    for row in range(23)
]
FLAT = ["id", "ids", "tags"]
LAYOUTS = [
    {"buckets": 3, "shard_size": 4, "columns": FLAT},
    {"strategy": "ragged"},
    {"strategy": "pack", "length": 9, "store": "compact", "pad_side": "left", "columns": FLAT},
]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folders = [run(tmp_path_factory.mktemp("indexed"), ROWS, **own) for own in LAYOUTS]
    for folder, kind in itertools.product(folders, ["torch", "grain"]):
        hemline("export", kind, folder.path)
    return folders


def in_numpy(*args):
    return in_python("HEMLINE_NUMPY_PYTHON", "numpy_side.py", *args)


def described(batches):
    def describe(own):
        return np.asarray(own).dtype.name, np.asarray(own).tolist()

    return sorted(str(tf.nest.map_structure(describe, tf.nest.flatten(own))) for own in batches)


@pytest.mark.parametrize("reader", ["torch", "grain"])
def test_batches_are_the_loaders_and_workers_stay_in_step(folders, tmp_path, reader):
    arguments = [
        {"x": "ids", "y": "tags", "shift": True},
        {"x": ["ids", "ids_length"], "y": {"a": "id", "b": "ids"}, "remainder": "fill"},
        {"x": {"a": "ids_mask"}, "y": "tags", "weights": False, "remainder": "drop", "bucket": 0},
    ]
    same = [(own, {"batch_size": 3, **how}) for own in folders for how in arguments]
    same.append((folders[1], {"batch_size": 4, "x": "lines", "y": "lines"}))
    how = {"batch_size": 2, "shuffle": True, "remainder": "fill", "data_dir": str(folders[0].path)}
    workers = [(folders[0], {**how, "shard": (at, 4)}) for at in range(4)]
    (tmp_path / "calls").write_bytes(pickle.dumps([(str(f.path), c) for f, c in same + workers]))
    results = (
        in_torch("loaded", tmp_path / "calls")
        if reader == "torch"
        else in_numpy("through_grain", tmp_path / "calls")
    )
    for (folder, call), batches in zip(same, results):
        assert described(batches) == described(folder.load(**call)), call
    parts = results[len(same) :]
    assert len({tuple(batch["ids"].shape for batch in part) for part in parts}) == 1
    seen = [row for part in parts for b in part for row in b["id"][b["sample_weight"] == 1]]
    assert sorted(seen) == list(range(23))


def test_grain_samples_resumes_and_gives_each_epoch_its_own_order(folders, tmp_path):
    folder = run(tmp_path, ROWS, {"vocab": "tags"}, columns=FLAT)
    hemline("export", "grain", folder.path, "-o", tmp_path / "else where")
    resumed, by_worker, counts = in_numpy("in_grain_workers", tmp_path / "else where")
    assert resumed == by_worker != sorted(resumed) == list(range(23))
    assert counts == folder.counts("tags") == [15, 28, 21]
    call = (str(folders[0].path), {"shuffle": True, "x": "id", "epochs": 2})
    (tmp_path / "calls").write_bytes(pickle.dumps([call]))
    (both,) = in_numpy("through_grain", tmp_path / "calls")
    assert both[:23] != both[23:] and sorted(both[:23]) == sorted(both[23:]) == list(range(23))
