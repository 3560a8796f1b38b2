"""Run commands, a limited number at a time, and measure them.
SPDX-License-Identifier: GPL-3.0-or-later"""

import os
import shlex
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Command = Sequence[str | Path]


class BenchError(Exception):
    """A failure that the user can act on."""


@dataclass(frozen=True)
class Finished:
    """What a command printed and how long it took, children included."""

    output: bytes
    messages: str
    cpu_seconds: float
    wall_seconds: float


def run(command: Command, directory: Path | None = None,
        environment: Mapping[str, str] | None = None) -> Finished:
    """Run COMMAND in DIRECTORY, adding ENVIRONMENT to ours."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                words, cwd=directory, stdin=subprocess.DEVNULL, stdout=out,
                stderr=err, env={**os.environ, **(environment or {})})
        except OSError as error:
            raise BenchError(f"cannot run {words[0]}: {error.strerror}; "
                             "try 'make deps' and 'make'") from error
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        output, messages = out.read(), err.read().decode(errors="replace")
    if child.returncode:
        said = messages or output.decode(errors="replace")
        raise BenchError(f"status {child.returncode} in {directory or '.'} "
                         f"from: {shlex.join(words)}\n{said[-3000:]}")
    return Finished(output, messages, usage.ru_utime + usage.ru_stime,
                    wall_seconds)


class Jobs:
    """Lets any number of threads keep at most LIMIT commands running."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._slots = threading.Semaphore(limit)

    def run(self, command: Command, directory: Path | None = None,
            environment: Mapping[str, str] | None = None) -> Finished:
        with self._slots:
            return run(command, directory, environment)

    def map(self, function: Callable[[Item], Result],
            items: Iterable[Item]) -> list[Result]:
        with ThreadPoolExecutor(self.limit) as pool:
            return list(pool.map(function, items))
