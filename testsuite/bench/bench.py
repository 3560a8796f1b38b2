#!/usr/bin/env python3
"""Measure what gcc-afdo gains and costs; see docs/performance.md.
SPDX-License-Identifier: GPL-3.0-or-later"""

import argparse
import os
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

import accuracy
import payoff
import results
import variants
from cache import Cache
from compiler import Compiler
from pipeline import Pipeline
from process import BenchError, Jobs
from programs import LARGE_PROGRAMS, PROGRAMS, SMALL_PROGRAMS
from publish import publish
from selection import Selection
from tables import DEFAULT_TABLES, TABLES, load_table

TOP = Path(__file__).resolve().parents[2]

GROUPS = {"small": [program.name for program in SMALL_PROGRAMS],
          "large": [program.name for program in LARGE_PROGRAMS],
          "rivals": [variant.name for variant in variants.RIVALS]}

EPILOG = f"""\
In --define, each CHANGE is one of:
  -FLAG            a compiler flag
  KEY[=VALUE]      an argument of the plugin
  bolt             BOLT, after the link
  convert:OPTION   an option of 'afdo convert'
  record:OPTION    an option of 'afdo record'
  recorded-gcc:CC  the compiler of the recorded build
  build:DIR        the converter and plugin of another build of gcc-afdo

Tables: {' '.join(TABLES)}
Programs: {' '.join(PROGRAMS)}
Variants: {' '.join(variants.VARIANTS)}
Groups of these: {'; '.join(f'{k} ({" ".join(v)})' for k, v in GROUPS.items())}
"""


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def names_among(choices: Iterable[str], text: str) -> list[str]:
    names = list(dict.fromkeys(name for word in text.split(",")
                               for name in GROUPS.get(word, [word])))
    for name in names:
        if name not in choices:
            raise BenchError(f"unknown name '{name}'; choose among "
                             + ", ".join(choices))
    return names


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Measure what gcc-afdo gains and costs.", epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("-t", "--tables", default=",".join(DEFAULT_TABLES),
        metavar="NAME,...", help="default: %(default)s")
    add("-p", "--programs", default="small", metavar="NAME,...",
        help="default: %(default)s")
    add("-v", "--variants", default=",".join(variants.DEFAULT_VARIANTS),
        metavar="NAME,...", help="default: %(default)s")
    add("-D", "--define", action="append", default=[],
        metavar="'NAME=BASE CHANGE...'",
        help="also measure the variant BASE with these changes")
    add("--gcc", default="gcc", metavar="CC", help="the compiler to measure")
    add("--level", default="-O2", metavar="FLAGS",
        help="the flags of the baseline, such as --level='-O3 -flto'")
    add("--build", type=Path, default=TOP / "build", metavar="DIR",
        help="where gcc-afdo was built")
    add("--plugin", type=Path, metavar="FILE",
        help="the plugin for CC (default: BUILD/plugin/afdo.so)")
    add("--work", type=Path, metavar="DIR",
        help="the cache (default: BUILD/bench)")
    add("--results", type=Path, metavar="DIR",
        help="where results are saved (default: WORK/results, or with "
        "--define WORK/experiments)")
    add("-r", "--rounds", type=positive, default=15, metavar="N",
        help="timed runs of each variant (default: %(default)s)")
    add("-j", "--jobs", type=positive, default=os.cpu_count(), metavar="N",
        help="cores to use")
    add("--in-turn", action="store_true",
        help="time by runs in turn, not by racing; this needs some 100 rounds")
    add("--worst", type=positive, default=5, metavar="N",
        help="list this many of the least accurate functions and branches")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--function", metavar="WORD",
            help="only list true and estimated counts, block by block, of "
            "the functions with WORD in their name")
    instead("--prepare", action="store_true",
            help="only make the builds, with their recordings and profiles")
    instead("--publish", action="store_true",
            help="only fill docs/performance.md and docs/payoff.svg from "
            "the saved results")
    return parser


def make_selection(options: argparse.Namespace) -> Selection:
    known = dict(variants.VARIANTS)
    names = names_among(known, options.variants)
    for definition in options.define:
        variant = variants.define(definition, known)
        known[variant.name] = variant
        names.append(variant.name)
    return Selection(
        [PROGRAMS[name] for name in names_among(PROGRAMS, options.programs)],
        [known[name] for name in names],
        options.rounds, not options.in_turn, options.worst)


def make_table(name: str, pipeline: Pipeline, selection: Selection,
               saved: Path) -> None:
    table = TABLES[name]
    if table.measure:
        measured = table.measure(pipeline, selection)
        results.save(saved / pipeline.name / f"{name}.json", measured)
    elif not (measured := load_table(name, saved / pipeline.name)):
        raise BenchError(f"{saved / pipeline.name} holds nothing to work "
                         f"'{name}' out from; give -t payoff,uncovered,{name}")
    print(f"## {name}, {pipeline.name}\n", table.render(measured),
          table.render_details(measured), sep="\n", flush=True)


def execute(options: argparse.Namespace, selection: Selection,
            tables: list[str]) -> None:
    build = options.build.resolve()
    work = options.work or build / "bench"
    saved = options.results or work / ("experiments" if options.define
                                       else "results")
    pipeline = Pipeline(Cache(work), Jobs(options.jobs),
                        Compiler.find(options.gcc),
                        tuple(shlex.split(options.level)), build,
                        options.plugin or build / "plugin" / "afdo.so")
    if options.function:
        print(accuracy.list_blocks(pipeline, selection, options.function))
    elif options.prepare:
        payoff.build_all(pipeline, selection)
    elif options.publish:
        publish(saved, TOP / "docs" / "performance.md")
    else:
        for name in tables:
            make_table(name, pipeline, selection, saved)


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    try:
        selection = make_selection(options)
        tables = names_among(TABLES, options.tables)
    except BenchError as error:
        parser.error(str(error))
    # The settings of "make bench" are not meant for the programs' own builds.
    for name in ("MAKEFLAGS", "MAKELEVEL", "CC", "CXX", "CFLAGS", "CXXFLAGS",
                 "LDFLAGS"):
        os.environ.pop(name, None)
    try:
        execute(options, selection, tables)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
