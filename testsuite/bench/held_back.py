"""Programs that the timer model is checked on, and never fitted to.
SPDX-License-Identifier: GPL-3.0-or-later"""

import shlex
from dataclasses import dataclass
from pathlib import Path

import inputs
from cache import digest
from pipeline import Pipeline
from programs import WORKLOADS


@dataclass(frozen=True)
class HeldBack:
    """BUILD and RUN are shell commands.  The first makes the file NAME, from
    the files in $WORKLOADS.  The second runs it after {record}, and does as
    much work as {size} says."""

    name: str
    build: str
    run: str
    native_size: int
    emulated_size: int
    emulated_period: int


def _library(name: str, libraries: str, file: str, *sizes: int) -> HeldBack:
    return HeldBack(
        name, f"$CC -O2 -DTASK={name}_task -I/usr/include/libxml2 "
        f'-I/usr/include/tcl "$WORKLOADS/libraries.c" -o {name} {libraries}',
        f"{{record}} ./{name} {{size}} {file}", *sizes)


# The client is not recorded, and gives up if the server never answers.
_REDIS_RUN = """\
(for i in $(seq 600); do redis-cli -s socket ping && break; sleep 0.1; done
 redis-benchmark -s socket -P 32 -c 10 -r 500000 -n {size} \
   -t set,get,incr,lpush,lpop,sadd,hset,zadd
 redis-cli -s socket shutdown nosave) >/dev/null 2>&1 &
{record} ./redis --port 0 --unixsocket socket --save ''"""

PROGRAMS = (
    HeldBack("redis", "apt-get source -qq redis && make -C redis-*/src "
             "MALLOC=libc redis-server && cp redis-*/src/redis-server redis",
             _REDIS_RUN, 400000, 400000, 8000),
    HeldBack("graph", '$CXX -O2 -static-libstdc++ "$WORKLOADS/memory.cc" '
             "-o graph", "{record} ./graph other {size} 1", 10, 10, 3000),
    _library("xz", "-l:liblzma.a", "long.log", 2, 1, 2000),
    _library("zstd", "-l:libzstd.a", "long.log", 20, 1, 500),
    _library("xml", "-l:libxml2.a -licuuc -lz -llzma -lm", "log.xml",
             60, 1, 500),
    _library("tcl", "-l:libtcl8.6.a -lz -lm", "short.log", 25, 2, 1000),
)


def _as_xml(log: bytes) -> bytes:
    entry = (b'<entry time="%b" status="%b"><path>%b</path><text>%b</text>'
             b"</entry>\n")
    lines = (line.split(b" ", 3) for line in log.splitlines())
    return b"<log>\n%b</log>\n" % b"".join(
        entry % (time, status, path, text)
        for time, path, status, text in lines)


def binary(pipeline: Pipeline, program: HeldBack) -> Path:
    """Build PROGRAM, in a directory that also has its inputs."""
    def fill(into: Path) -> None:
        log = inputs.server_log(1, 10000)
        (into / "short.log").write_bytes(log)
        (into / "log.xml").write_bytes(_as_xml(log))
        (into / "long.log").write_bytes(inputs.server_log(1, 40000))
        pipeline.jobs.run(["sh", "-c", program.build], into, {
            "CC": pipeline.compiler.cc, "CXX": pipeline.compiler.cxx,
            "WORKLOADS": str(WORKLOADS)})

    drivers = [digest(WORKLOADS / file)
               for file in ("libraries.c", "memory.cc", "driver.h")
               if "WORKLOADS" in program.build]
    return pipeline.cache.entry(
        f"build-{program.name}", (pipeline.compiler, program.build, drivers),
        fill, f"held-back/{program.name}/build") / program.name


def recording(pipeline: Pipeline, program: HeldBack, mode: str,
              *more: str) -> Path:
    built = binary(pipeline, program)
    emulated = mode == "emulate"
    size = program.emulated_size if emulated else program.native_size
    options = ["--mode", mode, *more,
               *([f"--period={program.emulated_period}"] if emulated else [])]
    engine = ([digest(pipeline.product / "lib" / "afdo" / "lookahead-engine")]
              if mode == "lookahead" else [])

    def fill(into: Path) -> None:
        record = shlex.join([str(pipeline.afdo), "record", *options, "-o",
                             str(into / "perf.data"), "--"])
        pipeline.jobs.run(["sh", "-c", program.run.format(record=record,
                                                          size=size)],
                          built.parent)

    return pipeline.cache.entry(
        f"recording-{program.name}",
        (built, program.run, size, options, engine),
        fill, f"held-back/{program.name}/recording-{mode}{''.join(more)}"
    ) / "perf.data"
