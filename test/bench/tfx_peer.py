"""tfx_peer.py SOURCE OUT_FILE: the script's job, with NumPy's padding and tfx-bsl's C++ encoder.

Prints its seconds, without the time that its imports take.
"""

import ast
import csv
import itertools
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.json as pj
import pyarrow.parquet as pq
import tensorflow as tf
from tfx_bsl.coders.example_coder import RecordBatchToExamples

ROWS = 2048


def batches(path):
    if path.suffix == ".parquet":
        yield from pq.ParquetFile(path).iter_batches(250 if path.stem == "frames" else ROWS)
    elif path.suffix == ".jsonl":
        yield from pj.read_json(path).to_batches()
    else:
        # pyarrow has no parser for a cell that holds a Python list.
        with open(path, encoding="utf-8", newline="") as lines:
            rows = csv.DictReader(lines)
            while some := list(itertools.islice(rows, ROWS)):
                yield pa.RecordBatch.from_pylist(
                    [{name: ast.literal_eval(cell) for name, cell in row.items()} for row in some]
                )


def lists(values, width):
    return pa.LargeListArray.from_arrays(np.arange(0, len(values) + 1, width), values)


def places(column, width):
    """Where each cell's item is among the column's, or one past them; and the kept lengths."""
    offsets = column.offsets.to_numpy() - column.offsets[0].as_py()
    kept = np.minimum(np.diff(offsets), width)
    steps = np.arange(width, dtype=np.int32)
    return np.where(steps < kept[:, None], offsets[:-1, None] + steps, offsets[-1]).ravel(), kept


def ints(values, width=1):
    return lists(pa.array(np.asarray(values, np.int64)), width)


def padded_ints(column, indices, width):
    return ints(np.append(column.flatten().to_numpy(), 0)[indices], width)


def tokens(batch):
    indices, kept = places(batch["input_ids"], 256)
    return {
        "input_ids": padded_ints(batch["input_ids"], indices, 256),
        "input_ids_length": ints(kept),
        "label": ints(batch["label"]),
    }


def words(batch):
    indices, kept = places(batch["tokens"], 48)
    texts = pa.concat_arrays([batch["tokens"].flatten(), pa.array([""])]).cast(pa.large_binary())
    return {
        "tokens": lists(texts.take(indices), 48),
        "tags": padded_ints(batch["tags"], indices, 48),
        "tokens_length": ints(kept),
    }


def frames(batch):
    indices, kept = places(batch["features"], 128)
    values = batch["features"].flatten().flatten().to_numpy().reshape(-1, 128)
    padded = np.concatenate([values, np.zeros((1, 128), np.float32)])[indices]
    ends = pa.py_buffer(np.arange(len(kept) + 1) * (128 * 128 * 4))
    blobs = pa.Array.from_buffers(pa.large_binary(), len(kept), [None, ends, pa.py_buffer(padded)])
    return {
        "features": lists(blobs, 1),
        "features_length": ints(kept),
        "label": ints(batch["label"]),
    }


def main(source, out):
    source = Path(source)
    pad = {"tokens": tokens, "words": words, "frames": frames}[source.stem]
    with tf.io.TFRecordWriter(out) as writer:
        start = time.perf_counter()
        for batch in batches(source):
            for record in RecordBatchToExamples(pa.RecordBatch.from_pydict(pad(batch))):
                writer.write(record)
    print(f"{time.perf_counter() - start:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
