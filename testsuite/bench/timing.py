"""Compare the processor times of two commands, with "afdo compare".
SPDX-License-Identifier: GPL-3.0-or-later"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

from process import run


class Timer:
    """Runs pairs on a core of their own.  If they race, both meet the same
    noise, but also share the caches and predictors."""

    def __init__(self, afdo: Path, races: bool) -> None:
        self._afdo = afdo
        self._options = ["--race"] if races else ["--measure=processor"]
        self._free_cores: SimpleQueue[int] = SimpleQueue()
        for core in sorted(os.sched_getaffinity(0)):
            self._free_cores.put(core)

    def ratios(self, first: str, second: str, directory: Path,
               rounds: int) -> list[float]:
        """The time of the shell command FIRST over that of SECOND, for each
        round, from the least up."""
        with self._core() as core:
            result = run(["taskset", "--cpu-list", str(core), self._afdo,
                          "compare", "--json", f"--rounds={rounds}",
                          *self._options, "--", first, second], directory)
        ratios: list[float] = json.loads(result.output)["ratios"]
        return ratios

    @contextmanager
    def _core(self) -> Iterator[int]:
        core = self._free_cores.get()
        try:
            yield core
        finally:
            self._free_cores.put(core)
