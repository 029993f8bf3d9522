"""The Spark context."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pyspark import SparkContext


@contextmanager
def spark_running() -> Iterator[None]:
    """Stops a context that it started, so that Spark's log ends before the job's last lines."""
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        # Without spark-submit, the workers would take whichever Python is first on the PATH.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    with ExitStack() as stopping:
        # The process has a context already, as a notebook's does. That one is its owner's to stop.
        with suppress(ValueError):
            stopping.enter_context(SparkContext())
        yield
