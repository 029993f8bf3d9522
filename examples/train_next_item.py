"""Trains a recommender that predicts each user's next item from the earlier ones.

python examples/train_next_item.py scratch/histories
"""

import runpy
import sys

import keras

loader = runpy.run_path(f"{sys.argv[1]}/loader.py")
load, IDS = loader["load"], len(loader["vocabulary"]("item"))
keras.utils.set_random_seed(0)

model = keras.Sequential(
    [
        keras.layers.Embedding(IDS, 32),
        keras.layers.Conv1D(IDS, 3, padding="causal"),
    ]
)
# Padding weighs 0, and so do the items that are only context in their split.
loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")
model.compile(keras.optimizers.Adam(0.01), loss)
keys = {"x": "item", "y": "item", "shift": True}
model.fit(
    load("train", batch_size=16, shuffle=True, **keys),
    validation_data=load("validation", batch_size=64, **keys),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
