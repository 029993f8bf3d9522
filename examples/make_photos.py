"""Writes generated pictures of mixed sizes: make_photos.py FOLDER.

FOLDER/photos has a folder for each of two classes, and FOLDER/detection has the same pictures'
shapes as COCO boxes.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

CLASSES = {"oranges": (235, 140, 30), "plums": (110, 50, 150)}
SIZES = [(320, 240), (240, 320), (300, 300), (400, 180), (480, 360)]


def picture(draw: random.Random, name: str) -> tuple[Image.Image, list[list[int]]]:
    """Round fruit on a table, and each one's box as a corner and a size."""
    width, height = (side + draw.randint(-20, 20) for side in draw.choice(SIZES))
    image = Image.new("RGB", (width, height), (draw.randint(170, 220),) * 3)
    boxes = []
    for _ in range(draw.randint(1, 4)):
        size = draw.randint(60, 130)
        x, y = draw.randint(0, width - size), draw.randint(0, height - size)
        ImageDraw.Draw(image).ellipse((x, y, x + size, y + size), CLASSES[name], "black")
        boxes.append([x, y, size, size])
    return image, boxes


def main(folder: Path) -> None:
    draw = random.Random(0)
    categories = [{"id": number, "name": name} for number, name in enumerate(CLASSES)]
    coco: dict[str, list[Any]] = {"images": [], "annotations": [], "categories": categories}
    for own in [*(f"photos/{name}" for name in CLASSES), "detection"]:
        (folder / own).mkdir(parents=True, exist_ok=True)
    for number in range(160):
        name, file = list(CLASSES)[number % 2], f"{number}.jpg"
        image, boxes = picture(draw, name)
        image.save(folder / "photos" / name / file)
        if number >= 20:
            continue
        image.save(folder / "detection" / file)
        size = {"width": image.width, "height": image.height}
        coco["images"].append({"id": number, "file_name": file, **size})
        for box in boxes:
            coco["annotations"].append({"image_id": number, "category_id": number % 2, "bbox": box})
    (folder / "detection/annotations.json").write_text(json.dumps(coco))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
