"""The inputs and the peers of the transforms' benchmark. A peer prints its seconds, less imports.

transforms.py clips|text PATH          makes an input
transforms.py log-mel|tokenize IN OUT  runs a peer
"""

import sys
import time
import wave
from pathlib import Path

import numpy as np
import tensorflow as tf
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

RATE = 16000
WIDTHS = [200, 400, 600, 800, 1000, 1200, 1600, 2000]


def clips(folder):
    rng = np.random.default_rng(0)
    seconds, number = 0, 0
    while seconds < 3600:
        length = float(np.clip(rng.lognormal(np.log(5), 0.6), 0.5, 20))
        file = Path(folder, f"word{number % 10}", f"{number}.wav")
        file.parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(file), "wb") as clip:
            clip.setparams((1, 2, RATE, 0, "NONE", ""))
            clip.writeframes(rng.integers(-9000, 9000, int(length * RATE), np.int16).tobytes())
        seconds, number = seconds + length, number + 1


def text(file):
    rng = np.random.default_rng(0)
    words = np.array([w for w in sorted(bert().get_vocab()) if w.isalpha() and w.isascii()])
    with open(file, "w") as out:
        for count in np.clip(rng.lognormal(np.log(20), 0.6, 200_000), 1, 120).astype(int):
            print(*rng.choice(words, count), end=".\n", file=out)


def bert():
    return Tokenizer.from_file(hf_hub_download("google-bert/bert-base-uncased", "tokenizer.json"))


def example(**features):
    return tf.train.Example(features=tf.train.Features(feature=features)).SerializeToString()


def ints(values):
    return tf.train.Feature(int64_list=tf.train.Int64List(value=values))


def log_mel(folder, out):
    """The frames are written as raw bytes, which is the quickest way from Python."""
    weights = tf.signal.linear_to_mel_weight_matrix(80, 257, RATE, 80.0, 7600.0)

    def frames_of(file):
        samples = tf.audio.decode_wav(tf.io.read_file(file)).audio[:, 0]
        frames = tf.math.log(tf.abs(tf.signal.stft(samples, 400, 160)) @ weights + 1e-6)
        return frames, tf.strings.split(file, "/")[-2]

    files = tf.data.Dataset.from_tensor_slices(sorted(map(str, Path(folder).glob("*/*.wav"))))
    dataset = files.map(frames_of, num_parallel_calls=tf.data.AUTOTUNE).prefetch(tf.data.AUTOTUNE)
    writers = [tf.io.TFRecordWriter(f"{out}/{width}.tfrecord") for width in WIDTHS]
    for frames, label in dataset.as_numpy_iterator():
        bucket = np.searchsorted(WIDTHS, len(frames))
        padded = np.pad(frames, [(0, WIDTHS[bucket] - len(frames)), (0, 0)])
        audio, label = (
            tf.train.Feature(bytes_list=tf.train.BytesList(value=[value]))
            for value in (padded.tobytes(), label)
        )
        writers[bucket].write(example(audio=audio, label=label, audio_length=ints([len(frames)])))
    for writer in writers:
        writer.close()


def tokenize(file, out):
    """Prints the seconds of tokenizing alone too."""
    tokenizer, lines, alone = bert(), Path(file).read_text().splitlines(), 0
    with tf.io.TFRecordWriter(f"{out}/text.tfrecord") as writer:
        for at in range(0, len(lines), 10_000):
            start = time.perf_counter()
            rows = [row.ids for row in tokenizer.encode_batch_fast(lines[at : at + 10_000])]
            alone += time.perf_counter() - start
            for ids in rows:
                writer.write(example(text=ints(ids)))
    print(alone)


if __name__ == "__main__":
    begun = time.perf_counter()
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
    print(time.perf_counter() - begun)
