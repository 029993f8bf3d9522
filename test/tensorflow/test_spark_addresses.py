"""The Spark job on HDFS, through real pyarrow and a stand-in for libhdfs."""

import shlex
import subprocess
from pathlib import Path

import pytest

from driver import open_folder, write_jsonl
from spark_driver import LOCAL, exported, pipeline_of, spark_environment, spark_python

ROWS = [{"ids": [1, 2]}, {"ids": [3]}]


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    home = tmp_path_factory.mktemp("job")
    sample = write_jsonl(home / "sample.jsonl", ROWS)
    return exported(pipeline_of(home, sources=sample, output="hdfs:/data/out"))


@pytest.fixture(scope="module")
def libhdfs(tmp_path_factory):
    home, source = tmp_path_factory.mktemp("libhdfs"), Path(__file__).with_name("libhdfs.cc")
    build = ["g++", "-std=c++20", "-shared", "-fPIC", source, "-o", home / "libhdfs.so"]
    subprocess.run(build, check=True)
    return home


@pytest.fixture
def hdfs(libhdfs, tmp_path):
    """The environment of a cluster whose default file system has /data/all."""
    (tmp_path / "root/data/all").mkdir(parents=True)
    write_jsonl(tmp_path / "root/data/all/a.jsonl", ROWS * 3)
    return {"ARROW_LIBHDFS_DIR": str(libhdfs), "HDFS_ROOT": str(tmp_path / "root")}


def submit(job, *args, options=(), **env):
    arguments = shlex.join([*LOCAL, *options, "pyspark-shell"])
    done = subprocess.run(
        [spark_python(), job, *args],
        env=spark_environment(PYSPARK_SUBMIT_ARGS=arguments, **env),
        cwd=job.parent,
        capture_output=True,
        text=True,
        check=False,
    )
    assert list(job.parent.iterdir()) == [job]
    return done


def test_an_address_with_no_host_is_on_the_default_file_system(job, hdfs, tmp_path):
    done = submit(job, "hdfs:///data/all", **hdfs)
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in (tmp_path / "root/data").iterdir()) == ["all", "out"]
    folder = open_folder(tmp_path / "root/data/out")
    assert folder.manifest["ledger"]["records"] == 6
    assert folder.manifest["sources"][0]["path"] == "hdfs:///data/all/a.jsonl"


def test_an_executor_without_libhdfs_is_named(job, hdfs):
    options = ["--conf", "spark.executorEnv.ARROW_LIBHDFS_DIR=/nowhere"]
    done = submit(job, "hdfs:///data/all", options=options, **hdfs)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: On an executor: Unable to load libhdfs.")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("hdfs:///out", "HDFS needs Java and libhdfs"),
        ("dbfs:/x", "Use its mount, /dbfs/x."),
        ("s3:/bucket/x", "is an address with no host or bucket"),
    ],
)
def test_an_address_that_cannot_be_opened_is_refused_in_one_line(job, output, message):
    done = submit(job, "-o", output)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert message in line
    assert len(line) < 400
