"""The Spark job that runs Hemline in parts, on real Spark, against one `hemline run`."""

import json
import shlex
import subprocess
import sys

from driver import ROOT, hemline, open_folder, rows_of, run, write, write_jsonl
from readers import check_tfds
from spark_driver import (
    LOCAL,
    exported,
    pipeline_of,
    records_of,
    spark_environment,
    spark_python,
)

STEPS = ["filter: len(text) > 0", "chars: text", "vocab: text"]
HEMLINE = shlex.join(["node", str(ROOT / "dist/bin/hemline.js")])

# Stands for Hemline. It notes which executor runs each part, and kills the first task that gets
# part 1, once that has begun to fill its folder.
KILLING = f"""
case "$*" in *--part*) basename "$PWD" >> "$NOTES/executors" ;; esac
case "$*" in *"--part 1/"*) mkdir "$NOTES/killed" 2> /dev/null && is_victim=1 ;; esac
[ "$is_victim" ] || exec {HEMLINE} "$@"
for folder; do :; done
{HEMLINE} "$@" &
until ls -A "$(dirname "$folder")" 2> /dev/null | grep -q "$(basename "$folder")"; do
    sleep 0.02
done
kill -9 $! $PPID
"""


def sentences(count):
    return [{"id": row, "text": "abcab cba"[row % 4 : row % 10]} for row in range(count)]


def cluster_of_two(home):
    """spark-submit's options and environment. A worker writes below SPARK_HOME, so that is new."""
    [installed] = spark_python().parents[1].glob("lib/*/site-packages/pyspark")
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(installed / name)
    settings = {
        "spark.executor.memory": "512m",
        "spark.executor.extraJavaOptions": LOCAL[3],
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "600s",
    }
    options = [word for key, own in settings.items() for word in ("--conf", f"{key}={own}")]
    environment = spark_environment(SPARK_HOME=str(home), PYSPARK_PYTHON=str(spark_python()))
    return ["--master", "local-cluster[2,1,512]", *LOCAL[2:], *options], environment


def test_two_executors_and_a_killed_task_give_the_records_of_one_run(tmp_path):
    settings = {"buckets": 2, "split": {"train": 0.8, "test": 0.2}}
    pipeline = run(tmp_path, sentences(40), *STEPS, **settings).path / "pipeline.yaml"
    source = write_jsonl(tmp_path / "all.jsonl", sentences(900))
    (tmp_path / "killing.sh").write_text(f"NOTES={shlex.quote(str(tmp_path))}{KILLING}")
    options, environment = cluster_of_two(tmp_path / "spark")
    output = tmp_path / "parent" / "out"
    flags = ["-o", output, "--partitions", "3", "--hemline", f"sh {tmp_path / 'killing.sh'}"]
    done = subprocess.run(
        [tmp_path / "spark/bin/spark-submit", *options, exported(pipeline), source.name, *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=tmp_path,
        env=environment,
    )
    assert done.returncode == 0, done.stdout
    executors = (tmp_path / "executors").read_text().split()
    assert (len(executors), set(executors)) == (4, {"0", "1"})
    assert "Python worker exited unexpectedly" in done.stdout
    assert list(output.parent.iterdir()) == [output]

    ours, theirs = open_folder(output), write(tmp_path, "run", pipeline, source)
    assert ours.manifest["merged"]["parts"] == 3
    assert records_of(ours) == records_of(theirs)
    assert ours.manifest["ledger"] == theirs.manifest["ledger"]
    assert len(rows_of(ours)) == ours.manifest["plan"]["splits"][0]["rows"]
    assert ours.vocabulary("text") == theirs.vocabulary("text")
    check_tfds(ours)
    hemline("verify", output, "--against-source")


def test_a_pipeline_is_pinned_on_its_own_sources_and_a_fault_has_its_place(spark, tmp_path):
    home = tmp_path / 'it\'s "é" $HOME; #'
    home.mkdir()
    sample = write_jsonl(home / "sample.jsonl", sentences(10))
    job = exported(pipeline_of(home, sources=sample, steps=STEPS))
    held_out = write_jsonl(home / "other.jsonl", sentences(10)[4:7])
    folder = spark.write(job, sample, "--split", f"test={held_out}", partitions=2)
    assert [(own["name"], own["rows"]) for own in folder.manifest["plan"]["splits"]] == [
        ("train", 6),
        ("test", 3),
    ]

    bad = home / "bad.jsonl"
    bad.write_text(json.dumps(sentences(9)[8]) + '\n{"id": 1, "text": [1]}\n')
    message = spark.failure(job, bad)
    assert message.startswith("Part 0/1 failed.\nerror: ") and "bad.jsonl line 2" in message
    assert "Install Hemline on every machine" in spark.failure(job, "--hemline", "/nowhere")
    assert "is an address" in spark.run(job, "-o", "s3://bucket/out", status=2).stderr
    lint = [sys.executable, "-m", "ruff", "check", "--no-cache", "--select=F", "-"]
    assert subprocess.run(lint, input=job.read_bytes()).returncode == 0
