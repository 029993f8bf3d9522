"""train.py FOLDER: one epoch of a small causal transformer. Prints its steps and seconds.

Each strategy gets the same budget of cells a batch, and the time includes tracing.
"""

import runpy
import sys
import time

import keras
import tensorflow as tf

VOCABULARY, CLASSES, WIDTH, SIZE, BATCH_TOKENS = 4096, 64, 256, 64, 8192


def make_model():
    ids, positions = (keras.Input([None], dtype="int32") for _ in range(2))
    mask = keras.Input([None, None], dtype="bool")
    x = keras.layers.Embedding(VOCABULARY, SIZE)(ids) + keras.layers.Embedding(WIDTH, SIZE)(
        positions
    )
    x = keras.layers.LayerNormalization()(
        x + keras.layers.MultiHeadAttention(2, SIZE // 2)(x, x, attention_mask=mask)
    )
    x += keras.layers.Dense(SIZE)(keras.layers.Dense(4 * SIZE, "relu")(x))
    return keras.Model([ids, positions, mask], keras.layers.Dense(CLASSES)(x))


def example(batch):
    """The task is a class of the next token. Padded rows are packs of one sequence."""
    ids = tf.cast(batch["input_ids"], tf.int32) % VOCABULARY
    segments = batch.get("input_ids_segment_ids", tf.cast(batch["input_ids_mask"], tf.int32))
    places = tf.range(tf.shape(ids)[1])
    positions = batch.get("input_ids_positions", places + tf.zeros_like(ids))
    mask = (segments[:, :, None] == segments[:, None]) & (places[:, None] >= places)
    following = tf.pad(segments[:, 1:], [[0, 0], [0, 1]])
    weights = tf.cast((following == segments) & (segments > 0), tf.float32)
    return (ids, positions, mask), tf.roll(ids, -1, 1) % CLASSES, weights


def main(folder):
    keras.utils.set_random_seed(0)
    load = runpy.run_path(f"{folder}/loader.py")["load"]
    model = make_model()
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    start = time.perf_counter()
    batches = load(batch_tokens=BATCH_TOKENS, shuffle=True).map(example)
    (loss,) = model.fit(batches, verbose=0, shuffle=False).history["loss"]
    assert 0 < loss < 10
    print(len(batches), time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1])
