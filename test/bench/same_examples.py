"""same_examples.py FILE OTHER: fails unless two TFRecord files hold the same examples."""

import sys

import tensorflow as tf

for ours, theirs in zip(
    *(tf.data.TFRecordDataset(name).batch(1000) for name in sys.argv[1:]), strict=True
):
    for a, b in zip(ours.numpy(), theirs.numpy(), strict=True):
        assert tf.train.Example.FromString(a) == tf.train.Example.FromString(b)
