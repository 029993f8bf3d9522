"""The jobs of docs/sequences.md and docs/speech.md, as they are printed."""

import json
import re

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_array_equal

from driver import RAGGED, convert, hemline, notices, open_folder, rows_of, write_jsonl
from manual import blocks_of, reading_in


def test_the_tables_become_sequences_and_two_models_learn_from_them(tmp_path):
    trained = 0
    with reading_in(tmp_path) as reader:
        for block in blocks_of("docs/sequences.md"):
            printed = reader.run(block)
            if "examples/train_" not in block.code:
                continue
            losses = [float(loss) for loss in re.findall(r" loss: (\S+)", printed)]
            held_out = [float(loss) for loss in re.findall(r" val_loss: (\S+)", printed)]
            assert len(losses) == len(held_out) == 5
            assert max(losses[-1], held_out[-1]) < losses[0] / 2
            trained += 1
    assert trained == 2


def test_every_speech_layout_gives_each_utterance_its_own_frames_and_characters(tmp_path):
    make, *pipelines, use = blocks_of("docs/speech.md")
    assert len(pipelines) == 5
    texts = ['"well," she said', "a cab", "the river's end", "so it goes on and on"]
    first = None
    with reading_in(tmp_path) as reader:
        reader.run(make)
        for pipeline in pipelines:
            reader.run(pipeline)
            folder = open_folder(tmp_path / "out")
            letters = folder.manifest["steps"][-1]["vocab"]["values"]
            rows = rows_of(folder)
            ids = [row["text"][: row["text_length"]] for row in rows]
            assert ["".join(letters[at - 2] for at in own) for own in ids] == texts
            # Each character is a tone, so the loudest band in its middle tells which it is.
            bands = [np.argmax(row["audio"][4 : row["audio_length"] : 10], 1) for row in rows]
            assert [len(own) for own in bands] == [len(text) for text in texts]
            first = first or bands
            assert np.abs(np.concatenate(bands) - np.concatenate(first)).max() <= 1
        reader.run(use)
        assert 0 < reader.names["model"].history.history["loss"][0] < 1e4


@pytest.fixture
def recording(tmp_path):
    samples = np.random.default_rng(0).uniform(-1, 1, (16_000, 2)).astype(np.float32)
    soundfile.write(tmp_path / "long.wav", samples, 8000, subtype="FLOAT")
    return samples


def test_parts_of_a_recording_are_the_samples_that_libsndfile_reads(tmp_path, recording):
    spans = [(0.5, 1.25), (None, 0.001), (1.9, None), (1.5, -1), (1.0, 2.3)]
    rows = [{"path": "long.wav", "a": start, "b": end} for start, end in spans]
    steps = ["--step", "audio: {column: path, start: a, end: b}", "--step", "select: path"]
    folder = convert(write_jsonl(tmp_path / "parts.jsonl", rows), *steps, *RAGGED)
    edges = [(4000, 10_000), (0, 8), (15_200, None), (12_000, None), (8000, None)]
    for row, (start, end) in zip(rows_of(folder), edges, strict=True):
        assert_array_equal(row["path"], recording[start:end])


def test_a_part_beyond_the_recording_is_refused_and_an_unused_offset_is_pointed_out(
    tmp_path, recording
):
    row = {"path": "long.wav", "offset": 500, "duration": 250}
    source = tmp_path / "manifest.json"
    source.write_text(json.dumps(row) + "\n" + json.dumps(row))
    step = "audio: {column: path, start: offset, duration: duration}"
    assert f"--step '{step}'" in notices(convert(source, "--transform", "path=audio"))
    message = hemline("profile", source, "--step", step, status=1)
    assert "line 1" in message and "from 500 s to 750 s, of a recording of 2 s" in message
