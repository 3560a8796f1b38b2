"""The ways in which the benchmark builds each program.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from process import BenchError


class Feedback(Enum):
    NONE = auto()
    # The optimisations that -fauto-profile turns on, without any counts.
    FLAGS_ONLY = auto()
    INSTRUMENTED = auto()
    CLANG_INSTRUMENTED = auto()
    # A sampled profile, read by GCC itself or by the plugin.
    STOCK = auto()
    PLUGIN = auto()
    # No profile: the plugin marks a build that is to be recorded.
    PROBES = auto()


class Revision(Enum):
    CURRENT = auto()
    EDITED = auto()
    RELEASE = auto()


@dataclass(frozen=True)
class Training:
    """Where a sampled profile comes from."""

    recorded: "Variant"
    mode: str
    record_options: tuple[str, ...] = ()
    convert_options: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        words = "".join((*self.record_options, *self.convert_options))
        return f"{self.recorded.name}-{self.mode}{words}".replace("/", "_")


@dataclass(frozen=True)
class Variant:
    name: str
    feedback: Feedback = Feedback.NONE
    flags: tuple[str, ...] = ()
    training: Training | None = None
    revision: Revision = Revision.CURRENT
    # A build of gcc-afdo and a compiler to use instead of the selected ones.
    product: Path | None = None
    gcc: str | None = None
    clang: bool = False
    # Whether BOLT rewrites the finished build.
    bolt: bool = False


def with_bolt(variant: Variant) -> Variant:
    """BOLT passes over many of the functions that GCC has split, so its
    manual asks for whole ones."""
    whole = () if variant.clang else ("-fno-reorder-blocks-and-partition",)
    return replace(variant, name=f"{variant.name}-bolt", bolt=True,
                   flags=(*variant.flags, *whole))


BASELINE = Variant("baseline", flags=("-g",))
PROFILE_USE = Variant("profile-use", Feedback.INSTRUMENTED)
GENERATE = Variant("profile-generate", flags=("-fprofile-generate",))
_LLD = ("-fuse-ld=lld", "-Qunused-arguments")
CLANG_PGO = Variant("clang-pgo", Feedback.CLANG_INSTRUMENTED, _LLD, clang=True)
# The counters are in place before the link, which need not optimize.
CLANG_GENERATE = Variant("clang-generate", clang=True, flags=(
    *_LLD, "-fprofile-generate", "-Wl,--lto-O0"))
PROBED = Variant("probed", Feedback.PROBES, ("-g",))
FRAMED = Variant("framed", flags=("-g", "-fno-omit-frame-pointer"))
RELEASE = replace(BASELINE, name="release", revision=Revision.RELEASE)
EDITED = replace(BASELINE, name="edited", revision=Revision.EDITED)
OLDER = replace(BASELINE, name="gcc12", gcc="gcc-12")
COMPACT = ("-fplugin-arg-afdo-compact",)
RELINKED = Variant("relinked", flags=("-ffunction-sections",
                                      "-Wl,--sort-section=name"))


def _sampled(evidence: str, mode: str) -> list[Variant]:
    def plugin(name: str, recorded: Variant, *options: str) -> Variant:
        return Variant(f"{name}-{evidence}", Feedback.PLUGIN,
                       training=Training(recorded, mode, options))

    def with_debug_info(variant: Variant) -> Variant:
        return replace(variant, name=f"{variant.name}-g", flags=("-g",))

    def without_recovery(variant: Variant) -> Variant:
        return replace(variant, name=f"{variant.name}-no-recovery",
                       flags=("-fplugin-arg-afdo-no-recovery",))

    stale = [plugin(old.name, old) for old in (EDITED, RELEASE, OLDER)]
    first = plugin("plugin", BASELINE)
    contexts = plugin("contexts", FRAMED if mode == "timer" else BASELINE,
                      "-g")
    second = plugin("round2", with_debug_info(first))
    return [replace(first, name=f"stock-{evidence}", feedback=Feedback.STOCK),
            first,
            with_bolt(first),
            replace(first, name=f"compact-{evidence}", flags=COMPACT),
            plugin("probes", PROBED),
            contexts,
            replace(contexts, name=f"{contexts.name}-compact", flags=COMPACT),
            second,
            plugin("round3", with_debug_info(second)),
            *stale,
            *map(without_recovery, stale)]


RIVALS = (PROFILE_USE, with_bolt(PROFILE_USE), CLANG_PGO, with_bolt(CLANG_PGO))

VARIANTS = {variant.name: variant for variant in (
    RELINKED, Variant("flags-only", Feedback.FLAGS_ONLY), *RIVALS,
    *_sampled("timer", "timer"), *_sampled("lookahead", "lookahead"),
    *_sampled("branch", "emulate"))}

DEFAULT_VARIANTS = ("relinked", "profile-use", "plugin-timer",
                    "plugin-lookahead", "compact-lookahead", "plugin-branch")

# The modes of "afdo record" that any machine can run at full speed.
NATIVE_MODES = ("timer", "lookahead")


def look_up(name: str, known: Mapping[str, Variant]) -> Variant:
    if name not in known:
        raise BenchError(f"unknown variant '{name}'; choose among "
                         + ", ".join(known))
    return known[name]


def define(definition: str, known: Mapping[str, Variant]) -> Variant:
    """Make the variant that "NAME=BASE CHANGE..." describes."""
    name, _, rest = definition.partition("=")
    words = rest.split()
    if (not words or not name.replace("-", "").isalnum()
            or name in (*known, BASELINE.name)):
        raise BenchError(f"bad variant '{definition}'; write NAME=BASE "
                         "CHANGE..., with a new NAME of letters, digits and -")
    variant = replace(look_up(words[0], known), name=name)
    for change in words[1:]:
        variant = _changed(variant, change)
    return variant


def _changed(variant: Variant, change: str) -> Variant:
    stage, _, value = change.partition(":")
    if change == "bolt":
        return replace(variant, bolt=True)
    if stage == "build":
        return replace(variant, product=Path(value).resolve())
    if stage in ("record", "convert", "recorded-gcc"):
        if not variant.training:
            raise BenchError(f"{variant.name}: '{change}' needs a variant "
                             "that uses a sampled profile")
        return replace(variant,
                       training=_retrained(variant.training, stage, value))
    flag = change if change.startswith("-") else f"-fplugin-arg-afdo-{change}"
    return replace(variant, flags=(*variant.flags, flag))


def _retrained(old: Training, stage: str, value: str) -> Training:
    if stage == "record":
        return replace(old, record_options=(*old.record_options, value))
    if stage == "convert":
        return replace(old, convert_options=(*old.convert_options, value))
    return replace(old, recorded=replace(old.recorded, gcc=value))
