"""Spark's daemon with the imports done, since each failed attempt costs a worker."""

import runpy

import pyarrow.compute
import pyarrow.parquet  # noqa: F401

runpy.run_module("pyspark.daemon", run_name="__main__")
