"""Three jobs of the manual: as printed, through to a model, and again in the window."""

import re
import subprocess
from pathlib import Path

import pytest

from driver import ROOT, open_folder, shard_bytes
from manual import WINDOW_JOBS, blocks_of, reading_in


@pytest.mark.parametrize("job", WINDOW_JOBS)
def test_a_job_trains_a_model_and_the_window_writes_the_same_shards(job, tmp_path):
    (block,) = blocks_of(WINDOW_JOBS[job], job)
    with reading_in(tmp_path) as reader:
        printed = reader.run(block)
    losses = [float(loss) for loss in re.findall(r" loss: (\S+)", printed)]
    held_out = [float(loss) for loss in re.findall(r" val_loss: (\S+)", printed)]
    assert len(losses) == len(held_out) == 5
    assert max(losses[-1], held_out[-1]) < losses[0] / 2

    source = tmp_path / re.search(r"hemline convert (\S+)", block.code)[1]
    command = ["node", ROOT / "test/renderer/examples.js", job, source]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    in_window = open_folder(Path(done.stdout.strip()))
    assert shard_bytes(in_window) == shard_bytes(open_folder(tmp_path / "scratch" / job))
