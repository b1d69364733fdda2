"""The coefficients, and the entries of the feature list, as tables with their tests."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ridgelab.engine.conclusions.dropping import without_each_entry
from ridgelab.engine.conclusions.significance import coefficient_tests, entry_tests, why_untested
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

Figure: TypeAlias = float | None
_COEFFICIENT_MEANINGS = {
    "coefficient": "What the term, as named, is multiplied by",
    "± error": "The coefficient's standard error",
    "odds ratio": "What one more unit of the term multiplies the odds by",
    "p": "How often chance alone would put the coefficient this far from 0",
    "t": "The coefficient over its standard error",
    "95% from": "The low end of the coefficient's 95% interval",
    "95% to": "The high end of the coefficient's 95% interval",
    "θ": "The coefficient of the scaled term, which descent moves",
    "penalty": "This term's own multiple of λ",
}


@dataclass(frozen=True)
class FigureSheet:
    names: list[str]
    meanings: dict[str, str]
    """By heading."""
    rows: list[list[Figure]]
    note: str = ""

    @classmethod
    def of(
        cls, rows: Sequence[tuple[str, Mapping[str, Figure]]], meanings: dict[str, str], note: str
    ) -> "FigureSheet":
        """A column that is blank throughout is left out."""

        def known(figure: Figure) -> Figure:
            return None if figure is None or math.isnan(figure) else float(figure)

        kept = [key for key in meanings if any(known(row.get(key)) is not None for _, row in rows)]
        return cls(
            [name for name, _ in rows],
            {key: meanings[key] for key in kept},
            [[known(row.get(key)) for key in kept] for _, row in rows],
            note,
        )


def coefficient_table(fit: Fit) -> FigureSheet:
    model, design, weights = fit.model, fit.design, fit.solver.penalty.weights
    values = np.append(model.intercept, model.coefficients)
    errors = model.uncertainty.standard_errors() if model.uncertainty else None
    odds, tests = model.loss.odds_ratios(values), coefficient_tests(fit)
    rows: list[tuple[str, dict[str, Figure]]] = []
    for constant in model.constants:
        if constant.determined:
            name = f"{constant.name} (held)" if constant.held else constant.name
            rows.append((name, {"coefficient": constant.value, "± error": constant.standard_error}))
        else:
            rows.append((f"{constant.name} (not determined)", {}))
    listed = {0: "intercept"} if design.intercept else {}
    listed |= {at: term.label for at, term in enumerate(design.terms, 1) if term.standardised}
    for at, name in listed.items():
        row: dict[str, Figure] = {"coefficient": values[at], "θ": fit.theta[at]}
        if errors is not None:
            row["± error"] = errors[at]
        if odds is not None and at:
            row["odds ratio"] = odds[at]
        if test := tests[at]:
            row |= {"p": test.p_value, "t": test.t, "95% from": test.low, "95% to": test.high}
        if fit.experiment.penalties:
            row["penalty"] = weights[at]
        rows.append((name, row))
    notes = [fit.caveat or why_untested(fit)]
    if pieces := sum(not term.standardised for term in design.terms):
        notes.append(
            f"Not listed: {counted(pieces, 'piece')} of smooth terms, which mean little alone."
        )
    return FigureSheet.of(rows, _COEFFICIENT_MEANINGS, " ".join(filter(None, notes)))


def entry_tables(fit: Fit, task: Task) -> Iterator[FigureSheet]:
    """Does each entry belong? The table grows fuller with each validation."""
    score = fit.solver.loss.chief_score
    change = f"{score} without"
    meanings = {
        change: f"The {score} on new rows if this entry is left out",
        "change": "Above 0, the entry helps. At or below 0, the model is as good without it",
        "p": "How often chance alone would make the whole entry look this useful",
        "F": "The F statistic of the whole entry",
    }
    features, tests = fit.experiment.features, entry_tests(fit)
    rows: dict[int, dict[str, Figure]] = {term.feature: {} for term in fit.design.terms}
    for entry, test in tests.items():
        rows[entry] |= {"p": test.p_value, "F": test.f}

    def sheet() -> FigureSheet:
        named = [(features[entry].text, row) for entry, row in rows.items()]
        return FigureSheet.of(named, meanings, "An entry belongs if the error rises without it.")

    yield sheet()
    for dropped in without_each_entry(fit, task):
        rows[dropped.entry] |= {change: dropped.error, "change": dropped.change}
        yield sheet()
