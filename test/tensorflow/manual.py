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

from driver import ROOT


class Block(NamedTuple):
    language: str
    code: str
    # The `text` blocks that follow it.
    shown: list[str]


def blocks_of(page):
    blocks = []
    text = (ROOT / page).read_text("utf-8")
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M):
        if language == "text":
            blocks[-1].shown.append(code)
        else:
            blocks.append(Block(language, code, []))
    return blocks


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
