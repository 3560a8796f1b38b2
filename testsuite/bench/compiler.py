"""The compiler under test, and building a program with it.
SPDX-License-Identifier: GPL-3.0-or-later"""

import json
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cache import ignore_key
from process import BenchError, Jobs, run
from programs import CMake, Configure, Program, Units

COMMANDS_FILE = "compile_commands.json"
SECONDS_FILE = "cpu-seconds"
CLANG = "clang-22"
# This leaves the code as it is, and lets BOLT rewrite any build.
KEEP_RELOCATIONS = "-Wl,--emit-relocs"


@dataclass(frozen=True)
class Compiler:
    cc: str
    cxx: str
    version: str

    @staticmethod
    def find(name: str) -> "Compiler":
        found = shutil.which(name)
        if not found or "gcc" not in Path(found).name:
            raise BenchError(f"{name}: no such GCC; give --gcc the path of "
                             "a gcc that has its g++ beside it")
        cc = Path(found).absolute()
        cxx = cc.with_name("g++".join(cc.name.rsplit("gcc", 1)))
        version = run([cc, "-dumpfullversion"]).output.decode().strip()
        return Compiler(str(cc), str(cxx), version)

    @staticmethod
    def clang() -> "Compiler":
        version = run([CLANG, "-dumpversion"]).output.decode().strip()
        return Compiler(CLANG, CLANG.replace("clang", "clang++"), version)

    @property
    def name(self) -> str:
        return "gcc" + self.version.split(".")[0]

    def driver(self, sources: Sequence[Path]) -> str:
        return self.cc if all(s.suffix == ".c" for s in sources) else self.cxx


@dataclass(frozen=True)
class Build:
    """A finished build of a program."""

    binary: Path

    @property
    def cpu_seconds(self) -> float:
        return float((self.binary.parent / SECONDS_FILE).read_text())

    @property
    def text_bytes(self) -> int:
        rows = run(["size", "-A", self.binary]).output.decode().splitlines()
        return sum(int(row.split()[1]) for row in rows
                   if row.startswith(".text"))

    @property
    def costs(self) -> dict[str, float]:
        return {"text_bytes": self.text_bytes,
                "compile_seconds": self.cpu_seconds}

    @property
    def unit_commands(self) -> list[list[str]]:
        """The command that compiled each unit, run from the build's top."""
        units = json.loads((self.binary.parent / COMMANDS_FILE).read_text())
        return [shlex.split(unit["command"]) for unit in units]


class RewrittenBuild(Build):
    """BOLT's output.  It keeps the old code beside the new, and compiles
    nothing, so it has no costs to compare."""

    @property
    def costs(self) -> dict[str, float]:
        return {}


def build_program(jobs: Jobs, compiler: Compiler, program: Program,
                  source: Path, flags: Sequence[str], into: Path) -> None:
    """Build PROGRAM from SOURCE in the directory INTO."""
    recipe = program.recipe
    flags = [*recipe.flags, *flags]
    binary = into / program.name
    if isinstance(recipe, Units):
        seconds = _build_units(jobs, compiler, recipe, source, flags, binary)
    elif isinstance(recipe, Configure):
        seconds = _build_make(jobs, recipe, source, flags, binary)
    else:
        seconds = _build_cmake(jobs, compiler, recipe, source, flags, binary)
    (into / SECONDS_FILE).write_text(f"{seconds:.3f}\n")


def _build_units(jobs: Jobs, compiler: Compiler, recipe: Units, source: Path,
                 flags: Sequence[str], binary: Path) -> float:
    files = [file for pattern in recipe.patterns
             for file in sorted(source.glob(pattern))
             if file.name not in recipe.excluded]
    includes = [f"-I{source / folder}" for folder in recipe.includes]
    objects = [f"{file.name}.o" for file in files]
    commands = [[compiler.driver([file]), *includes, *flags,
                 "-o", output, "-c", str(file)]
                for file, output in zip(files, objects)]
    (binary.parent / COMMANDS_FILE).write_text(json.dumps(
        [{"command": shlex.join(command)} for command in commands], indent=1))
    steps = jobs.map(lambda words: jobs.run(words, binary.parent), commands)
    steps.append(jobs.run([compiler.driver(files), *flags, "-o", binary.name,
                           *objects, *recipe.libraries, KEEP_RELOCATIONS],
                          binary.parent))
    (binary.parent / "log").write_text("".join(s.messages for s in steps))
    return sum(step.cpu_seconds for step in steps)


def configure(jobs: Jobs, compiler: Compiler, recipe: Configure, source: Path,
              into: Path) -> None:
    """Make INTO a tree from which each variant can start."""
    shutil.copytree(source, into, dirs_exist_ok=True, ignore=ignore_key)
    jobs.run(["./configure", f"CC={compiler.cc}", *recipe.options], into)


def _build_make(jobs: Jobs, recipe: Configure, configured: Path,
                flags: Sequence[str], binary: Path) -> float:
    shutil.copytree(configured, binary.parent, symlinks=True,
                    dirs_exist_ok=True, ignore=ignore_key)
    words = shlex.join([*flags, KEEP_RELOCATIONS])
    step = jobs.run(["make", f"-j{jobs.limit}", *recipe.goals,
                     *(f"{name}={words}" for name in recipe.variables)],
                    binary.parent)
    (binary.parent / "log").write_text(step.messages)
    (binary.parent / recipe.binary).rename(binary)
    return step.cpu_seconds


def _build_cmake(jobs: Jobs, compiler: Compiler, recipe: CMake, source: Path,
                 flags: Sequence[str], binary: Path) -> float:
    jobs.run(["cmake", "-S", source, "-B", binary.parent, *recipe.options,
              "-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=None",
              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
              f"-DCMAKE_C_COMPILER={compiler.cc}",
              f"-DCMAKE_CXX_COMPILER={compiler.cxx}",
              f"-DCMAKE_EXE_LINKER_FLAGS={KEEP_RELOCATIONS}",
              f"-DCMAKE_CXX_FLAGS={shlex.join(flags)}"])
    step = jobs.run(["cmake", "--build", binary.parent, "--target",
                     binary.name, "--parallel", str(jobs.limit)])
    (binary.parent / "log").write_text(step.messages)
    return step.cpu_seconds
