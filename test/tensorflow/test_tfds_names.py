"""TFDS's own features decode the records, so the keys are the ones that it expects."""

import numpy as np
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds

from driver import as_lists, convert, rows_of, shard_bytes, write_jsonl

Tensor, Sequence = tfds.features.Tensor, tfds.features.Sequence
ROWS = [
    {
        "flat": [1] * n,
        "inner": [[0.5] * n, [1.5] * n],
        "wide": [1e300] * n,
        "matrix": [[n] * (n + 1)] * n,
        "words": [["a"] * (n + 1)] * n,
        "lists": [[7] * n, [8]] * n,
        "reals": [[1e300] * n, [2.5]] * n,
    }
    for n in (1, 2, 3)
]
COMMON = {
    "flat": Tensor(shape=(None,), dtype=np.int64),
    "inner": Tensor(shape=(2, None), dtype=np.float32),
    "wide": Tensor(shape=(None,), dtype=np.float64, encoding="bytes"),
    "matrix": Tensor(shape=(None, None), dtype=np.int64, encoding="bytes"),
    "words": Sequence(Sequence(np.str_)),
}
FEATURES = {
    "bucket": {
        "lists": Tensor(shape=(None, None), dtype=np.int64, encoding="bytes"),
        "reals": Tensor(shape=(None, None), dtype=np.float64, encoding="bytes"),
    },
    "ragged": {
        "lists": Sequence(Sequence(np.int64)),
        "reals": Sequence(Sequence(Tensor(shape=(), dtype=np.float64, encoding="bytes"))),
    },
}


@pytest.mark.parametrize("strategy", FEATURES)
def test_tfds_decodes_what_the_loader_does(tmp_path, strategy):
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", ROWS), "--strategy", strategy)
    features = tfds.features.FeaturesDict(COMMON | FEATURES[strategy])
    records = tf.data.TFRecordDataset([folder.path / name for name in shard_bytes(folder)])
    decoded = [
        {k: as_lists(v) for k, v in features.deserialize_example(r).items()} for r in records
    ]
    assert decoded == [{name: row[name] for name in ROWS[0]} for row in rows_of(folder)]
    assert [row["matrix"] for row in decoded] == [row["matrix"] for row in ROWS]
