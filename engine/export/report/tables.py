"""The report's tables, as rows of plain text under their headings."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from ridgelab.engine.conclusions.dropping import without_each_entry
from ridgelab.engine.conclusions.goodness import goodness_of_fit, original_rmse
from ridgelab.engine.conclusions.significance import entry_tests
from ridgelab.engine.export.equations.tree import to_digits
from ridgelab.engine.export.sheets import INTERCEPT, coefficient_columns
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.fit import Fit
from ridgelab.engine.selection.assessment import Assessment
from ridgelab.engine.selection.classification import Confusion
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.section import describe_value

TextRows: TypeAlias = list[list[str]]
"""The headings, then the body. Empty if there is nothing to show."""

# Each entry that is left out costs a validation.
_MOST_ENTRIES_DROPPED, _MOST_ROWS_DROPPED = 20, 100_000
_COEFFICIENT_TITLES = {
    "coefficient": "Coefficient",
    "standard_error": "Standard error",
    "low": "95% from",
    "high": "to",
    "t": "t",
    "p_value": "p",
    "odds_ratio": "Odds ratio",
    "theta": "θ (scaled)",
    "penalty_weight": "Penalty weight",
}
_DIGITS = {"t": 3, "p": 2, "F": 4, "95% from": 4, "to": 4, "Standard error": 4, "θ (scaled)": 4}


def _number(value: float | None, digits: int = 6) -> str:
    if value is None or not math.isfinite(value):
        return ""
    return f"{value:,}" if isinstance(value, int) else f"{value + 0.0:.{digits}g}".replace("-", "−")


def _rows(corner: str, named: Sequence[tuple[str, Mapping[str, float | None]]]) -> TextRows:
    """A column with nothing in it is left out."""
    texts = [
        {title: _number(value, _DIGITS.get(title, 6)) for title, value in figures.items()}
        for _, figures in named
    ]
    every = dict.fromkeys(title for row in texts for title in row)
    titles = [title for title in every if any(row.get(title) for row in texts)]
    body = [
        [name, *(row.get(title, "") for title in titles)]
        for (name, _), row in zip(named, texts, strict=True)
    ]
    return [[corner, *titles], *body] if titles else []


def score_table(fit: Fit, assessment: Assessment, task: Task) -> TextRows:
    scores = {"train": fit.train, "validation": assessment.score, "test": fit.test}
    names = {"train": "Training", "validation": "Validation", "test": "Test"}
    titles = {"rows": "Rows", **fit.design.loss.score_names}
    original, units = original_rmse(fit, task), fit.model.schema.original_units
    rows = []
    for key, score in scores.items():
        if score:
            figures = {title: score.figures[name] for name, title in titles.items()}
            figures |= {f"RMSE of {units.column}": original.get(key)} if units else {}
            rows.append((names[key], figures))
    return _rows("", rows)


def statistic_table(fit: Fit) -> TextRows:
    """Those that the table of scores does not already give."""
    rows = [
        [statistic.title, _number(statistic.value), statistic.meaning]
        for statistic in goodness_of_fit(fit)
        if statistic.key not in fit.design.loss.score_names
    ]
    return [["On the fitted rows", "Value", "Meaning"], *rows] if rows else []


def confusion_table(confusion: Confusion, classes: tuple[str, str]) -> TextRows:
    called = [f"Called {name}" for name in classes]
    counts = [
        (confusion.true_negative, confusion.false_positive),
        (confusion.false_negative, confusion.true_positive),
    ]
    rows = (dict(zip(called, pair, strict=True)) for pair in counts)
    return _rows("Actual", list(zip(classes, rows, strict=True)))


def coefficient_table(fit: Fit) -> TextRows:
    """Without a smooth's own terms, which mean little one by one, or those that λ has removed."""
    design, columns = fit.design, coefficient_columns(fit)
    if (columns["penalty_weight"][1:] == 1).all():
        del columns["penalty_weight"]
    names = [INTERCEPT, *(term.label for term in design.terms)]
    shown = np.array([design.intercept, *(term.standardised for term in design.terms)])
    shown[1:] &= fit.coefficients != 0
    titles = {key: title for key, title in _COEFFICIENT_TITLES.items() if key in columns}
    return _rows(
        "Term",
        [
            (names[at], {title: columns[key][at] for key, title in titles.items()})
            for at in np.flatnonzero(shown)
        ],
    )


def constant_table(fit: Fit) -> TextRows:
    rows = [["Constant", "Value", "Standard error"]]
    for constant in fit.model.constants:
        figures = [_number(constant.value), _number(constant.standard_error, 4)]
        if constant.held:
            figures[1] = "held"
        elif not constant.determined:
            figures = ["not determined", ""]
        rows.append([f"?{constant.name}", *figures])
    return rows if rows[1:] else []


def entry_table(fit: Fit, task: Task) -> TextRows:
    terms, tests = fit.design.terms, entry_tests(fit)
    entries = np.array([term.feature for term in terms])
    freedoms = fit.solver.term_freedoms(fit.run.minimum, fit.lam)
    few = len(set(entries)) <= _MOST_ENTRIES_DROPPED and fit.train.rows <= _MOST_ROWS_DROPPED
    dropped = without_each_entry(fit, task) if few else ()
    changes = {found.entry: to_digits(found.change, 3) for found in dropped}
    chief_score = fit.design.loss.chief_score
    if not changes and len(set(entries)) == len(terms):
        return []
    rows = []
    for entry in dict.fromkeys(entries.tolist()):
        own, test = entries == entry, tests.get(entry)
        figures = {
            "Terms": int(own.sum()),
            "Degrees of freedom": None if freedoms is None else round(freedoms[own].sum(), 2),
            "F": test.f if test else None,
            "p": test.p_value if test else None,
            f"Change in validation {chief_score} without it": changes.get(entry),
        }
        rows.append((fit.experiment.features[entry].text, figures))
    return _rows("Entry", rows)


def column_table(fit: Fit, task: Task) -> TextRows:
    design, rows = fit.design, [["Column", "Holds", "Lowest fitted", "Highest fitted"]]
    for name in dict.fromkeys([*columns_of(design.target), *design.inputs]):
        task.check()
        column = design.table.by_name[name]
        if column.kind is Kind.TEXT or name in design.categories:
            rows.append([name, "category", "", ""])
            continue
        values = column.values[design.partition.fitted]
        ends = (describe_value(design, name, float(end(values))) for end in (np.nanmin, np.nanmax))
        rows.append([name, "time" if column.clock else column.kind, *ends])
    return rows
