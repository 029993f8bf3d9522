"""Trains a tagger on bucketed BERT ids.

python examples/train_tagger.py scratch/tagged
"""

import runpy
import sys
from typing import Any

import keras

BERT_IDS, TAGS = 30_522, 11
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
keras.utils.set_random_seed(0)


def pair(batch: dict[str, Any]) -> tuple[Any, Any]:
    return batch["words"], batch["tags"]


model = keras.Sequential(
    [
        keras.layers.Embedding(BERT_IDS, 16),
        keras.layers.Conv1D(32, 3, padding="same", activation="relu"),
        keras.layers.Dense(TAGS),
    ]
)
# Special tokens, a word's later pieces and the padding all have the tag -100.
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-100)
model.compile(keras.optimizers.Adam(0.01), loss)
model.fit(
    load("train", batch_size=16, shuffle=True).map(pair),
    validation_data=load("validation", batch_size=16).map(pair),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
