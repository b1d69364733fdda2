"""The report's text. It holds no script, and refers to nothing outside itself."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path

from ridgelab.engine.conclusions.importance import importance
from ridgelab.engine.conclusions.significance import why_untested
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.export.equations.rich_text import typeset
from ridgelab.engine.export.figures import checks
from ridgelab.engine.export.figures.fit_figure import FitFigure
from ridgelab.engine.export.probing import probed
from ridgelab.engine.export.report import tables
from ridgelab.engine.figure_settings import LengthUnit
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.selection.assessment import OPTIMISTIC, Assessment
from ridgelab.engine.selection.classification import Classification
from ridgelab.engine.task import Task
from ridgelab.engine.views.pins import fitted_pins
from ridgelab.engine.views.residuals import row_residuals
from ridgelab.engine.wording import counted, exact, listed, short

_MOST_INPUTS_RANKED = 15
_WEIGHTINGS = {
    Weighting.RELATIVE: "w is {}, each row's relative precision",
    Weighting.SIGMA: "w is 1/σ², where σ is {} and is taken as known",
    Weighting.COUNTS: "w is {}, the number of copies that each row stands for",
}
_SCALINGS = {
    Scaling.STANDARD: "less its mean, over its standard deviation (dividing by m)",
    Scaling.SAMPLE: "less its mean, over its standard deviation (dividing by m − 1)",
    Scaling.RANGE: "less its mean, over its range",
}


def report(fit: Fit, assessment: Assessment, task: Task) -> str:
    features = fit.experiment.feature_texts
    title = escape(f"{fit.experiment.target} from {listed(features) or 'a constant'}")
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style></head>\n<body><h1>{title}</h1>\n"
        + "\n".join(_body(fit, assessment, task))
        + "\n</body></html>\n"
    )


def _body(fit: Fit, assessment: Assessment, task: Task) -> Iterator[str]:
    yield _paragraph(f"A Ridgelab report on {fit.design.table.name}", "aside")
    yield _paragraph(assessment.verdict, f"verdict {assessment.judgement.kind}")
    if fit.caveat:
        yield _paragraph(f"{fit.run.message} {fit.caveat}", "verdict")
    task.report("Drawing the report")
    yield _figure("Data and model", _main_figure(fit, task))
    equation = typeset(probed(fit), task)
    yield f'<h2>Equation</h2><div class="equation">{equation.text}</div>'
    yield _paragraph(equation.note, "aside")
    yield "<h2>Scores</h2>"
    yield _table(tables.score_table(fit, assessment, task))
    if assessment.optimistic and assessment.score:
        yield _paragraph(OPTIMISTIC, "aside")
    yield _table(tables.statistic_table(fit), "worded")
    yield from _what_matters(fit, task)
    yield "<h2>Terms</h2>"
    yield from _terms(fit, task)
    yield "<h2>Data</h2>"
    yield from _data(fit, task)
    yield "<h2>Checks</h2>"
    yield from _checks(fit, assessment, task)
    yield "<h2>How this was obtained</h2><dl>"
    for name, text in _method(fit, assessment):
        yield f"<dt>{name}</dt><dd>{escape(text)}</dd>"
    yield "</dl>"


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def _table(rows: tables.TextRows, style: str = "") -> str:
    def line(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    if not rows:
        return ""
    body = "".join(line(row, "td") for row in rows[1:])
    return f'<table class="{style}">{line(rows[0], "th")}{body}</table>'


def _figure(title: str, svg: bytes, caption: str = "") -> str:
    """Within a page, SVG needs no prolog or namespaces, and takes its size from the page."""
    text = svg.decode()
    opening = re.search(r'<svg [^>]*(viewBox="[^"]*")[^>]*>', text)
    assert opening is not None
    return (
        f'<figure><h3>{escape(title)}</h3><svg {opening[1]} role="img" '
        f'aria-label="{escape(title)}">'
        f"{text[opening.end() :]}<figcaption>{escape(caption)}</figcaption></figure>"
    )


def _main_figure(fit: Fit, task: Task) -> bytes:
    """The user's own figure, at the page's size."""
    settings = fit.experiment.figure
    settings = replace(
        settings,
        width=checks.WIDTH,
        height=5.0 if settings.residuals else 4.2,
        unit=LengthUnit.INCHES,
        type_size=checks.TYPE_SIZE,
        equation=False,
        legend=True,
    )
    pins = fitted_pins(fit.experiment.pins, (), task)
    return FitFigure(fit, settings, pins, task).rendered("svg", checks.DOTS_AN_INCH)


def _what_matters(fit: Fit, task: Task) -> Iterator[str]:
    ranked = importance(fit, task) if len(fit.design.inputs) > 1 else ()
    if not ranked:
        return
    shown = ranked[:_MOST_INPUTS_RANKED]
    groups = dict.fromkeys(frozenset([one.name, *one.stand_ins]) for one in shown if one.stand_ins)
    caption = [
        "How much worse the model predicts held-out rows when an input is shuffled, "
        "with one standard error.",
        *([f"These are the first {len(shown)} of {len(ranked):,}."] if ranked != shown else []),
        *(f"{listed(sorted(group))} stand in for each other." for group in groups),
    ]
    yield "<h2>What matters</h2>"
    yield _figure("Inputs, by importance", checks.importance_figure(shown), " ".join(caption))


def _terms(fit: Fit, task: Task) -> Iterator[str]:
    yield _table(tables.constant_table(fit))
    yield _table(tables.coefficient_table(fit))
    terms = zip(fit.design.terms, fit.coefficients, strict=True)
    if unused := [term.label for term, value in terms if term.standardised and not value]:
        yield _paragraph(f"With coefficient 0, and so left out: {listed(unused, 30)}.")
    yield _paragraph(
        "A coefficient multiplies its term in the data's units. These are rounded for reading: "
        f"to compute with the model, use the equation or an export. {why_untested(fit)}",
        "aside",
    )
    yield _table(tables.entry_table(fit, task))


def _data(fit: Fit, task: Task) -> Iterator[str]:
    table, where = fit.design.table, fit.experiment.where
    sentences = [
        f"{table.name} has {counted(table.rows_read, 'row')}.",
        f"{fit.design.partition.counts}.",
    ]
    sentences += [f"Only rows where {where} are used."] if where else []
    sentences += ["Its cells were edited after it was read."] if table.edited else []
    yield _paragraph(" ".join(sentences))
    yield _table(tables.column_table(fit, task))
    yield f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in fit.notes)}</ul>"


def _checks(fit: Fit, assessment: Assessment, task: Task) -> Iterator[str]:
    if assessment.validation:
        caption = "" if fit.lam else "This fit has λ = 0, which lies off the left end."
        drawn = checks.validation_figure(assessment.validation, fit.lam)
        yield _figure("Error against λ", drawn, caption)
    if classes := fit.design.loss.classes:
        yield from _classification(fit, classes, task)
    else:
        caption = "A curve or a funnel here is something that the model has missed."
        yield _figure("Residuals", checks.residual_figure(fit, task), caption)
    yield _figure("Gradient descent", checks.descent_figure(fit), fit.run.message)


def _classification(fit: Fit, classes: tuple[str, str], task: Task) -> Iterator[str]:
    design = fit.design
    which, rows = (
        ("test", design.partition.test) if fit.test else ("fitted", design.partition.fitted)
    )
    found = row_residuals(fit, rows, task)
    weights = None if design.weights is None else design.weights[rows]
    sorted_rows = Classification(found.predicted, found.actual, weights)
    if roc := sorted_rows.roc():
        yield _figure("ROC curve", checks.roc_figure(roc), f"On the {which} rows.")
    yield _table(tables.confusion_table(sorted_rows.confusion(), classes))
    yield _paragraph(f"The {which} rows, called {classes[1]} from a probability of 0.5.", "aside")


def _method(fit: Fit, assessment: Assessment) -> Iterator[tuple[str, str]]:
    experiment, run, split = fit.experiment, fit.run, fit.experiment.split
    yield "Features", ", ".join(f.text for f in experiment.features if f.enabled) or "None"
    yield (
        "Cost",
        f"{fit.design.loss.title.capitalize()}, with the {fit.solver.penalty.title} penalty: "
        f"{fit.solver.formula} = {short(fit.cost, 6)}, of which the penalty is "
        f"{short(fit.penalty_cost, 6)}. The intercept is not penalised.",
    )
    freedom = short(fit.degrees_of_freedom, 3)
    yield "λ", f"{exact(fit.lam)}, which leaves {freedom} effective degrees of freedom."
    if experiment.weights:
        meaning = _WEIGHTINGS[experiment.weighting].format(experiment.weights)
        yield "Row weights", f"{meaning}. m is the sum of w."
    if experiment.scaling is Scaling.NONE:
        yield "Scaling", "None."
    elif experiment.intercept:
        yield "Scaling", f"Each term {_SCALINGS[experiment.scaling]}, on the fitted rows alone."
    else:
        size = "largest magnitude" if experiment.scaling is Scaling.RANGE else "root mean square"
        yield "Scaling", f"There is no intercept, so each term is only divided by its {size}."
    if not all(term.standardised for term in fit.design.terms):
        yield "Smooths", "Their terms are not scaled, so that λ penalises their roughness."
    yield "Descent", f"{run.method.capitalize()}, with α = {short(run.alpha)}. {run.message}"
    if validation := assessment.validation:
        yield (
            "Validation",
            f"By {validation.description}, with seed {split.seed}. The error is lowest at λ = "
            f"{exact(validation.best_lambda)}; the largest λ within one standard error of that "
            f"is {exact(validation.one_se_lambda)}.",
        )
    if fit.test:
        which = f"marked in {split.split_by}" if split.split_by else "kept back"
        rows = counted(len(fit.design.partition.test), "row")
        yield "Test", f"{rows} {which}, out of the fit and of validation."
    if fit.model.uncertainty:
        reading = "read the penalty as a prior on θ, and " if fit.lam else ""
        noise = "" if experiment.weights or fit.design.loss.classes else " with even noise"
        yield "Intervals", f"These and the standard errors {reading}assume independent rows{noise}."
