"""Runs exported jobs one after another on one Spark context, in an environment without TensorFlow.

Each line of standard input is a request. The answers go to the descriptor that the argument names.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import google_crc32c
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem
from pyspark import RDD, SparkContext, TaskContext

plain_map = RDD.map
# The first job starts the context, and is kept from stopping it. The others find it running.
stop_context = mock.Mock()


def failing_once(evidence, output):
    """The first attempt at each task that writes shards fails, and leaves them behind.

    In even partitions it fails with all its work done. In odd ones its process dies in the middle.
    """

    def attempt(task, item):
        context = TaskContext.get()
        partition, extend, writes = context.partitionId(), google_crc32c.extend, []

        def note():
            files = Path(output).parent.glob(f".*/attempts/{partition}-*")
            Path(evidence, str(partition)).write_text(str(sum(f.stat().st_size for f in files)))

        def counting(*args):
            writes.append(1)
            if partition % 2 == 1 and len(writes) == 3:
                note()
                os._exit(1)
            return extend(*args)

        if context.attemptNumber() > 0:
            return task(item)
        with mock.patch.object(google_crc32c, "extend", counting):
            result = task(item)
        if writes:
            note()
            raise ConnectionError("The executor was lost")
        return result

    return lambda rdd, task: plain_map(rdd, lambda item: attempt(task, item))


def touching(file):
    """Appends a blank line to a file whenever tasks are about to start."""

    def patched(rdd, task):
        with open(file, "a") as stream:
            stream.write("\n")
        return plain_map(rdd, task)

    return patched


def taking(folder):
    """Someone else makes the folder while the job runs."""

    def patched(rdd, task):
        os.makedirs(folder, exist_ok=True)
        return plain_map(rdd, task)

    return patched


def stand_in_store(folder):
    """A file system whose buckets are the folders in `folder`, and that is not known to rename."""
    system = SubTreeFileSystem(folder, LocalFileSystem())
    return SimpleNamespace(from_uri=lambda uri: (system, uri.split("/")[2]))


def run(job, args, mishap=None, constants=None, store=None):
    constants = {"FileSystem": stand_in_store(store)} if store else constants
    out, err, status = io.StringIO(), io.StringIO(), 0
    mishaps = {own.__name__: own for own in (failing_once, touching, taking)}
    patched = mishaps[mishap[0]](*mishap[1:]) if mishap else plain_map
    stages = []

    def noting_tasks(rdd, task):
        stages.append(rdd.getNumPartitions())
        return patched(rdd, task)

    with (
        mock.patch.object(RDD, "map", noting_tasks),
        mock.patch.object(SparkContext, "stop", stop_context),
        mock.patch.object(sys, "argv", [job, *args]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            if constants:
                main = runpy.run_path(job)["main"]
                main.__globals__.update(constants)
                main()
            else:
                runpy.run_path(job, run_name="__main__")
        except SystemExit as stop:
            status = stop.code
        except Exception:
            status = "crash"
            traceback.print_exc()
    assert stop_context.call_count <= 1, "A job stopped a context that it did not start"
    return {"status": status, "stdout": out.getvalue(), "stderr": err.getvalue(), "stages": stages}


if __name__ == "__main__":
    with open(int(sys.argv[1]), "w") as answers:
        for line in sys.stdin:
            print(json.dumps(run(**json.loads(line))), file=answers, flush=True)
