"""The folder's files, as far as they were known at the export."""

from __future__ import annotations

from typing import Any

# <spec>
PIPELINE_HEAD = ""
PIPELINE_TAIL = ""
LOADER_HEAD = ""
LOADER_TAIL = ""
FIXED_FILES: dict[str, str] = {}
DATASET_INFO: dict[str, Any] | None = None
# </spec>
