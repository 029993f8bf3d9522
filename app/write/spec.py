"""Stands for what Hemline writes at the top of each reader, so that the modules can be checked."""

from __future__ import annotations

from typing import Any

COMPRESSION = ""
SHUFFLE_BYTES = RECORD_OVERHEAD_BYTES = MOST_OPEN_SHARDS = 0
SAMPLE_WEIGHT = "sample_weight"
SHARD_FOLDER = "."
WIDTHS: list[int] = []
BUCKETS = 1
SHARDS: dict[str, list[tuple[str, int, int, int]]] = {}
FEATURES: list[dict[str, Any]] = []
MASKS: list[dict[str, Any]] = []
IMAGES: list[dict[str, Any]] = []
SEGMENTS: list[dict[str, Any]] = []
COLUMNS: dict[str, dict[str, Any]] = {}
DECODERS: dict[str, list[dict[str, Any]]] = {}

# Each reader defines these in its own framework.
_OPS: Any = None
_read_text: Any = None
load: Any = None
