"""Images against Pillow, and their records against TensorFlow, TFDS and PyTorch."""

import re

import datasets
import numpy as np
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
from PIL import Image, ImageOps

from driver import RAGGED, convert, hemline, notices, open_folder
from manual import blocks_of, reading_in
from readers import check_tfds, check_torch


def noise(width, height, mode="RGB"):
    rng = np.random.default_rng([width, height])
    pixels = rng.integers(
        0, 256, width * height * len(Image.new(mode, (1, 1)).getbands()), np.uint8
    )
    return Image.frombytes(mode, (width, height), pixels.tobytes())


def images_in(folder, name="image"):
    batches = folder.load(batch_size=1)
    return [np.array(batch[name].to_tensor()[0], int) for batch in batches]


def step(settings):
    return ["--step", f"image: {{column: image, {settings}}}"]


def as_stated(path):
    """The rules of docs/images.md, in Pillow."""
    image = ImageOps.exif_transpose(Image.open(path))
    if image.mode == "I;16":
        image = Image.fromarray((np.array(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def test_every_format_mode_and_orientation_gives_the_stated_pixels(tmp_path):
    (source := tmp_path / "images").mkdir()
    modes = {
        "png": ["1", "L", "LA", "P", "RGB", "RGBA"],
        "jpg": ["L", "RGB", "CMYK"],
        "bmp": ["1", "L", "P", "RGB"],
        "webp": ["RGB", "RGBA"],
        "gif": ["L", "P"],
    }
    for ending, own in modes.items():
        for mode in own:
            image = noise(13, 7).convert(mode) if mode in "1P" else noise(13, 7, mode)
            image.save(source / f"{mode}.{ending}")
    noise(13, 7).convert("P").save(source / "clear.png", transparency=0)
    noise(13, 7).save(source / "progressive.jpg", progressive=True)
    noise(13, 7).save(
        source / "moving.gif", save_all=True, append_images=[Image.new("RGB", (13, 7))]
    )
    Image.fromarray(np.arange(91, dtype=np.uint16).reshape(7, 13) * 700).save(source / "deep.png")
    for orientation in range(2, 9):
        (exif := Image.Exif())[0x0112] = orientation
        noise(13, 7).save(source / f"turned{orientation}.jpg", exif=exif)
    for flags, mode in ([], "RGB"), (step("gray: true"), "L"):
        folder = convert(source, *RAGGED, *flags)
        for got, own in zip(images_in(folder), folder.manifest["sources"], strict=True):
            wanted = np.atleast_3d(as_stated(folder.path / own["path"]).convert(mode))
            assert got.shape == wanted.shape and np.abs(got - wanted).max() <= 1, own["path"]
    assert all(word in notices(folder) for word in ("laid on white", "high 8 bits", "first frames"))


@pytest.mark.parametrize("engine", ["native", "tensorflow"])
def test_resizing_is_that_of_pillow(tmp_path, engine):
    (source := tmp_path / "images").mkdir()
    sizes = [(1, 1), (3, 90), (70, 17), (41, 40), (300, 211), (640, 701), (1000, 50)]
    for at, size in enumerate(sizes):
        noise(*size).save(source / f"{at}.png")
    noise(200, 150).resize((2600, 1950), Image.BICUBIC).save(source / "large.jpg")
    noise(50, 30).resize((500, 300), Image.BICUBIC).save(source / "plain.jpg")
    folder = convert(source, *RAGGED, *step("height: 40"), "--engine", engine)
    assert folder.manifest["engine"]["images"] == engine
    for got, path in zip(images_in(folder), sorted(source.iterdir()), strict=True):
        apart = np.abs(got - np.array(Image.open(path).resize(got.shape[1::-1], Image.BILINEAR)))
        assert apart.mean() < 1.5 if path.suffix == ".jpg" else apart.max() <= 1, path
    hemline("verify", folder.path, "--against-source")


def test_hugging_face_tfrecords_and_tfds_give_their_images(tmp_path):
    images = [noise(5, 4), noise(3, 6)]
    table = datasets.Dataset.from_dict({"image": images, "n": [0, 1]})
    table.to_parquet(tmp_path / "a.parquet")
    table.save_to_disk(tmp_path / "arrow")
    assert "--step 'image: image'" in hemline("plan", tmp_path / "a.parquet", status=1)
    (tmp_path / "tfds").mkdir()
    features = tfds.features.FeaturesDict({"image": tfds.features.Image()})
    shard = tmp_path / "tfds/own-train.tfrecord-00000-of-00001"
    with tf.io.TFRecordWriter(str(shard)) as writer:
        for image in images:
            writer.write(features.serialize_example({"image": np.array(image)}))
    (tmp_path / "plain.tfrecord").write_bytes(shard.read_bytes())
    splits = [tfds.core.SplitInfo("train", [2], shard.stat().st_size)]
    tfds.folder_dataset.write_metadata(
        data_dir=tmp_path / "tfds", features=features, split_infos=splits, check_data=False
    )
    for name in "a.parquet", "arrow", "tfds", "plain.tfrecord":
        found = images_in(convert(tmp_path / name, *RAGGED, "--step", "image: image"))
        assert [own.tolist() for own in found] == [np.array(own).tolist() for own in images], name


def check_tfds_jpeg(folder):
    """TFDS decodes JPEG in TensorFlow's fast and less accurate way."""
    read = tfds.builder_from_directory(folder.path).as_dataset(split="train")
    loaded = (
        own
        for at in range(len(folder.manifest["plan"]["buckets"]))
        for own in folder.load(bucket=at)
    )
    for theirs, own in zip(read, loaded, strict=True):
        mask = np.broadcast_to(own["image_mask"], own["image"].shape[:2])
        real = own["image"].numpy()[mask].reshape(theirs["image"].shape)
        assert np.abs(theirs["image"].numpy().astype(int) - real).mean() < 3


def test_tfds_and_pytorch_read_each_way_of_storing(tmp_path):
    (source := tmp_path / "images").mkdir()
    for at, size in enumerate([(9, 4), (4, 9), (8, 5)]):
        noise(*size).save(source / f"{at}.png")
    buckets = ["--strategy", "bucket", "--buckets", 2]
    folders = [convert(source, *buckets, "--store", own) for own in ("padded", "png", "jpeg")]
    folders.append(
        convert(source, *step("height: 3, gray: true"), "--store=jpeg", "--pad-side=left")
    )
    for folder in folders:
        (
            check_tfds_jpeg
            if folder.manifest["plan"]["columns"][0]["image"] == "jpeg"
            else check_tfds
        )(folder)
        hemline("export", "torch", folder.path)
    check_torch(folders)
    raw, png = ([own["image"].numpy().tolist() for own in f.load()] for f in folders[:2])
    assert raw == png


def test_the_manuals_jobs_run_and_a_model_learns_on_aspect_buckets(tmp_path):
    with reading_in(tmp_path) as reader:
        printed = "".join(reader.run(block) for block in blocks_of("docs/images.md"))
    assert float(re.findall(r"val_accuracy: (\S+)", printed)[-1]) > 0.9
    batches = open_folder(tmp_path / "scratch/fruit").load(batch_size=8)
    shapes = {tuple(batch["image"].shape[1:3]) for batch in batches}
    assert {(64, 96), (96, 96)} <= shapes and all(side % 32 == 0 for own in shapes for side in own)
