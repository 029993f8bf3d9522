"""Reads every split of the folder in argv[1] through its loader.py, and prints what it counted."""

import json
import runpy
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf

BATCH_CELLS = 2**22


def real_values(batch: dict[str, Any], stored: dict[str, Any]) -> int:
    values = batch[stored["values"]["name"]]
    cells = int(tf.size(values, tf.int64))
    if "padding" not in stored or cells == 0:
        return cells
    mask = batch[stored["padding"]["mask"]]
    return int(tf.math.count_nonzero(mask)) * (cells // int(tf.size(mask, tf.int64)))


def main(folder: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    load = runpy.run_path(str(folder / "loader.py"))["load"]
    ledger, columns = manifest["ledger"], manifest["storage"]["columns"]
    cells = sum(column["written"] + column["padding"] for column in ledger["columns"])
    size = min(1024, 1 + BATCH_CELLS * ledger["records"] // (cells + 1))
    records, written = 0, [0] * len(columns)
    for split in manifest["plan"]["splits"]:
        for batch in load(split["name"], batch_size=size):
            records += batch[columns[0]["values"]["name"]].shape[0]
            written = [sum_ + real_values(batch, own) for sum_, own in zip(written, columns)]
    print(json.dumps({"tensorflow": tf.__version__, "records": records, "written": written}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
