"""Every form in which a fit can be written to a file, for the window and the command alike."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ridgelab.engine.document.atomic import (
    Protected,
    refuse_overwriting,
    source_files,
    write_bytes,
    writing,
)
from ridgelab.engine.document.experiment_file import is_experiment_file
from ridgelab.engine.errors import InputError
from ridgelab.engine.export import sheets
from ridgelab.engine.export.csv_file import write_csv
from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.export.formats import EQUATIONS, FIGURE_KINDS
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.predictions import Predictions, predict_table
from ridgelab.engine.selection.assessment import Assessment, assess
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.tables.table import Column
from ridgelab.engine.task import Task
from ridgelab.engine.views.pins import fitted_pins

DIVERGED = "Descent diverged, so there is no model to export."


def check_destination(path: Path, protected: Iterable[Protected]) -> None:
    """A saved experiment may be the only copy of its data, so no export replaces one either."""
    refuse_overwriting(path, protected)
    if is_experiment_file(path):
        raise InputError(f"{path.name} is the name of a saved experiment. Choose another name.")


def write_export(
    key: str,
    path: Path,
    fit: Fit,
    task: Task,
    assessment: Assessment | None = None,
    predictions: Predictions | None = None,
) -> str:
    """Gives a note for the user, if there is one. Predictions default to the fit's own table."""
    _check(path, fit)
    if key in EQUATIONS:
        equation = equation_as(key, fit, task)
        _write_text(path, equation.text)
        return equation.note
    if key == "figure":
        write_bytes(path, _figure(path, fit, task))
    elif key == "html":
        from ridgelab.engine.export.report.page import report  # Matplotlib is slow to import.

        _write_text(path, report(fit, assessment or assess(fit, task), task))
    else:
        write_table(_sheet(key, fit, task, assessment, predictions), path, fit, task)
    return ""


def write_table(columns: Sequence[Column], path: Path, fit: Fit, task: Task) -> None:
    """Columns that come from this fit, as CSV."""
    _check(path, fit)
    with writing(path) as file:
        write_csv(columns, file, task)


def _check(path: Path, fit: Fit) -> None:
    if fit.run.status is Status.DIVERGED:
        raise InputError(DIVERGED)
    check_destination(path, source_files(fit.experiment))


def _figure(path: Path, fit: Fit, task: Task) -> bytes:
    from ridgelab.engine.export.figures.fit_figure import FitFigure

    kind = path.suffix.lower().removeprefix(".") or FIGURE_KINDS[0]
    if kind not in FIGURE_KINDS:
        raise InputError(f"A figure's name must end in .png, .svg or .pdf, unlike {path.name}.")
    pins = fitted_pins(fit.experiment.pins, (), task)
    return FitFigure(fit, fit.experiment.figure, pins, task).rendered(kind)


def _write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def _sheet(
    key: str, fit: Fit, task: Task, assessment: Assessment | None, predictions: Predictions | None
) -> list[Column]:
    if key == "coefficients":
        return sheets.coefficient_sheet(fit)
    if key == "predictions":
        return sheets.prediction_sheet(
            predictions or predict_table(fit.model, fit.design.table, task)
        )
    if key == "residuals":
        return sheets.residual_sheet(fit, task)
    return sheets.path_sheet(
        fit, assessment.validation if assessment else validate(fit.solver, task), task
    )
