"""The five founding problems, with each conversion done through the window."""

import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from driver import REAL, ROOT, needs_shared, open_folder, write_jsonl


def convert_in_window(source, *flags):
    command = ["node", ROOT / "test/renderer/solve.js", source, *flags]
    done = subprocess.run([str(part) for part in command], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return open_folder(Path(done.stdout.strip()))


@needs_shared
@pytest.mark.parametrize("problem", range(5))
def test_a_founding_problem_is_solved_in_the_window(problem, tmp_path, monkeypatch):
    cases = []
    harness = SimpleNamespace(
        convert=convert_in_window, write_jsonl=write_jsonl, run_cases=lambda *all: cases.extend(all)
    )
    monkeypatch.setitem(sys.modules, "harness", harness)
    monkeypatch.setattr(sys, "argv", ["check.py"])
    runpy.run_path(str(REAL.parent / "cases/check.py"))
    assert len(cases) == 5
    cases[problem](tmp_path)
