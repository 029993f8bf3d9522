"""Runs the command line, and opens what it writes with TensorFlow."""

import json
import os
import pickle
import runpy
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

ROOT = Path(__file__).resolve().parents[2]
REAL = ROOT.parent / "shared" / "real"
RAGGED = ["--strategy", "ragged"]
needs_shared = pytest.mark.skipif(
    not REAL.exists() and not os.environ.get("HEMLINE_REQUIRE_SHARED"),
    reason="there is no ../shared",
)


def hemline(*args, status=0, node="node", env=None):
    command = [str(part) for part in [node, ROOT / "dist/bin/hemline.js", *args]]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env={**os.environ, **(env or {})}
    )
    assert done.returncode == status, done.stderr
    return done.stdout if status == 0 else done.stderr


def open_folder(path):
    loader = runpy.run_path(str(path / "loader.py"))
    return SimpleNamespace(
        path=path,
        manifest=json.loads((path / "manifest.json").read_text("utf-8")),
        **{name: loader.get(name) for name in ("load", "vocabulary", "counts", "decode")},
    )


def write(scratch, *args, **how):
    """Runs convert or run into a new folder under `scratch`."""
    path = Path(tempfile.mkdtemp(dir=scratch)) / "run[1]"
    hemline(*args, "-o", path, **how)
    return open_folder(path)


def convert(source, *flags, **how):
    return write(source.parent, "convert", source, *flags, **how)


def run(scratch, sources, *steps, **settings):
    """Runs a pipeline with these steps, on files or on a list of rows."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    if isinstance(sources, list) and isinstance(sources[0], dict):
        sources = write_jsonl(folder / "rows.jsonl", sources)
    settings = {name.replace("_", "-"): value for name, value in settings.items()}
    pipeline = {"sources": sources, "steps": steps, **settings}
    (folder / "job.yaml").write_text(json.dumps(pipeline, default=str))
    return write(folder, "run", folder / "job.yaml")


def in_python(variable, script, *args):
    """What a script pickles to its output, in the Python that an environment variable names."""
    if variable not in os.environ:
        pytest.skip(f"{variable} is set by npm test")
    command = [os.environ[variable], ROOT / "test/tensorflow" / script, *args]
    done = subprocess.run([str(part) for part in command], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def refusal(source, *flags, status=1, **how):
    return hemline("profile", source, *flags, status=status, **how)


def schema_of(folder):
    return {c["name"]: (c["dtype"], c["shape"]) for c in folder.manifest["schema"]}


def notices(folder):
    return " ".join(folder.manifest["notices"])


def repeats(folder):
    """Whether the folder's pipeline writes the same bytes again."""
    again = write(folder.path.parent, "run", folder.path / "pipeline.yaml")
    return shard_bytes(again) == shard_bytes(folder)


def head(source, *flags):
    lines = hemline("head", source, "-n", 10**6, *flags).split("\n")
    return [json.loads(line) for line in lines if line]


def shard_bytes(folder):
    return {s["name"]: (folder.path / s["name"]).read_bytes() for s in folder.manifest["shards"]}


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def as_lists(tensor):
    return tensor.to_list() if isinstance(tensor, tf.RaggedTensor) else np.asarray(tensor).tolist()


def rows_of(folder, split="train"):
    return unbatched(folder.load(split, batch_size=512))


def canonical(value):
    """Text that tells every bit of a number apart, and makes a string equal its UTF-8."""
    if isinstance(value, dict):
        return {name: canonical(item) for name, item in sorted(value.items())}
    if isinstance(value, list):
        return [canonical(item) for item in value]
    return repr(value.encode() if isinstance(value, str) else value)


def as_bag(rows):
    """Equal for the same rows in any order."""
    return sorted(str(canonical(row)) for row in rows)


def unbatched(batches):
    """Each example as a dict of nested lists."""
    rows = []
    for batch in batches:
        columns = {name: as_lists(tensor) for name, tensor in batch.items()}
        rows += [dict(zip(columns, values)) for values in zip(*columns.values())]
    return rows


def heads(jobs):
    """For each job's settings: its `rows` after the steps and its `notices`, or its `error`."""
    lines = "".join(json.dumps(job, default=str) + "\n" for job in jobs)
    command = ["node", ROOT / "test/tensorflow/heads.js"]
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]
