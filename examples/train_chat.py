"""Trains a one-layer language model on the assistant's turns of packed chats.

python examples/train_chat.py scratch/chats
"""

import runpy
import sys
from typing import Any

import keras

IDS, WIDTH, UNITS = 49152, 256, 16
loader = runpy.run_path(f"{sys.argv[1]}/loader.py")
keras.utils.set_random_seed(0)


def next_tokens(batch: dict[str, Any]) -> tuple[Any, Any]:
    # A chat never starts with a trained token, so no target reaches into the next chat of a pack.
    mask = loader["attention_mask"](batch["input_ids_segment_ids"][:, :-1], causal=True)
    inputs = batch["input_ids"][:, :-1], batch["input_ids_positions"][:, :-1], mask
    return inputs, batch["labels"][:, 1:]


ids, positions = keras.Input((None,), dtype="int64"), keras.Input((None,), dtype="int32")
mask = keras.Input((None, None), dtype="bool")
hidden = keras.layers.Embedding(IDS, UNITS)(ids) + keras.layers.Embedding(WIDTH, UNITS)(positions)
hidden += keras.layers.MultiHeadAttention(2, UNITS // 2)(hidden, hidden, attention_mask=mask)
model = keras.Model((ids, positions, mask), keras.layers.Dense(IDS)(hidden))

loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-100)
model.compile(keras.optimizers.Adam(0.05), loss)
model.fit(
    loader["load"]("train", batch_size=1, shuffle=True).map(next_tokens),
    validation_data=loader["load"]("validation", batch_size=1).map(next_tokens),
    epochs=2,
    shuffle=False,  # The loader has done it.
    verbose=2,
)
