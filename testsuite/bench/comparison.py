"""Set estimated counts beside the true ones, and score them.
SPDX-License-Identifier: GPL-3.0-or-later"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from observation import Block, Estimate, Function, Unit

# A branch is hot with this share of all branches' executions, and clearly
# favours a way that it goes this much more often than all others.
HOT_SHARE = 1e-3
CLEAR_ODDS = 2


@dataclass(frozen=True)
class Pair:
    """A block, with its true count and an estimate of it."""

    index: int
    place: str
    true: Estimate
    estimated: Estimate

    @property
    def is_branch(self) -> bool:
        return bool(self.true.probabilities and self.estimated.probabilities)

    @property
    def misdirected(self) -> float:
        """How many executions the estimate sends the wrong way."""
        return self.true.count / 2 * sum(
            abs(true - estimated) for true, estimated
            in zip(self.true.probabilities, self.estimated.probabilities))

    @property
    def is_reversed(self) -> bool:
        """Whether it clearly favours a way that the estimate does not."""
        ours = self.estimated.probabilities
        return any(true >= CLEAR_ODDS * (1 - true) and ours[i] <= other
                   for i, true in enumerate(self.true.probabilities)
                   for other in ours[:i] + ours[i + 1:])

    @property
    def wrongly_cold(self) -> float:
        wrong = self.estimated.cold and not self.true.cold
        return self.true.count if wrong else 0


@dataclass(frozen=True)
class PairedFunction:
    symbol: str
    name: str
    unit: str
    pairs: list[Pair]

    @property
    def true_weight(self) -> float:
        return sum(pair.true.count for pair in self.pairs)

    @property
    def estimated_weight(self) -> float:
        return sum(pair.estimated.count for pair in self.pairs)

    def common_weight(self, scale: float) -> float:
        """What the truth shares with the estimate multiplied by SCALE."""
        return sum(min(pair.true.count, pair.estimated.count * scale)
                   for pair in self.pairs)

    @property
    def common_weight_within(self) -> float:
        """The same for an estimate that had the function's weight right."""
        return self.common_weight(ratio(self.true_weight,
                                        self.estimated_weight))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0


class Comparison:
    """PICK chooses the estimate from each block of the units ESTIMATED."""

    def __init__(self, truth: Mapping[str, Unit],
                 estimated: Mapping[str, Unit],
                 pick: Callable[[Block], Estimate]) -> None:
        copies = defaultdict(list)
        for name, unit in truth.items():
            for symbol, function in unit.functions.items():
                other = estimated[name].functions.get(symbol)
                copies[symbol, function.public or name].append(PairedFunction(
                    symbol, function.name, name,
                    list(_pairs(function, other, pick))))
        self.functions = [function for group in copies.values()
                          for function in _count_once(group)]
        self.true_weight = sum(f.true_weight for f in self.functions)
        # Brings the estimate to the same total as the truth.
        self.scale = ratio(self.true_weight,
                           sum(f.estimated_weight for f in self.functions))

    def scores(self) -> dict[str, float]:
        functions = self.functions
        pairs = [pair for function in functions for pair in function.pairs]
        branches = sum(pair.true.count for pair in pairs if pair.is_branch)
        return {
            "overlap": ratio(sum(f.common_weight(self.scale)
                                 for f in functions), self.true_weight),
            "overlap_within": ratio(sum(f.common_weight_within
                                        for f in functions), self.true_weight),
            "branch_error": ratio(sum(pair.misdirected for pair in pairs),
                                  branches),
            "reversed": sum(pair.is_reversed for pair in pairs
                            if pair.true.count >= HOT_SHARE * branches),
            "wrongly_cold": ratio(
                sum(pair.wrongly_cold for pair in pairs),
                sum(pair.true.count for pair in pairs if not pair.true.cold)),
        }

    def loss(self, function: PairedFunction) -> float:
        """The part of the missing overlap that FUNCTION accounts for."""
        return ratio(sum(abs(p.true.count - p.estimated.count * self.scale)
                         for p in function.pairs), 2 * self.true_weight)


def _pairs(function: Function, other: Function | None,
           pick: Callable[[Block], Estimate]) -> Iterator[Pair]:
    """The plugin gives a unit that it knows nothing of the plain flags, so
    its blocks may differ.  They then have no count, and GCC's guess."""
    if other and other.shape == function.shape:
        estimates = [pick(block) for block in other.blocks]
    else:
        estimates = [replace(b.guess, count=0) for b in function.blocks]
    for block, estimate in zip(function.blocks, estimates):
        yield Pair(block.index, block.place, block.result, estimate)


def _count_once(copies: Sequence[PairedFunction]) -> list[PairedFunction]:
    """Instrumentation divides the executions of an inline function among the
    units that have a copy, whereas a sampled profile gives each copy all of
    them.  Divide the estimate likewise, and add up copies of one shape."""
    total = sum(copy.true_weight for copy in copies)
    by_shape: dict[tuple[str, ...], PairedFunction] = {}
    for copy in sorted(copies, key=lambda copy: -copy.true_weight):
        share = copy.true_weight / total if total else 1 / len(copies)
        pairs = [replace(pair, estimated=replace(
            pair.estimated, count=pair.estimated.count * share))
            for pair in copy.pairs]
        shape = tuple(pair.place for pair in pairs)
        if shape in by_shape:
            copy = by_shape[shape]
            pairs = [replace(old, true=_added(old.true, new.true),
                             estimated=_added(old.estimated, new.estimated))
                     for old, new in zip(copy.pairs, pairs)]
        by_shape[shape] = replace(copy, pairs=pairs)
    return list(by_shape.values())


def _added(first: Estimate, second: Estimate) -> Estimate:
    if not second.count:
        return first
    count = first.count + second.count
    return Estimate(count, first.cold and second.cold, tuple(
        (one * first.count + other * second.count) / count
        for one, other in zip(first.probabilities, second.probabilities)))
