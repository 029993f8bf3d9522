"""The step image, which takes a path, a file's bytes, pixels, or a Hugging Face struct."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from prepare_values import _plain


def _image(
    row: dict[str, Any],
    column: str,
    longest: int | None = None,
    height: int | None = None,
    width: int | None = None,
    gray: bool = False,
    boxes: str | None = None,
) -> None:
    given: Any = row.get(column)
    if given is None:
        return
    given = given.get("bytes") or given["path"] if isinstance(given, Mapping) else given
    if isinstance(given, (np.ndarray, list)):
        pixels = np.asarray(given, np.uint8)
        given = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    if not isinstance(given, Image.Image):
        given = Image.open(io.BytesIO(given) if isinstance(given, bytes) else given)
    image = ImageOps.exif_transpose(given)
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    # Transparent pixels are laid on white, and rounded down as they were for training.
    rgba = np.asarray(image.convert("RGBA"), np.uint16)
    on_white = (rgba[..., :3] * rgba[..., 3:] + 255 * (255 - rgba[..., 3:])) // 255
    image = Image.fromarray(on_white.astype(np.uint8)).convert("L" if gray else "RGB")
    scale = min(1, longest / max(image.size)) if longest else 1
    scale = width / image.width if width else height / image.height if height else scale
    # The small addition keeps an exact half from being rounded down.
    follows = [max(1, int(side * scale + 0.5 + 1e-9)) for side in image.size]
    size = width or follows[0], height or follows[1]
    row[column] = np.atleast_3d(np.asarray(image.resize(size, Image.Resampling.BILINEAR)))
    if boxes is not None and row.get(boxes) is not None:
        corners = np.array(_plain(row[boxes]), np.float32)
        factors = np.tile(np.divide(size, image.size), 2)
        row[boxes] = corners * factors if corners.size else corners
