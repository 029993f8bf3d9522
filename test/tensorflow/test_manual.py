"""The manual's code, run as it is printed. test/docs/pages.test.ts checks what cannot be run."""

import inspect
import os
import subprocess
import sys

import pytest
from old_tfds import old_tfds

import readers  # noqa: F401 (it keeps TFDS off the network)
from driver import ROOT, open_folder
from manual import blocks_of, check_shown, reading_in

PAGES = ["cli", "strategies", "steps", "proof"]


@pytest.mark.parametrize("page", [f"docs/{name}.md" for name in PAGES])
def test_a_page_runs_as_printed(page, tmp_path):
    blocks = blocks_of(page)
    assert blocks
    with reading_in(tmp_path) as reader:
        for block in blocks:
            reader.run(block)


def test_the_readme_runs_and_its_folder_opens_as_the_other_pages_say(tmp_path):
    commands, *first_job = blocks_of("README.md")
    assert [line.split("#")[0].strip() for line in commands.code.splitlines()] == [
        "npm start",
        "npm run test:fast",
        "npm test",
    ]

    def code_with(page, word):
        return next(block.code for block in blocks_of(page) if word in block.code)

    with reading_in(tmp_path) as reader:
        for block in first_job:
            reader.run(block)
        load = open_folder(tmp_path / "out").load

        signature = code_with("docs/format.md", "loader.load(").removeprefix("loader.")
        shown = {}
        exec(f"def {signature.strip()}: ...", shown)
        assert [
            (own.name, own.kind, own.default) for own in inspect.signature(load).parameters.values()
        ] == [
            (own.name, own.kind, own.default)
            for own in inspect.signature(shown["load"]).parameters.values()
        ]

        reader.python("import tensorflow_datasets as tfds")
        reader.python(code_with("docs/exports.md", "builder_from_directory"))
        assert len(list(reader.names["dataset"])) == 200

        reader.python(reader.shell("hemline export tf-data out"))
        reader.names["dataset"] = load().map(
            lambda row: {
                "clauses": row["clauses"],
                **{name: row[name][: row["words_length"]] for name in ("words", "tags")},
            }
        )
        reader.python(code_with("docs/exports.md", "apply_plan("))
        assert {batch["tags"].shape[1] for batch in reader.names["batches"]} == {10, 23, 51}

        code = code_with("docs/exports.md", "torch_dataset.load(")
        (tmp_path / "use.py").write_text(code.replace("...", "print(len(batch['tags']))"))
        sizes = reader.shell('hemline export torch out >&2; "$HEMLINE_TORCH_PYTHON" use.py')
        assert sum(map(int, sizes.split())) == 200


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
