"""Directories that are made once for each set of things they depend on.
SPDX-License-Identifier: GPL-3.0-or-later"""

import fcntl
import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from process import BenchError


def digest(path: Path) -> str:
    """Identify the content of the file PATH, for use in a key."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


# For a copy of one entry into another, which is not finished by that.
ignore_key = shutil.ignore_patterns("KEY")


class Cache:
    """The work directory.  Several threads and processes may share it."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def entry(self, kind: str, key: object, fill: Callable[[Path], object],
              label: str | None = None) -> Path:
        """Return the directory for KEY, which FILL makes if it is missing.

        The repr of KEY must cover all that the content depends on.  An entry
        is filled in place, since debug info and recordings hold its path.
        LABEL names a link, for people, to the entry last asked for."""
        text = repr(key)
        name = hashlib.sha256(text.encode()).hexdigest()[:12]
        directory = self.root / "cache" / f"{kind}-{name}"
        directory.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{directory}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (directory / "KEY").exists():
                sys.stderr.write(f"bench: making {label or kind}\n")
                shutil.rmtree(directory, ignore_errors=True)
                directory.mkdir()
                fill(directory)
                (directory / "KEY").write_text(text + "\n")
        if label:
            self._link(self.root / label, directory)
        return directory

    def snapshot(self, path: Path) -> Path:
        """Copy the file PATH, so that rebuilding it cannot upset a run."""
        if not path.is_file():
            raise BenchError(f"{path} is missing; run 'make', or give the "
                             "right --build or --plugin")
        return self.entry(path.name, digest(path),
                          lambda into: shutil.copy(path, into)) / path.name

    def _link(self, link: Path, target: Path) -> None:
        link.parent.mkdir(parents=True, exist_ok=True)
        with open(self.root / "cache" / "links.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            link.unlink(missing_ok=True)
            link.symlink_to(target)
