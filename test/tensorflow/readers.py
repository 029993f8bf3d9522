"""Other readers of a folder, each compared with its loader."""

import numpy as np
import tensorflow_datasets as tfds

from driver import as_bag, as_lists, canonical, in_python, rows_of
from reference import leaves

# TFDS would otherwise ask a cloud bucket about the data set's name.
tfds.core.utils.gcs_utils._is_gcs_disabled = True
UNREADABLE = ("uint32", "uint64")


def splits_of(folder):
    return sorted({shard["split"] for shard in folder.manifest["shards"]})


def check_tfds(folder):
    """TFDS gives every column as it is stored, which under compact is without its padding."""
    builder = tfds.builder_from_directory(folder.path)
    storage = folder.manifest["storage"]
    assert sorted(builder.info.splits) == splits_of(folder)
    for split in splits_of(folder):
        read = [
            {name: as_lists(tensor) for name, tensor in example.items()}
            for example in builder.as_dataset(split=split)
        ]
        loaded = rows_of(folder, split)
        assert builder.info.splits[split].num_examples == len(read)
        for column in storage["columns"]:
            padding = column.get("padding")
            tensors = [column[key]["name"] for key in ("values", "valid") if key in column]
            if column["values"]["encoding"] == "raw" and column["values"]["dtype"] in UNREADABLE:
                name = tensors.pop(0)
                assert any(f'leaves out "{name}"' in text for text in folder.manifest["notices"])
            assert {*tensors, *([padding["length"]] if padding else [])} <= set(read[0])
            for row in read + loaded if padding else []:
                for lists in padding["rowLengths"]:
                    row[lists["name"]] = leaves(row[lists["name"]])
            for name in tensors if padding and storage.get("compact") else []:
                for row in loaded:
                    row[name] = real_cells(row[name], row[padding["mask"]], column, folder)
                for row in read:
                    row[name] = leaves(row[name])
        names = set(read[0]) - {storage.get("segmentLengths"), storage.get("secondSegmentLengths")}
        assert as_bag({k: row[k] for k in names} for row in read) == as_bag(
            {k: row[k] for k in names} for row in loaded
        )


def real_cells(padded, mask, column, folder):
    (planned,) = [c for c in folder.manifest["schema"] if c["name"] == column["values"]["name"]]
    cells = np.array(padded, object)
    shape = planned["shape"] if None in planned["shape"] else [None, *planned["shape"]]
    above = max(planned["jagged"], default=0)
    spread = [n if shape[at] is None or at < above else 1 for at, n in enumerate(cells.shape)]
    return cells[np.broadcast_to(np.reshape(mask, spread), cells.shape)].tolist()


def in_torch(*args):
    return in_python("HEMLINE_TORCH_PYTHON", "torch_side.py", *args)


def check_torch(folders):
    """Each must have been exported."""
    for folder, splits in zip(folders, in_torch("rows", *(f.path for f in folders)), strict=True):
        for split in splits_of(folder):
            got, expected = splits[split], rows_of(folder, split)
            assert as_bag(got) == as_bag(expected), folder.manifest["sources"]
            if len(folder.manifest["plan"]["buckets"]) == 1:
                assert canonical(got) == canonical(expected)
