"""Running a program's workloads.
SPDX-License-Identifier: GPL-3.0-or-later"""

import inspect
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cache import Cache, digest
from process import BenchError, Jobs, run
from programs import WORKLOADS, Program


@dataclass(frozen=True)
class Outcome:
    results: tuple[bytes, ...]
    cpu_seconds: float


@dataclass(frozen=True)
class Workload:
    program: Program
    runs: tuple[str, ...]
    directory: Path

    @property
    def key(self) -> object:
        files = (*self.program.inputs, *self.program.scripts)
        return (self.runs, [digest(self.directory / file) for file in files],
                *self.program.launcher)

    def commands(self, binary: Path) -> list[list[str]]:
        return [[*self.program.launcher, str(binary), *shlex.split(words)]
                for words in self.runs]

    def script(self, binary: Path, runs: int) -> str:
        """A shell command that does the work so many times, silently."""
        once = " && ".join(map(shlex.join, self.commands(binary)))
        return f"exec >/dev/null; {' && '.join([once] * runs)}"

    def train(self, jobs: Jobs, binary: Path,
              environment: Mapping[str, str] | None = None) -> None:
        """Do the work once with the instrumented BINARY."""
        for command in self.commands(binary):
            jobs.run(command, self.directory, environment)

    def runs_in(self, binary: Path, seconds: float) -> int:
        return max(1, round(seconds / self.run(binary).cpu_seconds))

    def run(self, binary: Path) -> Outcome:
        results, seconds = [], 0.0
        for command in self.commands(binary):
            step = run(command, self.directory)
            result = re.search(self.program.result, step.output)
            if not result:
                raise BenchError(f"{shlex.join(command)} printed no result")
            results.append(result[0])
            seconds += step.cpu_seconds
        return Outcome(tuple(results), seconds)


def make_output_directory(path: Path) -> Path:
    """Make PATH for the counts of a program that may have given up root."""
    path.mkdir()
    path.chmod(0o1777)
    return path


def prepare_workload(cache: Cache, program: Program, name: str) -> Workload:
    def generate(into: Path) -> None:
        for file, content in program.inputs.items():
            (into / file).write_bytes(content())
        for script in program.scripts:
            shutil.copy(WORKLOADS / script, into)

    key = ([(file, digest(Path(inspect.getfile(content.func))),
             content.func.__name__, content.args)
            for file, content in program.inputs.items()],
           [digest(WORKLOADS / script) for script in program.scripts])
    directory = cache.entry(f"inputs-{program.name}", key, generate,
                            f"inputs/{program.name}")
    return Workload(program, program.workloads[name], directory)
