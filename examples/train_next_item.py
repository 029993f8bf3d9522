"""Trains a recommender that predicts each user's next item from the earlier ones.

python examples/train_next_item.py scratch/histories
"""

import runpy
import sys
from typing import Any

import keras

# The 40 items have the ids from 2, after those for padding and for unknown items.
IDS = 42
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
keras.utils.set_random_seed(0)


def shifted(batch: dict[str, Any]) -> tuple[Any, Any, Any]:
    """`scored` is false on padding, and on the items that are only context in this split."""
    weights = keras.ops.cast(batch["scored"][:, 1:], "float32")
    return batch["item"][:, :-1], batch["item"][:, 1:], weights


model = keras.Sequential(
    [
        keras.layers.Embedding(IDS, 32),
        keras.layers.Conv1D(IDS, 3, padding="causal"),
    ]
)
loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")
model.compile(keras.optimizers.Adam(0.01), loss)
model.fit(
    load("train", batch_size=16, shuffle=True).map(shifted),
    validation_data=load("validation", batch_size=64).map(shifted),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
