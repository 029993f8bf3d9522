"""seeds.py FOLDER: sound inputs for each fuzzer to start from, in a folder of its name."""

import io
import pickle
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf


def feature(kind, *values):
    return tf.train.Feature(**{f"{kind}_list": {"value": values}})


def examples():
    plain = {
        "a": feature("int64", 1, -1),
        "b": feature("float", 0.5),
        "c": feature("bytes", b"x"),
        "d": tf.train.Feature(),
    }
    yield tf.train.Example(features={"feature": plain}).SerializeToString()
    steps = {"a": tf.train.FeatureList(feature=[feature("float", 1, 2), feature("float", 3)])}
    yield tf.train.SequenceExample(
        context={"feature": plain}, feature_lists={"feature_list": steps}
    ).SerializeToString()
    for value in [[[1, 2], [3, 4]], [0.5], [["a", "bc"]], [True], np.zeros([0, 3], np.float16)]:
        tensor = tf.io.serialize_tensor(value).numpy()
        yield tensor
        yield tf.train.Example(
            features={"feature": {"a": feature("bytes", tensor)}}
        ).SerializeToString()


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def objects(*items):
    array = np.empty(len(items), object)
    array[:] = items
    return array


ARRAYS = [
    np.arange(6).reshape(2, 3),
    np.asfortranarray(np.ones([2, 3, 2], ">f4")),
    np.array([["a", "é"]]),
    np.array([b"ab", b""]),
    np.zeros([2, 0], bool),
    np.float16(1),
]
OBJECTS = [
    objects([5], [6, 7], None),
    objects(np.arange(2), np.arange(3)),
    objects(([1, 2], 0.5), ([3], np.float32(1))),
    objects({"a": "é", "b": [b"x", 2**70, True]}, {"a": ""}),
    np.array({"x": [[1], [2, 3]], "y": np.ones([2, 2], order="F")}),
]
CELLS = [
    "[1, 2]\0[]\0\0[None, 3.5e2]",
    "['ok', \"don't\", '\\u00e9\\x41']",
    "[np.int64(3), np.float32(nan)]\0[array([1, 2], dtype=int32)]",
    "[[ 7  12]\n [ 3 -4.]]\0[0 1 ... 9]",
    "0042\0True\0-1.5\0" + "9" * 20,
    '1,x,2.5\r\n12345678901,"a ""b""\nc",NA\n\n-1,, "0,5"\n',
]
JSON = [
    '{"a":[1,2.5,null],"c":{"d":["x\\n"]}}\n{"a":[NaN],"b":true}',
    "[[1,2],0]\n[[],18446744073709551615]",
]
LITERALS = [
    "[([[101, 102], [1, 1]], 1), ([[], []], 0)]",
    "data = [{'a': np.array([1., 2.], dtype=float32), 'b': u'\\xe9', 'c': None}]",
    "{'x': [b'a', \"b\"], 1: (True, -inf)}\n{'x': [], 1: (False, .5)}",
]
# After the column's type come pages, as fuzzPages takes them.
PAGES = [
    b"\x02\0\0\2\0abcdefgh||\0\0\4\x10\x10\x0cabcd\x21\x04",
    b"\x01\0\0\x08\0\xa5||\0\3\x08\0\2\0\0\0\x10\1",
    b"\x30\2\0\1\0\2\0\0\0ab" + b"||\0\x08\x08\0\2\0\0\0\3\x6d\1\x10\0" * 2,
    b"\x17\2\0\1\0abcdefgh" + b"||\3\x08\x08\0\3\x6c\x10\2\1\3\0" * 2,
    b"\x1e" + b"\0\0\4\0\3\0\0\0\3\x18\0\4\0\0\0\3\x25\3\0abcd||" * 3,
]
RECORDS = list(examples())
SEEDS = {
    # The addon's fuzzer takes its options from the first byte.
    "tfrecord": [b"\0a||bc||"],
    "example": [b"\0" + record + b"||" + record for record in RECORDS],
    "cells": [b"\0" + cells.encode() for cells in CELLS],
    "json": [b"\0" + text.encode() for text in JSON],
    "pages": PAGES,
    "npy": [
        *(saved(np.save, own) for own in ARRAYS),
        saved(np.savez, x=ARRAYS[0], y=[0, 1]),
        saved(np.savez_compressed, x=OBJECTS[0]),
    ],
    "pickle": [pickle.dumps(own, protocol) for own in OBJECTS for protocol in (2, 4, 5)],
    "literal": [text.encode() for text in LITERALS],
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True)
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)
