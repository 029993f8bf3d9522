"""Trains a word classifier on bucketed log-mel frames.

python examples/train_speech.py scratch/speech
"""

import runpy
import sys

import keras

BANDS, WORDS = 80, 4
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
keras.utils.set_random_seed(0)

frames, mask = keras.Input((None, BANDS)), keras.Input((None,), dtype="bool")
hidden = keras.layers.Conv1D(32, 9, padding="same", activation="relu")(frames)
# With the mask, a clip's mean is the same in a bucket of any width.
mean = keras.layers.GlobalAveragePooling1D()(hidden, mask=mask)
model = keras.Model((frames, mask), keras.layers.Dense(WORDS)(mean))

loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(0.003), loss, metrics=["accuracy"])
keys = {"x": ["audio", "audio_mask"], "y": "label"}
model.fit(
    load("train", batch_size=8, shuffle=True, **keys),
    validation_data=load("validation", batch_size=8, **keys),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
