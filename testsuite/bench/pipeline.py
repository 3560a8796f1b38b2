"""From a program and a variant to a binary: build, record, convert, rebuild.
Each step is cached under a key of just what its result depends on.
SPDX-License-Identifier: GPL-3.0-or-later"""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import bolt
from cache import Cache, digest
from compiler import (Build, Compiler, RewrittenBuild, build_program,
                      configure)
from process import Command, Jobs, run
from programs import LARGE_PROGRAMS, Configure, Program
from sources import source_tree
from variants import CLANG_GENERATE, GENERATE, Feedback, Training, Variant
from workload import Workload, make_output_directory, prepare_workload

TRAINING_SECONDS = 15
EMULATED_RUNS = 2
# As "afdo optimize" records.  A large program needs the further looks.
LARGE_SLOW_DOWN = "--slow-down=20"


@dataclass(frozen=True)
class Pipeline:
    cache: Cache
    jobs: Jobs
    compiler: Compiler
    # The flags that all variants start from.
    level: tuple[str, ...]
    # The build directory of gcc-afdo, and the plugin for the compiler.
    product: Path
    plugin: Path

    @property
    def name(self) -> str:
        return self.compiler.name + "".join(self.level)

    @property
    def afdo(self) -> Path:
        return self.product / "bin" / "afdo"

    def workload(self, program: Program, name: str) -> Workload:
        return prepare_workload(self.cache, program, name)

    def build(self, program: Program, variant: Variant) -> Build:
        if variant.bolt:
            return self._build_with_bolt(program, variant)
        compiler = (Compiler.clang() if variant.clang
                    else Compiler.find(variant.gcc) if variant.gcc
                    else self.compiler)
        source = self._configured(program, compiler, source_tree(
            self.cache, self.jobs, program, variant.revision))
        flags = [*self.level, *self.feedback_flags(program, variant)]
        counts = (self.true_counts(program)
                  if variant.feedback is Feedback.INSTRUMENTED else None)

        def fill(into: Path) -> None:
            if counts:
                shutil.copytree(counts, into, dirs_exist_ok=True)
            build_program(self.jobs, compiler, program, source, flags, into)

        return Build(self.cache.entry(
            f"build-{program.name}",
            (compiler, source.name, program.recipe, flags, counts), fill,
            self.label(program, variant.name)) / program.name)

    def _configured(self, program: Program, compiler: Compiler,
                    source: Path) -> Path:
        if not isinstance(program.recipe, Configure):
            return source
        recipe = program.recipe
        return self.cache.entry(
            f"configured-{program.name}",
            (compiler, source.name, recipe.options),
            lambda into: configure(self.jobs, compiler, recipe, source, into))

    def _build_with_bolt(self, program: Program, variant: Variant) -> Build:
        binary = self.build(program, replace(
            variant, name=f"{variant.name}-input", bolt=False)).binary
        workload = self.workload(program, "train")
        return RewrittenBuild(self.cache.entry(
            f"bolt-{program.name}", (binary, workload.key, bolt.OPTIONS),
            lambda into: bolt.optimize(self.jobs, binary, workload, into),
            self.label(program, variant.name)) / program.name)

    def feedback_flags(self, program: Program, variant: Variant) -> list[str]:
        """The flags that VARIANT adds to the optimisation level.  The name of
        each file in them identifies its content, so they serve as a key."""
        flags = []
        if variant.feedback in (Feedback.PLUGIN, Feedback.PROBES):
            plugin = self._tools_of(variant).plugin
            flags.append(f"-fplugin={self.cache.snapshot(plugin)}")
        if variant.feedback is Feedback.PROBES:
            flags.append("-fplugin-arg-afdo-probes")
        elif variant.feedback is Feedback.INSTRUMENTED:
            flags.append("-fprofile-use")
        elif variant.feedback is Feedback.CLANG_INSTRUMENTED:
            flags.append(f"-fprofile-use={self.clang_counts(program)}")
        elif variant.feedback is Feedback.FLAGS_ONLY:
            flags += self._auto_profile_optimisations()
        if variant.training:
            profile = self._tools_of(variant).profile(program,
                                                      variant.training)
            flags.append(f"-fauto-profile={self.cache.snapshot(profile)}")
        return flags + list(variant.flags)

    def true_counts(self, program: Program) -> Path:
        """A tree of the .gcda files of one training run, laid out as in a
        build directory."""
        binary = self.build(program, GENERATE).binary
        workload = self.workload(program, "train")

        def fill(into: Path) -> None:
            workload.train(self.jobs, binary, {
                "GCOV_PREFIX": str(make_output_directory(into / "gcda")),
                "GCOV_PREFIX_STRIP": str(len(binary.parent.parts) - 1)})

        return self.cache.entry(f"counts-{program.name}",
                                (binary, workload.key), fill,
                                self.label(program, "counts")) / "gcda"

    def clang_counts(self, program: Program) -> Path:
        """Clang's profile of one training run."""
        binary = self.build(program, CLANG_GENERATE).binary
        workload = self.workload(program, "train")

        def fill(into: Path) -> None:
            raw = make_output_directory(into / "raw")
            workload.train(self.jobs, binary,
                           {"LLVM_PROFILE_FILE": str(raw / "%m.profraw")})
            self.jobs.run(["llvm-profdata-22", "merge", "-o", "profdata", raw],
                          into)

        return self.cache.entry(f"clang-counts-{program.name}",
                                (binary, workload.key), fill) / "profdata"

    def recording(self, program: Program, training: Training) -> Path:
        binary = self.build(program, training.recorded).binary
        workload = self.workload(program, "train")
        emulated = training.mode == "emulate"
        period = [f"--period={program.emulated_period}"] if emulated else []
        options = ["--mode", training.mode, *period, *training.record_options]
        if training.mode == "lookahead" and program in LARGE_PROGRAMS:
            options.append(LARGE_SLOW_DOWN)

        def fill(into: Path) -> None:
            runs = (EMULATED_RUNS if emulated
                    else workload.runs_in(binary, TRAINING_SECONDS))
            step = self.jobs.run(
                [self.afdo, "record", "-o", into / "perf.data", *options, "--",
                 "sh", "-c", workload.script(binary, runs)],
                workload.directory)
            (into / "log").write_text(step.messages)

        length = EMULATED_RUNS if emulated else TRAINING_SECONDS
        engine = ([digest(self.product / "lib" / "afdo" / "lookahead-engine")]
                  if training.mode == "lookahead" else [])
        return self.cache.entry(
            f"recording-{program.name}",
            (binary, workload.key, options, length, *engine), fill,
            self.label(program, f"recording-{training.name}")) / "perf.data"

    def profile(self, program: Program, training: Training) -> Path:
        binary = self.build(program, training.recorded).binary
        recording = self.recording(program, training)
        command: Command = [
            self.cache.snapshot(self.afdo), "convert", "-b", binary,
            "--gcc", self.compiler.cc, *training.convert_options,
            "-o", "profile.afdo", recording]

        def fill(into: Path) -> None:
            (into / "log").write_text(self.jobs.run(command, into).messages)

        return self.cache.entry(
            f"profile-{program.name}", command, fill,
            self.label(program, f"profile-{training.name}")) / "profile.afdo"

    def label(self, program: Program, what: str) -> str:
        return f"{self.name}/{program.name}/{what}"

    def _tools_of(self, variant: Variant) -> "Pipeline":
        if not variant.product:
            return self
        return replace(self, product=variant.product,
                       plugin=variant.product / "plugin" / "afdo.so")

    def _auto_profile_optimisations(self) -> list[str]:
        def settings(flags: Sequence[str]) -> dict[str, str]:
            text = run([self.compiler.cc, "-Q", "--help=optimizers",
                        *self.level, *flags], None, {"LC_ALL": "C"}).output
            return dict(re.findall(r"^  (-f[\w-]+=?)\S*[ \t]+(\S+)$",
                                   text.decode(), re.MULTILINE))

        before, after = settings([]), settings(["-fauto-profile"])
        # An explicit -funroll-loops would bring these two with it.
        flags = ["-fno-web", "-fno-rename-registers"]
        for flag, value in after.items():
            if value != before[flag] and not re.search("prof|probab", flag):
                flags.append(flag if value == "[enabled]" else flag + value)
        return flags
