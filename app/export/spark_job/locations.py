"""Paths on any file system that pyarrow has."""

from __future__ import annotations

import os
import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pyarrow.fs import FileSelector, FileSystem, FileType, HadoopFileSystem, LocalFileSystem

from .faults import JobError

HDFS_NEEDS = (
    "HDFS needs Java and libhdfs on the driver and on each executor. Set JAVA_HOME, "
    "HADOOP_HOME or ARROW_LIBHDFS_DIR, and CLASSPATH to what `hadoop classpath --glob` prints."
)


def explain_hdfs(error: Exception) -> str | None:
    """The cause and the remedy, if pyarrow failed to start its client for HDFS."""
    # It goes on to list every place that it has tried.
    cause = re.search(r"Unable to load lib(jvm|hdfs)|HDFS connection failed", str(error))
    return cause and f"{cause[0]}. {HDFS_NEEDS}"


@dataclass(frozen=True)
class Location:
    system: Any
    path: str
    # What stands before the path in its URI. A local path has none.
    prefix: str = ""

    @staticmethod
    def of(text: str) -> Location:
        if text.startswith("file:/"):
            text = unquote(re.sub(r"^file:(//(localhost)?(?=/))?", "", text))
        # With no host, Hadoop takes the cluster's default file system.
        text = re.sub(r"^hdfs:/(?!/)", "hdfs:///", text)
        if text.startswith("dbfs:/"):
            mount = re.sub(r"^dbfs:/+", "/dbfs/", text)
            raise JobError(f"{text}: pyarrow cannot open DBFS. Use its mount, {mount}.")
        if re.match(r"[a-z][a-z0-9+.-]+:/(?!/)", text):
            raise JobError(
                f"{text} is an address with no host or bucket. "
                f"Write it with two slashes or, for a local folder, as ./{text}."
            )
        uri = re.match(r"([a-z][a-z0-9+.-]+://)([^/]*)", text)
        if not uri:
            return Location(LocalFileSystem(), Path(os.path.abspath(text)).as_posix())
        # pyarrow would take a glob's ? for the start of a query, so it is given only the root.
        rest = text[uri.end() :].rstrip("/")
        try:
            if uri[0] == "hdfs://":
                # From a URI, pyarrow would look for a host whose name is empty.
                system, root = HadoopFileSystem("default", 0), ""
            else:
                system, root = FileSystem.from_uri(re.sub(r"^s3[an]:", "s3:", uri[0]) + "/")
        except (OSError, ValueError) as error:
            problem = f"pyarrow cannot open this file system ({error}). Check the address."
            raise JobError(f"{text}: {explain_hdfs(error) or problem}") from None
        root = root.rstrip("/")
        return Location(system, root + rest, uri[1] if root else uri[0])

    def __str__(self) -> str:
        return self.prefix + self.path

    def __truediv__(self, name: str) -> Location:
        return replace(self, path=posixpath.join(self.path, name))

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def parent(self) -> Location:
        return replace(self, path=posixpath.dirname(self.path))

    def info(self) -> Any:
        return self.system.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != FileType.NotFound)

    def entries(self) -> list[tuple[Location, Any]]:
        """What a folder holds, each with its info."""
        infos = self.system.get_file_info(FileSelector(self.path))
        return [(self / info.base_name, info) for info in infos]

    def identity(self) -> str:
        """The same for two names of one local file."""
        return str(self) if self.prefix else os.path.realpath(self.path)

    def seen_from(self, folder: Location) -> str:
        """Relative where both are local, so that they can move together."""
        if self.prefix or folder.prefix:
            return str(self)
        own = os.path.join(self.parent.identity(), self.name)
        return Path(os.path.relpath(own, folder.identity())).as_posix()

    def create(self) -> Any:
        return self.system.open_output_stream(self.path, compression=None)

    def sync(self) -> None:
        """Other file systems have a file safe once it is closed."""
        if not self.prefix and os.name == "posix":
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def write(self, text: str) -> None:
        with self.create() as stream:
            stream.write(text.encode(errors="backslashreplace"))
        self.sync()
