"""Trains a one-layer language model on packs.

python examples/train_packed.py scratch/packed
"""

import runpy
import sys
from typing import Any

import keras
import tensorflow as tf

IDS, WIDTH, UNITS = 64, 128, 32
loader = runpy.run_path(f"{sys.argv[1]}/loader.py")
keras.utils.set_random_seed(0)


def next_words(batch: dict[str, Any]) -> tuple[Any, Any]:
    ids, segments = batch["input_ids"], batch["input_ids_segment_ids"]
    mask = loader["attention_mask"](segments[:, :-1], causal=True)
    # A sentence's last word does not predict the first of the next, and padding predicts nothing.
    counts = (segments[:, 1:] == segments[:, :-1]) & (segments[:, 1:] > 0)
    inputs = ids[:, :-1], batch["input_ids_positions"][:, :-1], mask
    return inputs, tf.where(counts, ids[:, 1:], -100)


ids, positions = keras.Input((None,), dtype="int64"), keras.Input((None,), dtype="int32")
mask = keras.Input((None, None), dtype="bool")
hidden = keras.layers.Embedding(IDS, UNITS)(ids) + keras.layers.Embedding(WIDTH, UNITS)(positions)
hidden += keras.layers.MultiHeadAttention(2, UNITS // 2)(hidden, hidden, attention_mask=mask)
model = keras.Model((ids, positions, mask), keras.layers.Dense(IDS)(hidden))

loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-100)
model.compile(keras.optimizers.Adam(0.02), loss)
model.fit(
    loader["load"]("train", batch_size=4, shuffle=True).map(next_words),
    validation_data=loader["load"]("validation", batch_size=4).map(next_words),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
