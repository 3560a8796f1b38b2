"""The benchmark's programs: where they come from, and what they run.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import database
import inputs
import shaders

WORKLOADS = Path(__file__).resolve().parent / "workloads"


@dataclass(frozen=True)
class Units:
    """A program that is a list of files, compiled one by one and linked."""

    patterns: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()


@dataclass(frozen=True)
class CMake:
    """A program that its own CMake project builds."""

    options: tuple[str, ...]
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Configure:
    """A program that its own configure script and Makefile build."""

    options: tuple[str, ...]
    # The arguments of make, its variables that take the flags, and its output.
    goals: tuple[str, ...]
    variables: tuple[str, ...]
    binary: str
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    """A workload is a list of runs of the program, each given by its
    arguments.  Profiles come from the workload "train".  "timed" does like
    work on other data, and "uncovered" does work that "train" does not."""

    name: str
    package: str
    recipe: Units | CMake | Configure
    workloads: Mapping[str, tuple[str, ...]]
    # The files that the workloads read, with the functions that make them.
    inputs: Mapping[str, partial[bytes]] = field(default_factory=dict)
    # Files of WORKLOADS that the workloads read as they are.
    scripts: tuple[str, ...] = ()
    # The words that stand before the program's name in each run.
    launcher: tuple[str, ...] = ()
    # Files of WORKLOADS that are copied to the top of the source tree.
    drivers: tuple[str, ...] = ()
    # A shell command that generates sources.
    preparation: str = ""
    # Matches the part of the output that must be the same in all variants.
    result: bytes = rb"(?s).+"
    # The package of another release that the same recipe builds: NAME, or
    # NAME/RELEASE for one in another release of Debian.
    earlier_release: str = ""
    later_release: str = ""
    # The period that gives an emulated training about 100,000 samples.
    emulated_period: int = 5000


def _driver_workloads(usual_rounds: int, other_rounds: int,
                      script: str = "") -> dict[str, tuple[str, ...]]:
    return {"train": (f"{script} usual {usual_rounds} 1",),
            "timed": (f"{script} usual {usual_rounds} 2",),
            "uncovered": (f"{script} other {other_rounds} 3",)}


def _ninja_runs(manifest: str, *modes: str) -> tuple[str, ...]:
    return tuple(f"-f {manifest} {mode}" for mode in modes)


_SPEEDTEST = "--memdb --verify"

SMALL_PROGRAMS = (
    Program(
        "lua", "lua5.4",
        Units(("src/*.c",), excluded=("luac.c",), flags=("-DLUA_USE_POSIX",),
              libraries=("-lm",)),
        _driver_workloads(60, 100, "tasks.lua"),
        scripts=("tasks.lua",), earlier_release="lua5.3",
        # Debian's patches include a header that its packaging makes.
        preparation="for v in 3 4; do echo '#define DEB_HOST_MULTIARCH \"\"' "
                    ">src/lua5.$v-deb-multiarch.h; done"),
    Program(
        "sqlite", "sqlite3",
        Units(("sqlite3.c", "test/speedtest1.c"), includes=(".",),
              libraries=("-lm",)),
        {"train": (f"{_SPEEDTEST} --size 11",),
         "timed": (f"{_SPEEDTEST} --size 12 --pagesize 2048",),
         "uncovered": (f"{_SPEEDTEST} --size 25 --testset cte",)},
        preparation="./configure --disable-tcl && make sqlite3.c",
        result=rb"Verification Hash: .*", later_release="sqlite3/trixie",
        emulated_period=3500),
    Program(
        "bzip2", "bzip2",
        Units(("*.c",), excluded=("bzip2recover.c", "dlltest.c", "mk251.c",
                                  "spewG.c", "unzcrash.c")),
        {"train": ("-c train.log", "-dc train.bz2"),
         "timed": ("-c timed.log", "-dc timed.bz2"),
         "uncovered": ("-c table.bin",)},
        inputs={"train.log": partial(inputs.server_log, 1, 20000),
                "train.bz2": partial(inputs.compressed_log, 2, 30000),
                "timed.log": partial(inputs.server_log, 3, 20000),
                "timed.bz2": partial(inputs.compressed_log, 4, 30000),
                "table.bin": partial(inputs.periodic_table, 5, 220)},
        emulated_period=1200),
    Program(
        "jsoncpp", "libjsoncpp",
        Units(("src/lib_json/*.cpp", "jsoncpp.cc"), includes=("include",),
              flags=("-DNDEBUG",)),
        _driver_workloads(280, 350), drivers=("jsoncpp.cc", "driver.h")),
    Program(
        "pugixml", "pugixml",
        Units(("src/pugixml.cpp", "pugixml.cc"), includes=("src",),
              flags=("-DNDEBUG",)),
        _driver_workloads(550, 350), drivers=("pugixml.cc", "driver.h"),
        later_release="pugixml/trixie"),
    Program(
        "yaml", "yaml-cpp",
        Units(("src/*.cpp", "yaml.cc"), includes=("include",),
              # Newer C++ libraries do not bring this header in by the way.
              flags=("-DNDEBUG", "-include", "cstdint")),
        _driver_workloads(330, 1200), drivers=("yaml.cc", "driver.h"),
        later_release="yaml-cpp/trixie"),
    Program(
        "ninja", "ninja-build",
        CMake(("-DBUILD_TESTING=OFF",), flags=("-DNDEBUG", "-flto")),
        {"train": _ninja_runs("train.ninja", "-n", "-t commands"),
         "timed": _ninja_runs("timed.ninja", "-n", "-t commands"),
         "uncovered": _ninja_runs("timed.ninja", "-t compdb", "-t targets "
                                  "depth 3")},
        inputs={"train.ninja": partial(inputs.ninja_manifest, 1, 300),
                "timed.ninja": partial(inputs.ninja_manifest, 2, 300)},
        emulated_period=3000),
)

# Debian's patches to these two suit only its own packaging.
_WITHOUT_PATCHES = "tar -xf ../*.orig.tar.*z* --strip-components=1"

_PYTHON_MODULES = ("_bisect|_contextvars|_csv|_datetime|_heapq|_json|_opcode|"
                   "_pickle|_random|_sha512|_struct|_typing|binascii|math")

LARGE_PROGRAMS = (
    # The modules are linked in, as Debian's are.  The installed Python lends
    # its library, and saves linking two more interpreters to freeze modules.
    Program(
        "python", "python3.11/bookworm",
        Configure(("--with-build-python=/usr/bin/python3.11",),
                  ("python", "OPT=-DNDEBUG -fwrapv",
                   "FREEZE_MODULE_BOOTSTRAP=$(FREEZE_MODULE)",
                   "FREEZE_MODULE_BOOTSTRAP_DEPS=", "FREEZE_MODULE_DEPS="),
                  ("CFLAGS_NODIST", "LDFLAGS_NODIST"), "python"),
        _driver_workloads(30, 60, "-S -B tasks.py"), scripts=("tasks.py",),
        launcher=("env", "PYTHONHOME=/usr", "PYTHONHASHSEED=1"),
        preparation=f"{_WITHOUT_PATCHES} && sed -En 's/^#(({_PYTHON_MODULES})"
                    " .*)/\\1/p' Modules/Setup >Modules/Setup.local"),
    Program(
        "postgres", "postgresql-15/bookworm",
        Configure(("--without-readline", "--without-zlib", "CFLAGS=",
                   "--datadir=/usr/share/postgresql/15",
                   "--with-system-tzdata=/usr/share/zoneinfo"),
                  # In parallel, the backend alone may link too early.
                  ("-C", "src", "submake-generated-headers",
                   "all-common-recurse", "all-port-recurse",
                   "all-backend-recurse"),
                  ("COPT",), "src/backend/postgres"),
        {"train": ("train.sql",), "timed": ("timed.sql",),
         "uncovered": ("reports.sql",)},
        inputs={"cluster.tar": partial(database.cluster),
                "train.sql": partial(database.transactions, 1, 5000),
                "timed.sql": partial(database.transactions, 2, 5000),
                "reports.sql": partial(database.reports, 3, 500)},
        scripts=("single-user.sh",), launcher=("sh", "single-user.sh"),
        preparation=_WITHOUT_PATCHES),
    Program(
        "glslang", "glslang",
        Units(("glslang/GenericCodeGen/*.cpp", "glslang/HLSL/*.cpp",
               "glslang/MachineIndependent/**/*.cpp",
               "glslang/OSDependent/Unix/*.cpp", "OGLCompilersDLL/*.cpp",
               "SPIRV/*.cpp", "StandAlone/[RS]*.cpp"),
              excluded=("SPVRemapper.cpp",), includes=(".", "build/include"),
              flags=("-DNDEBUG", "-DENABLE_HLSL", "-DENABLE_OPT=0",
                     "-DGLSLANG_OSINCLUDE_UNIX", "-std=c++11", "-fno-rtti",
                     "-fno-exceptions", "-include", "cstdint")),
        {"train": ("-V -o /dev/stdout train.frag",),
         "timed": ("-V -o /dev/stdout timed.frag",),
         "uncovered": ("-D -e main -H -i -o /dev/null other.frag",)},
        inputs={"train.frag": partial(shaders.glsl, 1, 400),
                "timed.frag": partial(shaders.glsl, 2, 400),
                "other.frag": partial(shaders.hlsl, 3, 100)},
        preparation="mkdir -p build/include/glslang && "
                    "python3 build_info.py . -i build_info.h.tmpl "
                    "-o build/include/glslang/build_info.h && "
                    "python3 gen_extension_headers.py "
                    "-i glslang/ExtensionHeaders "
                    "-o build/include/glslang/glsl_intrinsic_header.h"),
)

PROGRAMS = {program.name: program
            for program in (*SMALL_PROGRAMS, *LARGE_PROGRAMS)}
