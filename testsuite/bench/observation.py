"""Compile a program under observer.cc, and read what that reports.
SPDX-License-Identifier: GPL-3.0-or-later"""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from cache import digest
from pipeline import Pipeline
from process import run
from programs import Program
from variants import BASELINE, Feedback, Variant

OBSERVER_SOURCE = Path(__file__).resolve().parent / "observer.cc"


@dataclass(frozen=True)
class Estimate:
    count: float
    cold: bool
    probabilities: tuple[float, ...]


@dataclass(frozen=True)
class Block:
    index: int
    place: str
    statements: int
    guess: Estimate
    result: Estimate


@dataclass
class Function:
    symbol: str
    name: str
    public: bool
    blocks: list[Block] = field(default_factory=list)

    @property
    def shape(self) -> tuple[tuple[str, int], ...]:
        return tuple((block.place, block.statements) for block in self.blocks)


@dataclass
class Unit:
    functions: dict[str, Function] = field(default_factory=dict)
    pass_seconds: float = 0


def observe(pipeline: Pipeline, program: Program, variant: Variant,
            *more_flags: str) -> dict[str, Unit]:
    """Compile each unit of PROGRAM as VARIANT does, up to the profile pass."""
    commands = pipeline.build(program, BASELINE).unit_commands
    flags = ["-g0", *pipeline.feedback_flags(program, variant), *more_flags,
             f"-fplugin={_observer(pipeline)}"]
    counts = (pipeline.true_counts(program)
              if variant.feedback is Feedback.INSTRUMENTED else None)

    def compile_unit(command: list[str], into: Path) -> None:
        output = Path(command[command.index("-o") + 1])
        (into / output.parent).mkdir(parents=True, exist_ok=True)
        report = f"-fplugin-arg-observer-report={output}.observed"
        pipeline.jobs.run([*command, *flags, report], into)

    def fill(into: Path) -> None:
        if counts:
            shutil.copytree(counts, into, dirs_exist_ok=True)
        pipeline.jobs.map(lambda words: compile_unit(words, into), commands)

    directory = pipeline.cache.entry(
        f"observed-{program.name}", (commands, flags, counts), fill,
        pipeline.label(program, "".join(("observed-", variant.name,
                                         *more_flags))))
    return {report.name.removesuffix(".o.observed"): read_report(report)
            for report in sorted(directory.rglob("*.observed"))}


def read_report(path: Path) -> Unit:
    def estimate(count: str, cold: str, probabilities: str) -> Estimate:
        return Estimate(float(count), cold == "1",
                        tuple(map(float, probabilities.split())))

    unit = Unit()
    for line in path.read_text().splitlines():
        kind, *fields = line.split("\t")
        if kind == "function":
            function = Function(fields[0], fields[1], fields[2] == "1")
            unit.functions[function.symbol] = function
        elif kind == "block":
            function.blocks.append(Block(
                int(fields[0]), fields[1], int(fields[2]),
                estimate(*fields[3:6]), estimate(*fields[6:9])))
        else:
            unit.pass_seconds = float(fields[0])
    return unit


def _observer(pipeline: Pipeline) -> Path:
    compiler = pipeline.compiler

    def fill(into: Path) -> None:
        headers = run([compiler.cc, "-print-file-name=plugin"]).output
        prefix = Path(compiler.cc).resolve().parent.parent
        pipeline.jobs.run([
            compiler.cxx, "-std=gnu++14", "-fno-rtti", "-fPIC", "-shared",
            "-O1", "-Wall", "-Wextra",
            "-isystem", Path(headers.decode().strip()) / "include",
            "-idirafter", prefix / "include",
            "-o", into / "observer.so", OBSERVER_SOURCE])

    return pipeline.cache.entry(
        "observer", (compiler, digest(OBSERVER_SOURCE)), fill) / "observer.so"
