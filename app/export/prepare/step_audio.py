"""The steps that take clips: a path, a file's bytes, samples, or a Hugging Face struct."""

from __future__ import annotations

import io
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np


def _clip(row: dict[str, Any], column: str, rate: int, mono: bool, part: dict[str, Any]) -> Any:
    """[samples, channels] at `rate`. Samples that come with no rate are taken to be at that."""
    clip, prefix = row[column], column[: column.rfind("/") + 1]
    if isinstance(clip, Mapping):
        given = (clip.get(key) for key in ("array", "bytes", "path"))
        clip, prefix = next(own for own in given if own is not None), f"{column}/"
    rates = [row.get(f"{column} rate"), part.get("from")]
    rates += [row.get(prefix + key) for key in ("sampling_rate", "sample_rate")]
    own_rate = next((int(own) for own in rates if own), rate)
    if isinstance(clip, (str, bytes, os.PathLike)):
        import soundfile

        with io.BytesIO(clip) if isinstance(clip, bytes) else open(clip, "rb") as file:
            try:
                clip, own_rate = soundfile.read(file, dtype="float32")
            except soundfile.LibsndfileError as error:
                raise ValueError(f"{column!r} is no audio: {error.error_string}") from error
    samples = np.asarray(clip)
    # Integers are 16-bit PCM, and a matrix has at most 8 channels.
    samples = (samples if samples.dtype.kind == "f" else samples / 2**15).astype(np.float32)
    samples = (
        samples[:, None] if samples.ndim == 1 else samples.T if samples.shape[1] > 8 else samples
    )
    start, end, duration = (row.get(part.get(key, "")) for key in ("start", "end", "duration"))
    if any(own is not None for own in (start, end, duration)):
        start, whole = start or 0, len(samples) / own_rate
        end = start + duration if end is None and duration is not None else end
        end = whole if end in (None, -1) else end
        if not (0 <= start < min(end, whole) and end <= whole + 0.5):
            raise ValueError(f"{start} s to {end} s is no part of a recording of {whole} s.")
        samples = samples[int(start * own_rate + 0.5) : int(end * own_rate + 0.5)]
    samples = samples.mean(1, keepdims=True) if mono else samples
    if own_rate == rate:
        return samples
    import samplerate

    # Silence after the clip lets its end out of the filter.
    padded = np.pad(samples, [(0, own_rate // 20 + 1), (0, 0)])
    resampled = samplerate.resample(padded, rate / own_rate, "sinc_medium")
    return resampled[: math.ceil(len(samples) * rate / own_rate)]


# <audio>
def _audio(row: dict[str, Any], column: str, rate: int, mono: bool = False, **part: Any) -> None:
    if row.get(column) is not None:
        samples = _clip(row, column, rate, mono, part)
        row[column] = samples[:, 0] if samples.shape[1] == 1 else samples
        row[f"{column} rate"] = rate


# </audio>
# <log_mel>
def _log_mel(
    row: dict[str, Any],
    column: str,
    rate: int,
    window: float,
    hop: float,
    bands: int,
    low: float,
    high: float,
    power: int,
    **part: Any,
) -> None:
    """As tf.signal defines it: a Hann window, the HTK scale, and no padding at the ends."""
    if row.get(column) is None:
        return
    samples = _clip(row, column, rate, True, part)[:, 0]
    length, stride = (int(rate * milliseconds / 1000 + 0.5) for milliseconds in (window, hop))
    size = 2 ** math.ceil(math.log2(length))
    frames = samples[np.arange(0, len(samples) - length + 1, stride)[:, None] + np.arange(length)]
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(length) / (length - length % 2))
    mels = np.log1p(np.r_[low, high, np.fft.rfftfreq(size, 1 / rate)] / 700)
    places = (mels[2:, None] - mels[0]) / (mels[1] - mels[0]) * (bands + 1)
    filters = np.maximum(0, 1 - abs(places - np.arange(1, bands + 1)))
    filters[0] = 0
    row[column] = np.log(abs(np.fft.rfft(frames * hann, size)) ** power @ filters + 1e-6)


# </log_mel>
