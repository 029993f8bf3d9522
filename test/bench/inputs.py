"""Makes inputs beside those of ../shared/workloads/make.py.

inputs.py halves SOURCE FOLDER    FOLDER/0 and FOLDER/1 each get a file of half the rows
inputs.py files SOURCE FOLDER N   N files of 20 rows each
inputs.py columns FOLDER ROWS     1,000 columns, half of them lists, as JSON Lines and as Parquet
inputs.py heavy FOLDER            the inputs that are hardest on memory
"""

import json
import sys
import wave
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def divide(source, targets, rows=None):
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".parquet":
        table = pq.read_table(source)
        rows = rows or len(table) // len(targets)
        group = pq.read_metadata(source).row_group(0).num_rows
        for at, target in enumerate(targets):
            pq.write_table(table.slice(at * rows, rows), target, row_group_size=group)
        return
    lines = source.read_bytes().splitlines(keepends=True)
    header = [lines.pop(0)] if source.suffix == ".csv" else []
    rows = rows or len(lines) // len(targets)
    for at, target in enumerate(targets):
        target.write_bytes(b"".join(header + lines[at * rows : (at + 1) * rows]))


def halves(source, folder):
    divide(Path(source), [Path(folder, half, Path(source).name) for half in "01"])


def files(source, folder, count):
    names = [f"part-{at:05}{Path(source).suffix}" for at in range(int(count))]
    divide(Path(source), [Path(folder, name) for name in names], 20)


def columns(folder, rows):
    rng, rows = np.random.default_rng(4), int(rows)

    def lists():
        sizes = rng.integers(1, 9, rows)
        ends = pa.array(np.r_[0, np.cumsum(sizes)], pa.int32())
        return pa.ListArray.from_arrays(ends, rng.integers(0, 1000, sizes.sum()))

    table = pa.table(
        {f"c{at}": lists() if at % 2 else rng.integers(0, 1000, rows) for at in range(1000)}
    )
    pq.write_table(table, Path(folder, "columns.parquet"), row_group_size=1000)
    with open(Path(folder, "columns.jsonl"), "w") as out:
        for batch in table.to_batches(1000):
            out.writelines(json.dumps(row) + "\n" for row in batch.to_pylist())


def heavy(folder):
    rng, folder = np.random.default_rng(5), Path(folder)
    folder.mkdir(exist_ok=True)
    with wave.open(str(folder / "hour.wav"), "wb") as clip:
        clip.setparams((1, 2, 16000, 0, "NONE", ""))
        clip.writeframes(rng.integers(-9000, 9000, 3600 * 16000, np.int16).tobytes())
    rows, size = 600, 160_000
    floats = rng.standard_normal(rows * size, np.float32)
    ends = pa.array(np.arange(rows + 1) * size, pa.int32())
    pq.write_table(pa.table({"x": pa.ListArray.from_arrays(ends, floats)}), folder / "rows.parquet")
    digits = rng.integers(0, 10, 6_000_000).astype(np.uint8) + ord("0")
    lines = np.stack([digits, np.full_like(digits, ord("\n"))], 1)
    (folder / "column.csv").write_bytes(b"x\n" + lines.tobytes())
    with open(folder / "items.jsonl", "w") as out:
        for row in rng.permutation(2_000_000).reshape(-1, 20).tolist():
            print(json.dumps({"items": [f"item-{number:07}" for number in row]}), file=out)


if __name__ == "__main__":
    makers = {"halves": halves, "files": files, "columns": columns, "heavy": heavy}
    makers[sys.argv[1]](*sys.argv[2:])
