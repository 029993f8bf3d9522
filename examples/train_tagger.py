"""Trains a tagger on bucketed BERT ids.

python examples/train_tagger.py scratch/tagged
"""

import runpy
import sys

import keras

BERT_IDS, TAGS = 30_522, 11
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
keras.utils.set_random_seed(0)

model = keras.Sequential(
    [
        keras.layers.Embedding(BERT_IDS, 16),
        keras.layers.Conv1D(32, 3, padding="same", activation="relu"),
        keras.layers.Dense(TAGS),
    ]
)
# Special tokens, a word's later pieces and the padding all weigh 0.
loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")
model.compile(keras.optimizers.Adam(0.01), loss)
keys = {"x": "words", "y": "tags"}
model.fit(
    load("train", batch_size=16, shuffle=True, **keys),
    validation_data=load("validation", batch_size=16, **keys),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
