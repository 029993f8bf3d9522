"""load(shard=, data_dir=), and a shuffle of more than its buffer holds."""

import json
import os
import runpy
import socket
import subprocess
import sys
import warnings

import numpy as np
import pytest
import tensorflow as tf

from driver import ROOT, notices, rows_of, run


def rows(lengths):
    return [{"id": row, "x": [row] * length} for row, length in enumerate(lengths)]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    scratch, data = tmp_path_factory.mktemp("workers"), rows([2] * 31 + [4] * 9 + [8] * 2)
    return [run(scratch, data, widths=[2, 4, 6, 8], shard_size=size) for size in (3, 1000)]


@pytest.mark.parametrize("remainder", ["keep", "drop", "fill"])
def test_parts_are_disjoint_and_in_step(folders, remainder):
    workers = 3
    for folder, batch_size in zip(folders, (3, 2 if remainder == "drop" else None)):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            how = {"shuffle": True, "remainder": remainder, "batch_size": batch_size}
            parts = [folder.load(shard=(at, workers), **how) for at in range(workers)]
        # One worker that looks at a batch first must not fall out of step.
        next(iter(parts[0]))
        epoch = [list(part.as_numpy_iterator()) for part in parts]
        assert {len(part) for part in epoch} == {len(part) for part in parts} == {len(parts[0])}
        assert len({tuple(batch["x"].shape for batch in part) for part in epoch}) == 1
        seen = [
            int(row)
            for part in epoch
            for batch in part
            for row, weight in np.broadcast(batch["id"], batch.get("sample_weight", 1))
            if weight == 1
        ]
        assert len(seen) == len(set(seen))
        spare = sum(count % workers for count in (31, 9, 2))
        if remainder != "drop":
            assert len(seen) == 42 - spare * (remainder == "keep")
            assert any(f"leaves out {spare} " in str(own.message) for own in said) == (
                remainder == "keep"
            )


def test_with_many_shards_a_worker_reads_only_its_own(folders, tmp_path):
    folder = folders[0]
    own = {
        row
        for batch in folder.load(bucket=0, shard=(0, 2), remainder="fill")
        for row in [int(batch["id"])]
    }
    first = 0
    for shard in (shard for shard in folder.manifest["shards"] if shard["bucket"] == 0):
        if own & set(range(first, first + shard["records"])):
            (tmp_path / shard["name"]).symlink_to(folder.path / shard["name"])
        first += shard["records"]
    assert len(list(tmp_path.iterdir())) == 6
    assert len(list(folder.load(bucket=0, shard=(0, 2), remainder="fill", data_dir=tmp_path))) == 16


def test_uneven_shards_are_shuffled_in_the_order_of_the_first_release(folders):
    new = runpy.run_path(str(folders[0].path / "loader.py"))
    old = runpy.run_path(str(ROOT / "test/promises/format-1/bucket/loader.py"))["_records"]
    old.__globals__.update({key: new[key] for key in ("SHARDS", "_FOLDER", "COMPRESSION")})
    for seed in range(3):
        records = old("train", 0, seed)
        examples = [tf.train.Example.FromString(own.numpy()) for own in [*records, *records]]
        ids = folders[0].load(bucket=0, shuffle=True, seed=seed, x="id")
        assert [int(own) for own in [*ids, *ids]] == [
            own.features.feature["id"].int64_list.value[0] for own in examples
        ]


@pytest.mark.parametrize("shard", [(2, 2), (-1, 2), (0, 0), (1,)])
def test_a_wrong_shard_is_named(folders, shard):
    with pytest.raises(ValueError, match="shard is"):
        folders[0].load(shard=shard)


def test_two_real_workers_train_on_five_rows_once_in_each_epoch(tmp_path):
    folder = run(tmp_path, rows([1, 2, 3, 2, 1]))
    with socket.socket() as first, socket.socket() as second:
        for own in first, second:
            own.bind(("localhost", 0))
        cluster = {"worker": [f"localhost:{own.getsockname()[1]}" for own in (first, second)]}
    workers = [
        subprocess.Popen(
            [sys.executable, ROOT / "test/tensorflow/two_workers.py", folder.path],
            env={
                **os.environ,
                "TF_CONFIG": json.dumps(
                    {"cluster": cluster, "task": {"type": "worker", "index": at}}
                ),
                "no_proxy": "localhost",
            },
            stdout=subprocess.PIPE,
        )
        for at in range(2)
    ]
    try:
        printed = [json.loads(worker.communicate(timeout=240)[0]) for worker in workers]
    finally:
        for worker in workers:
            worker.kill()
    assert printed[0] == printed[1]
    assert np.shape(printed[0]) == (3, 2, 5)
    assert np.sum(printed[0], 1).tolist() == [[1] * 5] * 3


def test_the_shards_and_the_vocabulary_load_from_any_file_system(tmp_path):
    folder = run(tmp_path, [{"w": ["a", "b"]}, {"w": ["a"]}], {"vocab": "w"}, compression="gzip")
    wanted, place = rows_of(folder), f"ram://{tmp_path.name}"
    tf.io.gfile.makedirs(place)
    for name in ["manifest.json", *(shard["name"] for shard in folder.manifest["shards"])]:
        with tf.io.gfile.GFile(f"{place}/{name}", "wb") as file:
            file.write((folder.path / name).read_bytes())
        (folder.path / name).unlink()
    batch = next(iter(folder.load(batch_size=2, shuffle=True, data_dir=place)))
    assert sorted(batch["w"].numpy().tolist()) == sorted(row["w"] for row in wanted)
    assert folder.counts("w", data_dir=place) == [0, 0, 2, 1]
    with pytest.raises(FileNotFoundError, match=r"is missing. Name its folder as data_dir"):
        folder.load()


def test_sorted_rows_beyond_the_buffer_come_mixed_or_convert_says_so(tmp_path):
    """Each record has 100 kB of padding, so that the rows take 400 MB, and little on the disk."""
    data = [{"x": [1] * (1 + row % 2), "label": row // 2000} for row in range(4000)]
    settings = {"length": 100_000, "compression": "gzip"}
    in_many = run(tmp_path, data, shard_size=200, **settings)
    in_one = run(tmp_path, data, shard_size="1GB", **settings)
    assert "--shuffle" not in notices(in_many)
    assert 'sorted by "label"' in notices(in_one) and "Pass --shuffle" in notices(in_one)

    # The buffer is made small here, so that it is the shards that mix the rows.
    loader = runpy.run_path(str(in_many.path / "loader.py"))
    assert loader["_share_held"]("train", None, None) == pytest.approx(0.67, abs=0.01)
    loader["load"].__globals__["SHUFFLE_BYTES"] = 2**22
    batches = loader["load"](batch_size=200, shuffle=True, x="label").as_numpy_iterator()
    assert all(0.35 < batch.mean() < 0.65 for batch in batches)
