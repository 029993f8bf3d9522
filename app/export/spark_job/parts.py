"""Runs a Hemline pipeline in parts, one Spark task for each, and merges them into one folder.

    spark-submit job.py [SOURCE...] -o DIR

The driver and the executors need Hemline, and must all see the pipeline, the sources and DIR's
parent at the same paths, as on a shared or mounted file system. They need no Python package.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import uuid
from functools import partial
from pathlib import Path

from pyspark import SparkContext, TaskContext

from .context import spark_running

# <spec>
PIPELINE = "pipeline.yaml"
IS_PINNED = True
OUTPUT: str | None = None
EXPORTER: list[str] = []
# </spec>

# Spark gives the driver only the text of a task's exception.
FAULT_MARK = "Hemline fault: "
PR_SET_PDEATHSIG = 1


def stop_with_parent() -> None:
    """Spark kills a task's Python, and not the processes that it started."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def hemline(program: str | None, *args: str | Path, quiet: bool = False) -> tuple[int, str]:
    """Runs Hemline on this machine. Returns its exit code and, if `quiet`, its messages."""
    is_here = EXPORTER and all(map(os.path.exists, EXPORTER))
    command = shlex.split(program) if program else EXPORTER if is_here else ["hemline"]
    try:
        done = subprocess.run(
            [*command, *args],
            stdout=subprocess.DEVNULL if quiet else None,
            stderr=subprocess.PIPE if quiet else None,
            encoding="utf-8",
            errors="replace",
            preexec_fn=stop_with_parent if sys.platform == "linux" else None,
            check=False,
        )
    except OSError as error:
        return 1, f"error: {error}. Install Hemline on every machine, or name it with --hemline."
    return done.returncode, done.stderr or ""


def run_part(program: str | None, args: list[str], work: Path, count: int, index: int) -> Path:
    """Each attempt has a folder of its own, so one that Spark gave up on can disturb no other."""
    task = TaskContext.get()
    folder = work / f"attempt-{index}-{task.taskAttemptId()}"
    share = ["--part", f"{index}/{count}", "--threads", str(task.cpus()), "-o", str(folder)]
    status, messages = hemline(program, "run", *args, *share, quiet=True)
    if status != 0:
        error = messages[messages.rfind("\nerror: ") + 1 :].strip()
        fault = [max(1, status), f"Part {index}/{count} failed.\n{error or f'Exit code {status}.'}"]
        raise RuntimeError(FAULT_MARK + json.dumps(fault))
    return folder


def stop_unless_done(status: int, message: str) -> None:
    if status != 0:
        print(message, file=sys.stderr)
        sys.exit(max(1, status))


def run_parts(flags: argparse.Namespace, work: Path) -> None:
    """Leaves the attempts that Spark accepted in `work`/parts."""
    pipeline = PIPELINE
    if not IS_PINNED:
        sample = work / "sample"
        stop_unless_done(*hemline(flags.hemline, "run", pipeline, "-o", sample, quiet=True))
        pipeline = str(sample / "pipeline.yaml")
    args = [pipeline, *flags.sources, *(f"--split={own}" for own in flags.split)]
    with spark_running():
        spark = SparkContext.getOrCreate()
        count = flags.partitions or spark.defaultParallelism
        task = partial(run_part, flags.hemline, args, work, count)
        try:
            accepted = spark.parallelize(range(count), count).map(task).collect()
        except Exception as error:
            _, marked, rest = str(error).partition(f"RuntimeError: {FAULT_MARK}")
            if not marked:
                raise
            stop_unless_done(*json.JSONDecoder().raw_decode(rest)[0])
    (work / "parts").mkdir()
    for index, folder in enumerate(accepted):
        folder.rename(work / "parts" / str(index))


def shared_path(given: str) -> str:
    """An executor has another working folder, so every path is made absolute."""
    if re.match(r"(?i)[a-z][a-z\d+.-]+:/", given):
        raise argparse.ArgumentTypeError(f"{given} is an address. Mount it on every machine")
    return os.path.abspath(os.path.expanduser(given))


def placed_source(text: str) -> str:
    name, _, path = text.partition("=")
    if not path:
        raise argparse.ArgumentTypeError("expected NAME=PATH")
    return f"{name}={shared_path(path)}"


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Runs a Hemline pipeline in parts, with Spark.")
    add = parser.add_argument
    add("sources", nargs="*", type=shared_path, metavar="SOURCE", help="in place of the pipeline's")
    add("-o", "--output", type=shared_path, default=OUTPUT, metavar="DIR", help="what to write")
    add("--split", action="append", default=[], type=placed_source, help="NAME=PATH; repeatable")
    add("--partitions", type=int, metavar="N", help="how many parts; one for each core by default")
    add("--hemline", metavar="COMMAND", help="how each machine starts Hemline")
    add("--overwrite", action="store_true", help="replace a folder that Hemline wrote")
    flags = parser.parse_intermixed_args()
    if flags.partitions is not None and flags.partitions < 1:
        parser.error("--partitions takes 1 or more")
    if not flags.output:
        parser.error("there is nothing to write. Name a folder with -o DIR")
    return flags


def main() -> None:
    """Exits with 1 for a fault in the data or the job, and with 2 for a wrong call."""
    flags = parse_flags()
    output = Path(flags.output)
    if output.exists() and not flags.overwrite and (output.is_file() or any(output.iterdir())):
        sys.exit(f"error: {output} is already there. Pass --overwrite, or name another with -o.")
    work = output.with_name(f"{output.name}.parts-{uuid.uuid4().hex[:8]}")
    try:
        run_parts(flags, work)
    except BaseException:
        shutil.rmtree(work, ignore_errors=True)
        raise
    overwrite = ["--overwrite"] if flags.overwrite else []
    status, message = hemline(flags.hemline, "merge", work / "parts", "-o", output, *overwrite)
    stop_unless_done(status, f"{message}\nThe finished parts are kept in {work / 'parts'}.".strip())
    shutil.rmtree(work, ignore_errors=True)


if __name__ == "__main__":
    main()
