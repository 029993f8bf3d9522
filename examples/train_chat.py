"""Trains a one-layer language model on the assistant's turns of packed chats.

python examples/train_chat.py scratch/chats
"""

import runpy
import sys

import keras

IDS, WIDTH, UNITS = 49152, 256, 16
loader = runpy.run_path(f"{sys.argv[1]}/loader.py")
keras.utils.set_random_seed(0)

ids, positions = keras.Input((None,), dtype="int64"), keras.Input((None,), dtype="int32")
segments = keras.Input((None,), dtype="int32")
mask = keras.layers.Lambda(loader["attention_mask"], arguments={"causal": True})(segments)
hidden = keras.layers.Embedding(IDS, UNITS)(ids) + keras.layers.Embedding(WIDTH, UNITS)(positions)
hidden += keras.layers.MultiHeadAttention(2, UNITS // 2)(hidden, hidden, attention_mask=mask)
model = keras.Model((ids, positions, segments), keras.layers.Dense(IDS)(hidden))

loss = keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")
model.compile(keras.optimizers.Adam(0.05), loss)
inputs = ["input_ids", "input_ids_positions", "input_ids_segment_ids"]
keys = {"x": inputs, "y": "labels", "shift": True}
model.fit(
    loader["load"]("train", batch_size=1, shuffle=True, **keys),
    validation_data=loader["load"]("validation", batch_size=1, **keys),
    epochs=2,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
