"""Random columns of every shape and dtype, and the files that hold them."""

import csv
import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import tensorflow as tf

from driver import write_jsonl

TEXT_DTYPES = ["bool", "int64", "float32", "float64", "string"]
INTS = ["int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64"]
ALL_DTYPES = [*TEXT_DTYPES, *INTS, "float16", "bytes"]
WORDS = ["", "a", "naïve", "it's", 'a "b"', "x,y", "line\nbreak", "\\", "😀", "0042", "w" * 200]


@dataclass
class Column:
    name: str
    dtype: str
    rank: int
    values: list


def random_value(random, dtype, small):
    if dtype == "bool":
        return random.random() < 0.5
    if dtype == "string":
        return random.choice(WORDS)
    if dtype == "bytes":
        return b"\xff" + random.randbytes(random.randint(0, 3))
    if "float" in dtype:
        odd = [0.0, -0.0, float("inf"), float("nan"), float(np.finfo(dtype).max)]
        return random.choice([*odd, *[float(np.dtype(dtype).type(random.gauss(0, 9)))] * 15])
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    if small:
        low, high = max(low, -(2**31)), min(high, 2**31 - 1)
    return random.choice([low, high, 0, random.randint(low, high), random.randint(0, 127)])


def random_columns(random, form, with_nulls):
    rows = random.randint(6, 14)
    tensors = form == "tfrecord"
    least = 1 if tensors else 0
    shared = [random.randint(least, 7) for _ in range(rows)]

    def column(name):
        dtype = random.choice(TEXT_DTYPES if form in ("jsonl", "json", "csv") else ALL_DTYPES)
        rank = random.choice([0, 1, 1, 1, 2, 2, 2, 3, 3])
        choices = [2, 3, "ragged", "ragged", "shared", "shared"]
        kinds = [random.choice(choices + ["jagged"] * 3 * (not tensors)) for _ in range(rank)]
        small = random.random() < 0.5
        # A CSV cannot tell a null string from an empty one.
        nulls = with_nulls and not (form == "csv" and dtype == "string" and rank == 0)

        def value(row, lengths):
            may_be_null = nulls and row > 1 and (not tensors or len(lengths) == rank)
            if may_be_null and random.random() < (0.1 if len(lengths) == rank else 0.02):
                return None
            if not lengths:
                return random_value(random, dtype, small)
            length = random.randint(row == 0, 4) if lengths[0] is None else lengths[0]
            return [value(row, lengths[1:]) for _ in range(length)]

        def lengths(row):
            # The first row is never empty, so that text shows every column's rank.
            own = [
                {"ragged": random.randint(least, 5), "shared": shared[row], "jagged": None}.get(
                    k, k
                )
                for k in kinds
            ]
            return [n + 1 if row == 0 and n == 0 else n for n in own]

        return Column(name, dtype, rank, [value(row, lengths(row)) for row in range(rows)])

    ids = Column("id", "int64", 0, list(range(rows)))
    return [ids, *(column(f"c{index}") for index in range(random.randint(1, 3)))]


def write_source(folder, form, columns):
    path = folder / f"data.{form}"
    table = {column.name: column.values for column in columns}
    rows = [dict(zip(table, values)) for values in zip(*table.values())]
    if form == "jsonl":
        write_jsonl(path, rows)
    elif form == "json":
        path.write_text(json.dumps(table, indent=1))
    elif form == "csv":
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, table)
            writer.writeheader()
            writer.writerows(rows)
    elif form == "parquet":
        pq.write_table(pa.table({c.name: arrow_array(c) for c in columns}), path, row_group_size=5)
    else:
        with tf.io.TFRecordWriter(str(path)) as writer:
            for row in rows:
                writer.write(tensor_example(columns, row))
    return path


def arrow_array(column):
    kind = pa.binary() if column.dtype == "bytes" else pa.type_for_alias(column.dtype)
    for _ in range(column.rank):
        kind = pa.list_(kind)
    return pa.array(column.values, kind)


def tensor_example(columns, row):
    example = tf.train.Example()
    for column in columns:
        if row[column.name] is not None:
            text = column.dtype in ("string", "bytes")
            tensor = tf.constant(np.array(row[column.name], object if text else column.dtype))
            serialized = tf.io.serialize_tensor(tensor).numpy()
            example.features.feature[column.name].bytes_list.value.append(serialized)
    return example.SerializeToString()
