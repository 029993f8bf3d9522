"""Makes the folder appear. Attempts write beside it, and only the driver moves anything in."""

from __future__ import annotations

import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from .faults import JobError
from .locations import Location
from .shards import Shard

# An object store cannot rename a folder.
RENAMING_SYSTEMS = ["local", "hdfs"]
MOVING_THREADS = 16


def check_free(location: Location) -> None:
    if location.exists():
        raise JobError(
            f"{location} is already there, and this job replaces nothing. "
            "Remove it, or name another."
        )


@contextmanager
def staging_beside(output: Location) -> Iterator[Location]:
    """A hidden folder of this job's own, which goes with whatever is left in it."""
    staging = output.parent / f".{output.name}.hemline-spark-{uuid.uuid4().hex}"
    staging.system.create_dir((staging / "attempts").path)
    try:
        yield staging
    finally:
        # An attempt that Spark has given up on may still be writing there.
        for pause in (0, 0.5, 2):
            time.sleep(pause)
            with suppress(OSError):
                staging.system.delete_dir(staging.path)
            if not staging.exists():
                break
        else:
            print(f"{staging} could not be removed. Nothing needs it.", file=sys.stderr)


def commit(
    staging: Location, output: Location, shards: list[tuple[Shard, str]], texts: dict[str, str]
) -> None:
    """`shards` are those of the accepted attempts. The last of `texts` marks a whole folder."""
    system = output.system
    renames = system.type_name in RENAMING_SYSTEMS
    folder = staging / "folder" if renames else output

    def move_in(shard: Shard, name: str) -> None:
        written = staging / "attempts" / shard.name
        if written.info().size != shard.size_bytes:
            raise JobError(f"{written} is not as its task left it. Run the job again.")
        system.move(written.path, (folder / name).path)

    check_free(output)
    system.create_dir(folder.path)
    try:
        with ThreadPoolExecutor(MOVING_THREADS) as threads:
            list(threads.map(move_in, *zip(*shards)))
        for name, text in texts.items():
            (folder / name).write(text)
    except BaseException:
        with suppress(OSError):
            system.delete_dir(folder.path)
        raise
    if renames:
        folder.sync()
        check_free(output)
        system.move(folder.path, output.path)
        output.parent.sync()
