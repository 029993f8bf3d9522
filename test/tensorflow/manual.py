"""Runs a page of the manual as a reader does, in a folder that holds the examples."""

import contextlib
import importlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from typing import NamedTuple

from driver import ROOT, open_folder


class Block(NamedTuple):
    language: str
    code: str
    # The `text` blocks that follow it.
    shown: list[str]
    # The calls such as `load(x="a", y="b")` that the prose after it gives.
    loads: list[str]


# The jobs that test_examples.py runs, also in the window, and the page of each.
WINDOW_JOBS = {"tagged": "docs/text.md", "speech": "docs/speech.md", "packed": "docs/strategies.md"}


def blocks_of(page, window_job=None):
    """The page's blocks but for those of WINDOW_JOBS, or else only that job's."""
    blocks = []
    text = (ROOT / page).read_text("utf-8")
    pattern = r"^```(\w*)\n(.*?)^```(.*?)(?=^```|^#|\Z)"
    for language, code, prose in re.findall(pattern, text, re.S | re.M):
        if language == "text":
            blocks[-1].shown.append(code)
        else:
            blocks.append(Block(language, code, [], []))
        blocks[-1].loads.extend(re.findall(r"`(load\(x=[^`]*)`", prose))
    return [block for block in blocks if window_job_of(block) == window_job]


def window_job_of(block):
    return next((job for job in WINDOW_JOBS if f"-o scratch/{job} " in block.code), None)


def check_shown(shown, printed):
    """Each line that the page shows starts a printed one, in that order."""
    lines = (".*".join(map(re.escape, line.split("..."))) for line in shown.splitlines())
    pattern = r"(?s:.*?)".join(f"^{line}" for line in lines if line)
    assert re.search(pattern, printed, re.M), f"The page shows\n{shown}\nbut this came:\n{printed}"


class Reader:
    """A shell with `hemline` and `python` on its path, and one Python session."""

    def __init__(self, folder):
        self.folder = folder
        self.names = {}
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "node_modules").mkdir()
        (folder / "node_modules/hemline").symlink_to(ROOT)

    def shell(self, code):
        cli = shlex.quote(str(ROOT / "dist/bin/hemline.js"))
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        done = subprocess.run(
            ["bash", "-ec", f'hemline() {{ node {cli} "$@"; }}\n{code}'],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        return done.stdout

    def python(self, code, shown=""):
        """An error is printed where the page shows one of its type."""
        importlib.invalidate_caches()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                exec(code, self.names)
            except Exception as error:
                if f"{type(error).__name__}: " not in shown:
                    raise
                print(f"{type(error).__name__}: {' '.join(str(error).split())}")
        return printed.getvalue()

    def run(self, block):
        shown = block.shown[0] if block.shown else ""
        if block.language == "python":
            printed = self.python(block.code, shown)
        elif block.language == "yaml":
            (self.folder / "pipeline.yaml").write_text(block.code)
            printed = self.shell("hemline run pipeline.yaml -o out --overwrite")
            for call in block.loads:
                assert len(next(iter(eval(call, vars(open_folder(self.folder / "out")))))) > 1
        elif block.language == "ts":
            (self.folder / "use.mts").write_text(block.code)
            printed = self.shell('"$HEMLINE_NODE_24" use.mts')
        else:
            assert block.language == "sh", block
            printed = self.shell(block.code)
        check_shown(shown, printed)
        return printed


@contextlib.contextmanager
def reading_in(folder):
    with contextlib.chdir(folder):
        sys.path.insert(0, str(folder))
        try:
            yield Reader(folder)
        finally:
            sys.path.remove(str(folder))
            for name in [name for name in sys.modules if name.split(".")[0] in ("out", "scratch")]:
                del sys.modules[name]
