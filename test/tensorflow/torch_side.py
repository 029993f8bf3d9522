"""Runs where there is PyTorch and no TensorFlow, and prints a pickle of what it read."""

import importlib.util
import json
import pickle
import sys
from pathlib import Path

import torch


def module_in(folder):
    spec = importlib.util.spec_from_file_location("torch_dataset", folder / "torch_dataset.py")
    module = sys.modules["torch_dataset"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def rows_in(batches):
    return [dict(zip(b, row)) for b in batches for row in zip(*map(plain, b.values()))]


def rows(*folders):
    modules = map(module_in, folders)
    return [{split: rows_in(own.load(split, 3)) for split in own.SHARDS} for own in modules]


def epochs(folder):
    batches = module_in(folder).load(batch_tokens=24, shuffle=True, seed=3, num_workers=2)
    shapes = [list(batch["ids"].shape) for batch in batches]
    return len(batches), shapes, [[row["id"] for row in rows_in(batches)] for _ in range(2)]


def whole_batches(folder):
    batches = module_in(folder).load(batch_size=4, drop_last=True)
    return len(batches), [len(batch["id"]) for batch in batches]


def loaded(calls):
    def as_arrays(own):
        if isinstance(own, dict):
            return {name: as_arrays(item) for name, item in own.items()}
        return tuple(map(as_arrays, own)) if isinstance(own, (list, tuple)) else own.numpy()

    return [
        [as_arrays(batch) for batch in module_in(Path(folder)).load(**call)]
        for folder, call in pickle.loads(calls.read_bytes())
    ]


def by_index(folder):
    """The tfrecord package starts at a random record of the index, and so needs it to be right."""
    from tfrecord.torch.dataset import TFRecordDataset

    shards = json.loads((folder / "manifest.json").read_text())["shards"]
    paths = [str(folder / shard["name"]) for shard in shards]
    readers = [TFRecordDataset(path, f"{path}.index", {"id": "int"}) for path in paths]
    loaders = [torch.utils.data.DataLoader(own, num_workers=2) for own in readers]
    return [row["id"].item() for loader in loaders for row in loader]


def failure(folder):
    try:
        rows(folder)
    except OSError as error:
        return str(error)


def attention(folder):
    module = module_in(folder)
    ids = next(iter(module.load(batch_size=2)))["ids_segment_ids"]
    return ids.tolist(), module.attention_mask(ids, causal=True).tolist()


assert importlib.util.find_spec("tensorflow") is None
sys.stdout.buffer.write(pickle.dumps(globals()[sys.argv[1]](*map(Path, sys.argv[2:]))))
