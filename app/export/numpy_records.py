"""Decodes a record into NumPy arrays, with the keys and shapes of loader.py."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from model_inputs import _ModelInputs
from spec import COLUMNS, FEATURES, IMAGES, MASKS, SEGMENTS


def _fields(message: memoryview) -> Iterator[memoryview]:
    """The fields of a protocol buffer in which each has a one-byte tag and a length."""
    at = 0
    while at < len(message):
        size = shift = 0
        while True:
            at += 1
            size |= (message[at] & 127) << shift
            shift += 7
            if message[at] < 128:
                break
        yield message[at + 1 : at + 1 + size]
        at += 1 + size


def _features(record: memoryview) -> dict[str, list[memoryview]]:
    """By key, a feature's strings, or the one run of its packed numbers."""
    entries = (_fields(entry) for entry in _fields(next(_fields(record))))
    return {str(key, "utf-8"): list(_fields(next(_fields(value)))) for key, value in entries}


def _flat(parts: list[Any], encoding: str = "int64", dtype: str = "int64") -> Any:
    if encoding == "bytes":
        return np.array([bytes(part) for part in parts], object)
    data = bytearray().join(parts)
    if encoding != "int64" or not data:
        return np.frombuffer(data, np.dtype(dtype).newbyteorder("<"))
    digits = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(digits < 128) + 1
    starts = np.concatenate([[0], ends[:-1]])
    shifts = 7 * (np.arange(len(digits)) - np.repeat(starts, ends - starts))
    shifted = (digits & 127).astype(np.uint64) << shifts.astype(np.uint64)
    return np.add.reduceat(shifted, starts).astype(dtype)


def _pad_value(feature: dict[str, Any]) -> Any:
    """The pad value in its column's dtype. `feature` has it as a record would."""
    pad, encoding, dtype = feature["pad"], feature["encoding"], feature["dtype"]
    if encoding in ("bytes", "raw"):
        return _flat([pad], encoding, dtype).reshape(())
    return np.array(pad, np.int64 if encoding == "int64" else np.float32).astype(dtype)


# <padded>
def _example(
    stored: dict[str, list[memoryview]], bucket: int, inputs: _ModelInputs
) -> dict[str, Any]:
    out, features = {}, inputs.among(FEATURES)
    for feature in features:
        values = _flat(stored[feature["key"]], feature["encoding"], feature["dtype"])
        shape = [-1] if "pad" in feature else feature["shapes"][bucket]
        out[feature["name"]] = values.reshape(shape)
    # <images>
    for image in inputs.among(IMAGES):
        out[image["name"]] = _decode_image(out[image["name"]].item(), image, bucket)
    # </images>
    reals = {}
    for mask in inputs.among(MASKS):
        real = reals[mask["column"]] = _real(out, mask, mask["shapes"][bucket])
        out[mask["name"]] = real.any(tuple(set(range(real.ndim)) - set(mask["axes"])))
    # <compact>
    for feature in (feature for feature in features if "pad" in feature):
        padded = np.full(feature["shapes"][bucket], _pad_value(feature))
        padded[np.broadcast_to(reals[feature["column"]], padded.shape)] = out[feature["name"]]
        out[feature["name"]] = padded
    # </compact>
    # <pack>
    for group in (group for group in SEGMENTS if inputs.columns.intersection(group["columns"])):
        lengths = _flat(stored[group["lengths"]])
        real = out[COLUMNS[min(inputs.columns.intersection(group["columns"]))]["mask"]]
        ids, positions = np.zeros((2, len(real)), np.int32)
        ids[real] = np.repeat(np.arange(len(lengths)) + 1, lengths)
        positions[real] = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        out |= dict.fromkeys(group["ids"], ids) | dict.fromkeys(group["positions"], positions)
    # </pack>
    return out


def _real(out: dict[str, Any], mask: dict[str, Any], shape: list[int]) -> Any:
    """True over real values, with a length of 1 on the axes that make no difference to that."""
    real = np.ones([n if axis in mask["axes"] else 1 for axis, n in enumerate(shape)], bool)
    for at, axis in enumerate(mask["ragged"]):
        jagged = axis in mask["row_lengths"]
        length = out[mask["row_lengths"][axis]] if jagged else out[mask["length"]].reshape(-1)[at]
        places = np.arange(shape[axis])[:: -1 if mask["left"] else 1]
        places = places.reshape([-1] + [1] * (len(shape) - 1 - axis))
        real &= places < length.reshape(length.shape + (1,) * (len(shape) - length.ndim))
    return real


# </padded>
# <images>
def _decode_image(file: bytes, image: dict[str, Any], bucket: int) -> Any:
    """Decodes an image file, which needs Pillow, and pads it."""
    from io import BytesIO

    from PIL import Image

    pixels = np.atleast_3d(np.asarray(Image.open(BytesIO(file))))
    spare = np.subtract(image["shapes"][bucket], pixels.shape)
    sides = [(count, 0) if image["left"] else (0, count) for count in spare]
    return np.pad(pixels, sides, constant_values=image["pad"])


# </images>
# <ragged>
def _example(  # type: ignore[no-redef]
    stored: dict[str, list[memoryview]], bucket: int, inputs: _ModelInputs
) -> dict[str, Any]:
    out = {}
    for feature in inputs.among(FEATURES):
        values = _flat(stored[feature["key"]], feature["encoding"], feature["dtype"])
        shape = [-1 if length is None else length for length in feature["shape"]]
        if feature["shape_key"] is not None:
            values = values.reshape(_flat(stored[feature["shape_key"]]))
        else:
            values = values.reshape(
                [-1, *shape[len(feature["row_lengths"]) + 1 :]] if feature["row_lengths"] else shape
            )
            for key in reversed(feature["row_lengths"]):
                lengths = _flat(stored[key])
                values = [values[end - n : end] for n, end in zip(lengths, lengths.cumsum())]
        out[feature["name"]] = values
    return out


# </ragged>
