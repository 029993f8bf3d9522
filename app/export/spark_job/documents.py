"""The files that stand beside the shards."""

from __future__ import annotations

import json
import re
from typing import Any

from .plan import MANIFEST, SHARES
from .shards import Shard
from .texts import DATASET_INFO, FIXED_FILES, LOADER_HEAD, LOADER_TAIL, PIPELINE_HEAD, PIPELINE_TAIL


def final_names(shards: list[Shard], splits: list[str]) -> list[tuple[Shard, str]]:
    """`shards` are in the order of their rows, which then holds within each split and bucket."""
    named = []
    for split in splits:
        own = sorted((one for one in shards if one.split == split), key=lambda one: one.bucket)
        for number, shard in enumerate(own):
            name = f"{MANIFEST['name']}-{split}.tfrecord-{number:05}-of-{len(own):05}"
            named.append((shard, name))
    return named


def shard_entry(shard: Shard, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "split": shard.split,
        "bucket": shard.bucket,
        "records": shard.records,
        "bytes": shard.size_bytes,
        "checksum": f"crc32c:{shard.checksum:08x}",
    }


def yaml_string(text: str) -> str:
    """JSON leaves some characters as they are that YAML 1.1 refuses or takes for line breaks."""
    unsafe = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
    return re.sub(unsafe, lambda one: f"\\u{ord(one[0]):04x}", json.dumps(text, ensure_ascii=False))


def pipeline_text(sources: list[dict[str, Any]]) -> str:
    """It names each file, so the job can be repeated whatever else comes into their folders."""
    paths: dict[str, list[str]] = {"train": []}
    for source in sources:
        paths.setdefault(source["split"], []).append(yaml_string(source["path"]))
    training = paths.pop("train")
    lines = ["sources:" if training else "sources: []", *(f"  - {path}" for path in training)]
    if SHARES or paths:
        lines += ["split:", *(f"  {yaml_string(name)}: {share}" for name, share in SHARES.items())]
    for split, own in paths.items():
        lines += [f"  {yaml_string(split)}:", *(f"    - {path}" for path in own)]
    return PIPELINE_HEAD + "\n".join([*lines, "split-by-name: false", PIPELINE_TAIL])


def loader_text(shards: dict[str, list[dict[str, Any]]]) -> str:
    lines = ["{"]
    for split, own in shards.items():
        lines.append(f'    "{split}": [')
        lines += ['        ("{name}", {bucket}, {records}, {bytes}),'.format(**one) for one in own]
        lines.append("    ],")
    return LOADER_HEAD + "\n".join([*lines, "}"]) + LOADER_TAIL


def json_text(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def folder_texts(manifest: dict[str, Any]) -> dict[str, str]:
    """By the name of each file, its text. The manifest is the last."""
    shards: dict[str, list[dict[str, Any]]] = {
        own["name"]: [] for own in manifest["plan"]["splits"]
    }
    for shard in manifest["shards"]:
        shards[shard["split"]].append(shard)
    texts = {name: json_text(json.loads(text)) for name, text in FIXED_FILES.items()}
    if DATASET_INFO:
        splits = [
            {
                "name": split,
                "shardLengths": [str(one["records"]) for one in own],
                "numBytes": str(sum(one["bytes"] for one in own)),
                "filepathTemplate": "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}",
            }
            for split, own in shards.items()
            if own
        ]
        texts["dataset_info.json"] = json_text({**DATASET_INFO, "splits": splits})
    return {
        **texts,
        "pipeline.yaml": pipeline_text(manifest["sources"]),
        "loader.py": loader_text(shards),
        "manifest.json": json_text(manifest),
    }
