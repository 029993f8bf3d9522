"""Trains a model that tells from a window of sensor readings how many cycles an engine has left.

python examples/train_cycles_left.py scratch/windows
"""

import runpy
import sys

import keras

load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]
keras.utils.set_random_seed(0)

model = keras.Sequential(
    [
        keras.layers.Conv1D(16, 5, activation="relu"),
        keras.layers.GlobalAveragePooling1D(),
        keras.layers.Dense(1),
        keras.layers.Rescaling(100),
    ]
)
model.compile(keras.optimizers.Adam(0.003), "mse")
keys = {"x": "x", "y": "target"}
model.fit(
    load("train", batch_size=64, shuffle=True, **keys),
    validation_data=load("validation", batch_size=64, **keys),
    epochs=5,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
