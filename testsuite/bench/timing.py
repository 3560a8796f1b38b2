"""Compare the CPU times of two runs on a noisy machine.
SPDX-License-Identifier: GPL-3.0-or-later"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from random import Random
from typing import TypeVar

Result = TypeVar("Result")


class Timer:
    """Runs pairs on a core of their own.  If they race, both meet the same
    noise, but also share the caches and predictors."""

    def __init__(self, races: bool) -> None:
        self._races = races
        self._random = Random(1)
        self._free_cores: SimpleQueue[int] = SimpleQueue()
        for core in sorted(os.sched_getaffinity(0)):
            self._free_cores.put(core)

    def run_pair(self, first: Callable[[], Result],
                 second: Callable[[], Result]) -> Sequence[Result]:
        # A thread's children inherit its affinity.
        with self._core() as core, ThreadPoolExecutor(
                2 if self._races else 1, initializer=os.sched_setaffinity,
                initargs=(0, {core})) as pool:
            pair = first, second
            runs = {index: pool.submit(pair[index])
                    for index in self._random.sample((0, 1), 2)}
            return runs[0].result(), runs[1].result()

    @contextmanager
    def _core(self) -> Iterator[int]:
        core = self._free_cores.get()
        try:
            yield core
        finally:
            self._free_cores.put(core)
