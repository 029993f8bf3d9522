"""Classifies pictures in aspect buckets: train_photos.py FOLDER."""

import runpy
import sys

import keras

keras.utils.set_random_seed(0)
load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]

image = keras.Input((None, None, 3), dtype="uint8")
mask = keras.Input((None, None), dtype="bool")
scaled = keras.layers.Rescaling(2 / 255, -1)(image)
hidden = keras.layers.Conv2D(8, 3, padding="same", activation="relu")(scaled)
# The mean is over real pixels only, so that a picture's bucket does not change its class.
real = keras.ops.cast(mask, "float32")[..., None]
pooled = keras.ops.sum(hidden * real, (1, 2)) / keras.ops.sum(real, (1, 2))
model = keras.Model([image, mask], keras.layers.Dense(2)(pooled))
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(0.03), loss, metrics=["accuracy"])
keys = {"x": ["image", "image_mask"], "y": "label"}
model.fit(
    load("train", batch_size=8, shuffle=True, **keys),
    validation_data=load("validation", batch_size=8, **keys),
    epochs=4,
    verbose=2,
)
