"""The accuracy table: the plugin's counts against those of -fprofile-use.
SPDX-License-Identifier: GPL-3.0-or-later"""

from statistics import fmean
from typing import Any

from comparison import Comparison, PairedFunction, ratio
from observation import Estimate, observe
from pipeline import Pipeline
from process import BenchError
from programs import Program
from results import Results, figures_of, markdown, variant_names
from selection import Selection
from variants import PROFILE_USE, Variant

GUESS = "static guess"
SCORES = {"overlap": "Block overlap",
          "overlap_within": "Block overlap within functions",
          "branch_error": "Branch-probability error",
          "wrongly_cold": "Hot weight called cold"}


def measure(pipeline: Pipeline, selection: Selection) -> Results:
    def score_guess(program: Program) -> dict[str, dict[str, Any]]:
        truth = observe(pipeline, program, PROFILE_USE)
        return {GUESS: Comparison(truth, truth, lambda b: b.guess).scores()}

    def score(case: tuple[Program, Variant]) -> dict[str, Any]:
        comparison = _compare(pipeline, *case)
        worst = sorted(comparison.functions, key=comparison.loss, reverse=True)
        return {**comparison.scores(),
                "worst": [_describe(comparison, function)
                          for function in worst[:selection.worst]],
                "worst_branches": _worst_branches(comparison, selection.worst)}

    programs, cases = selection.programs, selection.plugin_cases()
    results = dict(zip((program.name for program in programs),
                       pipeline.jobs.map(score_guess, programs)))
    for (program, variant), scores in zip(cases,
                                          pipeline.jobs.map(score, cases)):
        results[program.name][variant.name] = scores
    return results


def render(results: Results) -> str:
    return markdown(
        ["Counts", *SCORES.values(), "Hot branches reversed"],
        ([variant, *(f"{fmean(figures_of(results, variant, score)):.1%}"
                     for score in SCORES),
          str(sum(figures_of(results, variant, "reversed")))]
         for variant in variant_names(results)))


def render_details(results: Results) -> str:
    return markdown(
        ["Program", "Counts", *SCORES.values(), "Reversed"],
        ([program, variant, *(f"{scores[score]:.1%}" for score in SCORES),
          str(scores["reversed"])] for program, variants in results.items()
         for variant, scores in variants.items()), 2
    ) + "\n" + _render_worst(results) + "\n" + _render_branches(results)


def _render_worst(results: Results) -> str:
    rows = [[program, variant, f"`{worst['name'][:60]}`", worst["unit"],
             *(f"{worst[key]:.1%}" for key in (
                 "loss", "true", "estimated", "within", "cold"))]
            for program, variants in results.items()
            for variant, scores in variants.items()
            for worst in scores.get("worst", ())]
    return markdown(["Program", "Variant", "Function", "Unit", "Overlap lost",
                     "True weight", "Our weight", "Overlap within",
                     "Called cold"], rows, 4) if rows else ""


def _render_branches(results: Results) -> str:
    rows = [[program, variant, worst["place"], f"`{worst['symbol'][:40]}`",
             f"{worst['error']:.2%}", worst["true"], worst["estimated"]]
            for program, variants in results.items()
            for variant, scores in variants.items()
            for worst in scores.get("worst_branches", ())]
    return markdown(["Program", "Variant", "Source", "Function", "Error",
                     "True branch %", "Our branch %"], rows, 4) if rows else ""


def list_blocks(pipeline: Pipeline, selection: Selection, word: str) -> str:
    """The blocks of each executed function with WORD in its name."""
    text = ""
    for program, variant in selection.plugin_cases():
        comparison = _compare(pipeline, program, variant)
        for function in comparison.functions:
            if ((word in function.name or word == function.symbol)
                    and (function.true_weight or function.estimated_weight)):
                text += (f"\n{program.name}, {variant.name}, {function.unit}: "
                         f"{function.name} ({function.symbol})\n\n"
                         + _block_table(function, comparison.scale))
    if not text:
        raise BenchError(f"no executed function has '{word}' in its name; "
                         "the accuracy table lists some that you can try")
    return text


def _compare(pipeline: Pipeline, program: Program,
             variant: Variant) -> Comparison:
    return Comparison(
        observe(pipeline, program, PROFILE_USE),
        observe(pipeline, program, variant, "-fplugin-arg-afdo-no-replay"),
        lambda block: block.result)


def _describe(comparison: Comparison,
              function: PairedFunction) -> dict[str, Any]:
    total, weight = comparison.true_weight, function.true_weight
    return {"name": function.name, "symbol": function.symbol,
            "unit": function.unit, "loss": comparison.loss(function),
            "true": weight / total,
            "estimated": function.estimated_weight * comparison.scale / total,
            "within": ratio(function.common_weight_within, weight),
            "cold": ratio(sum(p.wrongly_cold for p in function.pairs), weight)}


def _worst_branches(comparison: Comparison, n: int) -> list[dict[str, Any]]:
    branches = [(function, pair) for function in comparison.functions
                for pair in function.pairs if pair.is_branch]
    total = sum(pair.true.count for _, pair in branches)
    branches.sort(key=lambda branch: -branch[1].misdirected)
    return [{"symbol": function.symbol, "place": pair.place,
             "error": ratio(pair.misdirected, total),
             "true": _percentages(pair.true),
             "estimated": _percentages(pair.estimated)}
            for function, pair in branches[:n]]


def _percentages(branch: Estimate) -> str:
    return " ".join(f"{100 * p:.0f}" for p in branch.probabilities[:6])


def _block_table(function: PairedFunction, scale: float) -> str:
    def count(estimate: Estimate, factor: float) -> str:
        return f"{'cold ' * estimate.cold}{estimate.count * factor:,.0f}"

    return markdown(
        ["Block", "Source", "True count", "Our count", "True branch %",
         "Our branch %"],
        ([str(pair.index), pair.place, count(pair.true, 1),
          count(pair.estimated, scale), _percentages(pair.true),
          _percentages(pair.estimated)] for pair in function.pairs
         if pair.true.count or pair.estimated.count), 2)
