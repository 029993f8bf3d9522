"""Runs exported jobs on real PySpark, and compares their folders with those of `hemline run`."""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import tensorflow as tf

from driver import hemline, open_folder

# Two cores, and three attempts at a task. Nothing listens beyond this machine.
LOCAL = [
    *("--master", "local[2,3]"),
    *("--driver-java-options", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
    *("--conf", "spark.ui.enabled=false"),
    *("--conf", "spark.driver.host=127.0.0.1"),
    *("--conf", "spark.driver.bindAddress=127.0.0.1"),
]
WARM_WORKERS = ["--conf", "spark.python.daemon.module=spark_daemon"]


def spark_python():
    if "HEMLINE_SPARK_PYTHON" not in os.environ:
        pytest.skip("npm test makes the environment with PySpark")
    return Path(os.environ["HEMLINE_SPARK_PYTHON"])


def spark_environment(**more):
    return {**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", **more}


class Spark:
    """One Python process and its Spark context, for many jobs."""

    def __init__(self, scratch):
        self.log = scratch / "spark.log"
        answers, theirs = os.pipe()
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(
                [spark_python(), Path(__file__).with_name("spark_side.py"), str(theirs)],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[theirs],
                text=True,
                cwd=scratch,
                env=spark_environment(
                    PYSPARK_SUBMIT_ARGS=shlex.join([*LOCAL, *WARM_WORKERS, "pyspark-shell"]),
                    PYTHONPATH=str(Path(__file__).parent),
                ),
            )
        os.close(theirs)
        self.answers = os.fdopen(answers)

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self.answers.close()

    def run(self, job, *args, status=0, **how):
        request = {"job": job, "args": [str(arg) for arg in args], **how}
        print(json.dumps(request, default=str), file=self.process.stdin, flush=True)
        answer = self.answers.readline()
        assert answer, self.log.read_text()
        done = SimpleNamespace(**json.loads(answer))
        assert done.status == status, done.stderr
        return done

    def write(self, job, *args, partitions=3, **how):
        path = Path(tempfile.mkdtemp(dir=job.parent)) / "spark[1]"
        done = self.run(job, *args, "-o", path, "--partitions", partitions, **how)
        assert max(done.stages) > 1, "The job ran as one partition"
        assert list(path.parent.iterdir()) == [path]
        return open_folder(path)

    def failure(self, job, *args, partitions=1, **how):
        """The message of a job that must fail, and leave nothing."""
        parent = Path(tempfile.mkdtemp(dir=job.parent))
        args = [*args, "-o", parent / "out", "--partitions", partitions]
        done = self.run(job, *args, status=1, **how)
        assert not list(parent.iterdir())
        return done.stderr


def pipeline_of(folder, **settings):
    path = folder / "pipeline.yaml"
    path.write_text(json.dumps(settings, default=str))
    return path


def exported(pipeline):
    job = Path(tempfile.mkdtemp(dir=pipeline.parent)) / "job.py"
    hemline("export", "spark", pipeline, "-o", job)
    return job


def records_of(folder):
    """By split and bucket, the records in order, as TensorFlow reads them."""
    compression = folder.manifest["compression"].replace("none", "").upper()
    records = {}
    for shard in folder.manifest["shards"]:
        read = tf.data.TFRecordDataset(str(folder.path / shard["name"]), compression)
        records.setdefault((shard["split"], shard["bucket"]), []).extend(read.as_numpy_iterator())
    return records


def check_same(ours, theirs):
    """`ours` is Spark's folder. Only where its shards end may differ from Hemline's."""
    assert records_of(ours) == records_of(theirs)
    for key in ("format", "name", "compression", "schema", "storage", "ledger"):
        assert ours.manifest[key] == theirs.manifest[key], key
    for key in ("columns", "buckets", "splits", "draws", "efficiency", "attentionEfficiency"):
        assert ours.manifest["plan"][key] == theirs.manifest["plan"][key], key
    assert skipped_places(ours) == skipped_places(theirs)
    assert beside_shards(ours) == beside_shards(theirs)


def skipped_places(folder):
    return [row["place"].rpartition("/")[2] for row in folder.manifest["skippedRows"]]


def beside_shards(folder):
    return {path.name for path in folder.path.iterdir() if ".tfrecord-" not in path.name}


def sequences_of(folder, packs):
    """The rows in some packs, each as a dict of nested lists."""

    def part(value, shape, ids, segment):
        if None not in shape:
            return value[segment]
        if shape[0] is not None:
            return [part(line, shape[1:], ids, segment) for line in value]
        return [item for item, own in zip(value, ids) if own == segment + 1]

    stored = folder.manifest["storage"]["columns"]
    keys = next(column["segments"] for column in stored if "segments" in column)
    tensors = [
        (own[key]["name"], column["shape"])
        for own, column in zip(stored, folder.manifest["schema"])
        for key in ("values", "valid")
        if key in own
    ]
    tensors.append((keys["positions"], [None]))
    return [
        {name: part(pack[name], shape, pack[keys["ids"]], segment) for name, shape in tensors}
        for pack in packs
        for segment in range(pack["id_length"])
    ]
