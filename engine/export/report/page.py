"""The report's text and tables. It holds no script, and refers to nothing outside itself."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.export.equations.rich_text import typeset
from ridgelab.engine.export.probing import probed
from ridgelab.engine.export.report.plots import (
    curve_plot,
    descent_plot,
    residual_plot,
    validation_plot,
)
from ridgelab.engine.export.sheets import INTERCEPT, coefficient_sheet
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.fit import Fit
from ridgelab.engine.selection.assessment import OPTIMISTIC, Assessment
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.section import describe_value
from ridgelab.engine.wording import counted, exact, listed, short

_SCALINGS = {
    Scaling.STANDARD: "less its mean, over its standard deviation (dividing by m)",
    Scaling.SAMPLE: "less its mean, over its standard deviation (dividing by m − 1)",
    Scaling.RANGE: "less its mean, over its range",
}


def report(fit: Fit, assessment: Assessment, task: Task) -> str:
    features = [feature.text for feature in fit.experiment.features if feature.enabled]
    title = escape(f"{fit.experiment.target} from {listed(features) or 'a constant'}")
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style></head>\n<body><h1>{title}</h1>\n"
        + "\n".join(_body(fit, assessment, task))
        + "\n</body></html>\n"
    )


def _body(fit: Fit, assessment: Assessment, task: Task) -> Iterator[str]:
    yield _paragraph(f"A Ridgelab report on {fit.design.table.name}", "aside")
    yield _paragraph(assessment.verdict, "verdict")
    if fit.caveat:
        yield _paragraph(f"{fit.run.message} {fit.caveat}", "verdict")
    task.report("Drawing the report")
    yield curve_plot(fit, task)
    equation = typeset(probed(fit), task)
    yield f'<h2>Equation</h2><div class="equation">{equation.text}</div>'
    yield _paragraph(equation.note, "aside")
    yield "<h2>Scores</h2>"
    yield from _scores(fit, assessment)
    yield "<h2>Terms</h2>"
    yield from _terms(fit)
    yield "<h2>Data</h2>"
    yield from _data(fit, task)
    yield "<h2>Checks</h2>"
    if assessment.validation:
        yield validation_plot(assessment.validation, fit.lam)
    yield residual_plot(fit, task)
    yield descent_plot(fit)
    yield "<h2>How this was obtained</h2><dl>"
    yield from (
        f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in _method(fit, assessment)
    )
    yield "</dl>"


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    return f"<table>{line(header, 'th')}{''.join(line(row, 'td') for row in rows)}</table>"


def _number(value: float | None, digits: int = 6) -> str:
    return "–" if value is None or not math.isfinite(value) else f"{value + 0.0:.{digits}g}"


def _scores(fit: Fit, assessment: Assessment) -> Iterator[str]:
    scores = {"Training": fit.train, "Validation": assessment.score, "Test": fit.test}
    yield _table(
        ["Rows", "Mean squared error", "Its root", "R²"],
        (
            [name, _number(score.mse), _number(math.sqrt(score.mse)), _number(score.r2, 4)]
            for name, score in scores.items()
            if score
        ),
    )
    if assessment.optimistic and assessment.score:
        yield _paragraph(OPTIMISTIC, "aside")


def _terms(fit: Fit) -> Iterator[str]:
    names = [*[INTERCEPT] * fit.design.intercept, *(term.label for term in fit.design.terms)]
    numbers = (column.values.tolist() for column in coefficient_sheet(fit)[1:])
    yield _table(
        ["Term", "Coefficient", "Standard error", "θ (scaled)", "Penalty weight"],
        ([name, *map(_number, values)] for name, *values in zip(names, *numbers, strict=True)),
    )
    yield _paragraph(
        "A coefficient multiplies its term in the data's units. These are rounded for reading: "
        "to compute with the model, use the equation or an export.",
        "aside",
    )


def _data(fit: Fit, task: Task) -> Iterator[str]:
    design, table, dealt = fit.design, fit.design.table, fit.design.partition
    counts = {"fitted": dealt.count, "for validation": len(dealt.validation)}
    counts["for the test"] = len(dealt.test)
    uses = listed([f"{count:,} {use}" for use, count in counts.items() if count])
    edits = " Its cells were edited after it was read." * table.edited
    yield _paragraph(f"{table.name} has {counted(table.row_count, 'row')}: {uses}.{edits}")
    rows = []
    for name in dict.fromkeys([*columns_of(design.target), *design.inputs]):
        task.check()
        column = table.by_name[name]
        values = column.values[dealt.fitted]
        if column.kind is Kind.TEXT:
            rows.append([name, "category", "", ""])
        else:
            ends = (
                describe_value(design, name, float(end)) for end in (values.min(), values.max())
            )
            rows.append([name, column.kind, *ends])
    yield _table(["Column", "Holds", "Lowest fitted", "Highest fitted"], rows)
    yield f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in fit.notes)}</ul>"


def _method(fit: Fit, assessment: Assessment) -> Iterator[tuple[str, str]]:
    experiment, run, split = fit.experiment, fit.run, fit.experiment.split
    yield "Features", ", ".join(f.text for f in experiment.features if f.enabled) or "None"
    yield (
        "Cost",
        f"{fit.solver.formula} = {short(fit.cost, 6)}, of which the penalty is "
        f"{short(fit.penalty_cost, 6)}. p is a term's penalty weight; the intercept has none.",
    )
    freedom = short(fit.degrees_of_freedom, 3)
    yield "λ", f"{exact(fit.lam)}, which leaves {freedom} effective degrees of freedom."
    yield "Row weights", f"w is {experiment.weights or 1}, and m is the sum of w."
    if experiment.scaling is Scaling.NONE:
        yield "Scaling", "None."
    elif experiment.intercept:
        yield "Scaling", f"Each term {_SCALINGS[experiment.scaling]}, on the fitted rows alone."
    else:
        size = "largest magnitude" if experiment.scaling is Scaling.RANGE else "root mean square"
        yield "Scaling", f"There is no intercept, so each term is only divided by its {size}."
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
    yield (
        "Intervals",
        "At λ = 0, intervals and standard errors are those of ordinary least squares. Above 0 they "
        "read the penalty as a normal prior on θ. They assume independent rows with even noise.",
    )
