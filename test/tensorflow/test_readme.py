import re
import subprocess
import sys

from driver import ROOT, hemline


def test_the_first_screen_runs_as_printed(tmp_path):
    blocks = re.findall(r"```\w*\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    command, printed, snippet = blocks[:3]
    places = {
        "out": tmp_path / "out",
        "examples/sentences.jsonl": ROOT / "examples/sentences.jsonl",
    }
    arguments = [places.get(word, word) for word in command.removeprefix("npm start --").split()]
    assert hemline(*arguments).startswith(printed)
    python = subprocess.run(
        [sys.executable, "-c", snippet], cwd=tmp_path, capture_output=True, text=True
    )
    assert python.returncode == 0, python.stderr
    assert "(32, 10) (32, 10) (32, 10)" in python.stdout
