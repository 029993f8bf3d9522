"""An old release of TFDS, which runs in a process of its own."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from driver import ROOT


def old_tfds():
    """The environment variables under which Python imports it. It is installed once."""
    listed = ROOT / "test/requirements-old-tfds.txt"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hemline")
    folder = cache / f"tfds-{hashlib.sha256(listed.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        staging = tempfile.mkdtemp(dir=cache)
        flags = ["-q", "--no-deps", "--no-compile", "--target", staging, "-r", listed]
        try:
            subprocess.run([sys.executable, "-m", "pip", "install", *flags], check=True)
            # Another test may have installed it in the meantime.
            if not folder.exists():
                os.rename(staging, folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    # Its protocol buffers were generated before protobuf 4.
    return {"PYTHONPATH": str(folder), "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"}
