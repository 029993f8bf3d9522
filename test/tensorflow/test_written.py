"""TensorFlow reads each folder that the Vitest tests wrote, and finds the rows that they saw."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

from driver import open_folder, rows_of
from readers import check_torch

# So that the workers can share the longest test.
PARTS = 8

pytestmark = pytest.mark.skipif(
    "HEMLINE_WRITTEN" not in os.environ, reason="it follows Vitest, in npm test"
)


def test_the_element_spec_that_the_window_shows_is_the_loaders():
    listings = sorted(Path(os.environ["HEMLINE_WRITTEN"]).glob("*.specs"))
    assert listings
    for listing in listings:
        loader = open_folder(listing.with_suffix(""))
        names = {"tf": tf, "TensorSpec": tf.TensorSpec, "RaggedTensorSpec": tf.RaggedTensorSpec}
        for call, spec in json.loads(listing.read_bytes()):
            assert eval(call, {"load": loader.load}).element_spec == eval(spec, names), call


@pytest.mark.parametrize("part", range(PARTS))
def test_tensorflow_reads_what_the_other_tests_wrote(part):
    listings = sorted(Path(os.environ["HEMLINE_WRITTEN"]).glob("*.jsonl"))[part::PARTS]
    assert listings

    def canonical(value, dtype):
        if isinstance(value, list):
            return [canonical(item, dtype) for item in value]
        if dtype == "string":
            return value.encode() if isinstance(value, str) else value
        return np.dtype(dtype).type(value).item()

    for listing in listings:
        folder = open_folder(listing.with_suffix(""))
        schema = folder.manifest["schema"]
        splits = folder.manifest["plan"]["splits"]
        loaded = [
            [row[c["name"]] for c in schema] for s in splits for row in rows_of(folder, s["name"])
        ]
        assert sum(1 for s in splits for _ in folder.load(s["name"])) == len(loaded)
        seen = [json.loads(line) for line in listing.read_bytes().splitlines()]
        texts = [
            sorted(
                str([canonical(value, c["dtype"]) for value, c in zip(row, schema)]) for row in rows
            )
            for rows in (loaded, seen)
        ]
        assert texts[0] == texts[1], folder.manifest["sources"]


def test_pytorch_reads_what_the_other_tests_wrote():
    modules = sorted(Path(os.environ["HEMLINE_WRITTEN"]).glob("*/torch_dataset.py"))
    assert modules
    check_torch([open_folder(module.parent) for module in modules[::3]])
