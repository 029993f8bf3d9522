"""A damaged shard fails `verify` and the loader, and is never read short."""

import shutil
import struct

import pytest
import tensorflow as tf

from driver import convert, hemline, open_folder, write_jsonl


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 4
    path.write_bytes(data)


def cut_at_a_record(path):
    """A compressed file is cut in the middle."""
    data = path.read_bytes()
    path.write_bytes(data[: min(16 + struct.unpack("<Q", data[:8])[0], len(data) // 2)])


def cut_its_last_bytes(path):
    path.write_bytes(path.read_bytes()[:-3])


def empty(path):
    path.write_bytes(b"")


def remove(path):
    path.unlink()


@pytest.mark.parametrize(
    "flags",
    [
        "--strategy pad",
        "--buckets 2 --compression gzip",
        "--strategy pack --store compact",
        "--strategy ragged --compression zlib",
    ],
)
def test_damage_is_an_error(tmp_path, flags):
    rows = [{"x": list(range(1 + n % 9)), "id": n} for n in range(40)]
    sound = convert(write_jsonl(tmp_path / "rows.jsonl", rows), "--shard-size", 8, *flags.split())
    name = sound.manifest["shards"][1]["name"]
    for at, damage in enumerate([flip, cut_at_a_record, cut_its_last_bytes, empty, remove]):
        folder = open_folder(shutil.copytree(sound.path, tmp_path / damage.__name__))
        made_before = folder.load(batch_size=4, shuffle=at % 2 == 1)
        damage(folder.path / name)
        assert name in hemline("verify", folder.path, status=1)
        with pytest.raises((OSError, tf.errors.OpError)):
            list(folder.load(shuffle=at % 2 == 0))
        # Compressed data that lacks only its trailer still has every record.
        if damage is not cut_its_last_bytes:
            with pytest.raises(tf.errors.OpError):
                list(made_before)
