"""Stands for what Hemline writes at the top of prepare.py, so that the modules can be checked."""

from __future__ import annotations

from typing import Any

LAYOUT: dict[str, dict[str, Any]] = {}
WIDTHS: list[list[int]] = []
LIMITS: list[int | None] = []
OVERFLOW = "error"
OVERLAP = 0
MULTIPLE_OF = 1
FILLS_NULLS = False
ROLES: dict[str, str] = {}
_steps: Any = None
