"""The manual's code, run as it is printed. test/docs/pages.test.ts checks what cannot be run."""

import inspect
import os
import subprocess
import sys

import keras
import pytest
import tensorflow as tf
from old_tfds import old_tfds

import readers  # noqa: F401 (it keeps TFDS off the network)
from driver import ROOT, open_folder
from manual import blocks_of, check_shown, reading_in

PAGES = ["cli", "strategies", "steps", "format"]


@pytest.mark.parametrize("page", [f"docs/{name}.md" for name in PAGES])
def test_a_page_runs_as_printed(page, tmp_path):
    blocks = blocks_of(page)
    assert blocks
    with reading_in(tmp_path) as reader:
        for block in blocks:
            reader.run(block)


def test_the_parts_of_the_cluster_page_merge(tmp_path):
    with reading_in(tmp_path) as reader:
        reader.run(blocks_of("docs/cluster.md")[0])


def test_the_readme_goes_from_a_raw_file_to_a_model_that_learns(tmp_path):
    commands, *first_job = blocks_of("README.md")
    assert [line.split("#")[0].strip() for line in commands.code.splitlines()] == [
        "npm start",
        "npm run test:fast",
        "npm test",
    ]
    keras.utils.set_random_seed(0)
    with reading_in(tmp_path) as reader:
        for block in first_job:
            reader.run(block)
    losses = reader.names["model"].history.history["loss"]
    assert losses[-1] < losses[0] / 2


def test_every_reader_of_the_training_page_gives_all_the_rows(tmp_path):
    blocks = blocks_of("docs/training.md")

    def take(word):
        (block,) = [block for block in blocks if word in block.code]
        blocks.remove(block)
        return block.code

    signature, plan = take('split="train", batch_size=None'), take("apply_plan(")
    elsewhere = {
        "torch": ("HEMLINE_TORCH_PYTHON", take("torch_dataset.load("), 200),
        "grain": ("HEMLINE_NUMPY_PYTHON", take("grain_source.load("), 400),
    }
    with reading_in(tmp_path) as reader:
        for block in blocks:
            reader.run(block)
        load = open_folder(tmp_path / "out").load
        assert len(list(reader.names["dataset"])) == 200

        exec(f"def {signature.removeprefix('loader.').strip()}: ...", reader.names)
        assert parameters_of(reader.names["load"]) == parameters_of(load)

        worker = reader.names["dataset_for"](tf.distribute.InputContext(2, 1, 2))
        assert worker.element_spec[2].shape[0] == 32 and len(worker) < len(load(batch_size=32))

        reader.python(reader.shell("hemline export tf-data out"))
        reader.names["dataset"] = load().map(
            lambda row: {
                "clauses": row["clauses"],
                **{name: row[name][: row["words_length"]] for name in ("words", "tags")},
            }
        )
        reader.python(plan)
        assert {batch["tags"].shape[1] for batch in reader.names["batches"]} == {10, 23, 51}

        for kind, (python, code, rows) in elsewhere.items():
            (tmp_path / "use.py").write_text(code.replace("...", "print(len(y))"))
            sizes = reader.shell(f'hemline export {kind} out >&2; "${python}" use.py')
            assert sum(map(int, sizes.split())) == rows


def parameters_of(function):
    parameters = inspect.signature(function).parameters.values()
    return [(own.name, own.kind, own.default) for own in parameters]


def test_each_error_is_raised_and_mended_and_has_the_other_wording_that_is_quoted(tmp_path):
    page = " ".join((ROOT / "docs/errors.md").read_text("utf-8").split())
    asides = {
        "Cannot batch tensors with different shapes": "list(examples.cache().batch(32))",
        "Cannot take the length of shape with unknown rank": (
            "model.compile(loss='mse')\n"
            "rows = records.map(lambda record: tf.io.parse_tensor(record, tf.float32))\n"
            "model.fit(rows.map(lambda row: (row, row)), shuffle=False, verbose=0)"
        ),
    }
    with reading_in(tmp_path) as reader:
        printed = "".join(reader.run(block) for block in blocks_of("docs/errors.md"))
        assert printed.count("Error: ") == page.count("## ") == 5
        for wording, code in asides.items():
            assert wording in page
            with pytest.raises(Exception, match=wording):
                reader.python(code)


def test_an_old_tfds_gives_the_error_that_the_page_quotes():
    (block,) = [block for block in blocks_of("docs/errors.md") if len(block.shown) == 2]
    done = subprocess.run(
        [sys.executable, "-c", block.code],
        env={**os.environ, **old_tfds()},
        capture_output=True,
        text=True,
    )
    assert "not at the first position" in block.shown[1]
    check_shown(block.shown[1], done.stderr)
