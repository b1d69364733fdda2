"""What `ridgelab.fit` and `ridgelab.explore` return."""

import copy
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ridgelab.blas import one_blas_thread
from ridgelab.engine.arrays import Floats
from ridgelab.engine.document.experiment_file import write_experiment
from ridgelab.engine.document.records import from_plain, to_plain
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.figure_settings import FigureSettings
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Model
from ridgelab.engine.options import check_keywords, chosen
from ridgelab.engine.results.outputs import answer, export_key, predict_source
from ridgelab.engine.results.printout import Block, as_html, as_text, summary_of
from ridgelab.engine.results.record import predictions_record
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.results.solving import add_solutions
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task


class Result:
    """A fitted model. Validation and other costly figures are worked out when first asked for."""

    def __init__(self, fit: Fit, table: object, requests: Requests | None = None) -> None:
        self._table = table
        """The fit shares its memory. While it lives, pandas copies before the caller can write."""
        self._fit: Fit | None = fit
        self._model = fit.model
        self._diverged = fit.run.status is Status.DIVERGED
        self._record: dict[str, Any] = {}
        self._summary: list[Block] = []
        self.target = fit.experiment.target
        self.features = fit.experiment.feature_texts
        self.lam = fit.lam
        self.intercept = fit.intercept
        names = (term.name for term in fit.design.terms)
        self.coefficients = dict(zip(names, fit.coefficients.tolist(), strict=True))
        """By term, in the data's units."""
        if not fit.converged:
            warnings.warn(fit.run.message, stacklevel=4)
        if requests is not None:
            self._record = answer(fit, requests, Task(), in_full=True)

    def predict(self, rows: Any, *, original_units: bool = False) -> Floats:
        """One number for each row: a probability for logistic loss, and NaN where there is none.

        `original_units` undoes a target such as log(price).
        """
        return predicted(self._usable_model(), rows, original_units)

    def estimate(self, rows: Any) -> dict[str, Any]:
        """Predictions with their 95% intervals and flags, under the keys that --json gives them."""
        with one_blas_thread():
            predictions = predict_source(self._usable_model(), rows, Task(), intervals=True)
        return predictions_record(predictions, in_full=True)

    def solve(self, goals: Any, **options: Any) -> list[dict[str, Any]]:
        """The `solutions` of --json. The keywords are the command's options for solving."""
        return list(self._solved(options | {"solve": goals}).get("solutions", []))

    def solve_rows(self, rows: Any, **options: Any) -> dict[str, Any]:
        """As --solve-file: the `solved_rows` of --json, for a table of readings."""
        return dict(self._solved(options | {"solve_file": rows})["solved_rows"])

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        if not self._record:
            self._record = self._answer(in_full=True)
        return copy.deepcopy(self._record)

    def summary(self) -> str:
        """What the command prints."""
        return as_text(self._blocks())

    def export(
        self, format: str, path: str | os.PathLike[str], *, predict: Any = None, **figure: Any
    ) -> str:
        """As --export FORMAT=PATH. Gives a note about the file, if there is one.

        The table of predictions is for the rows in `predict`. Other keywords shape a figure.
        """
        from ridgelab.engine.export.exports import write_export

        fit, task = self._rows(), Task()
        key = export_key(format, Requests(predict=predict))
        if figure:
            settings = _figure_with(fit.experiment.figure, figure)
            fit = replace(fit, experiment=replace(fit.experiment, figure=settings))
        predictions = None if predict is None else predict_source(fit.model, predict, task, True)
        with one_blas_thread():
            return write_export(key, Path(path).expanduser(), fit, task, predictions=predictions)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As an experiment, with its table, that the window, the command and `fit` can open."""
        write_experiment(self._rows().experiment, Path(path).expanduser(), Task())

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy keeps the rows. They never change, so it shares them."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), features=[*self.features], coefficients={**self.coefficients})
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        """Without the rows, so that a pickle is small."""
        summary = self._blocks()
        record = {k: v for k, v in self.to_dict().items() if k != "rows_without_target"}
        return vars(self) | {"_fit": None, "_table": None, "_record": record, "_summary": summary}

    def _answer(self, in_full: bool) -> dict[str, Any]:
        with one_blas_thread():
            return answer(self._rows(), Requests(), Task(), in_full)

    def _solved(self, options: dict[str, Any]) -> dict[str, Any]:
        check_keywords(options, Requests)
        self._usable_model()
        record: dict[str, Any] = {"notes": []}
        with one_blas_thread():
            add_solutions(chosen(Requests, options), self._rows(), record, Task())
        return record

    def _blocks(self) -> list[Block]:
        if not self._summary:
            record = self._record or self._answer(in_full=False)
            self._summary = summary_of(self._rows(), record)
        return self._summary

    def _rows(self) -> Fit:
        if self._fit is None:
            raise InputError(
                "A pickled model holds no rows, so it can predict and show its summary, but not "
                "export, solve or save. For those, keep the original with save(), and open that "
                "file with ridgelab.fit()."
            )
        return self._fit

    def _usable_model(self) -> Model:
        if self._diverged:
            raise InputError("Descent diverged, so there is no model to use.")
        return self._model


def _figure_with(settings: FigureSettings, changes: dict[str, Any]) -> FigureSettings:
    try:
        changed: FigureSettings = from_plain(to_plain(settings, {}) | changes, FigureSettings, {})
    except ValueError as error:
        raise InputError(f"The figure cannot be drawn: {error}.") from None
    return changed


def predicted(model: Model, rows: Any, original_units: bool = False) -> Floats:
    """Warns of rows that have no prediction, or one that the fitted rows cannot determine."""
    with one_blas_thread():
        predictions = predict_source(model, rows, Task(), intervals=False)
    estimates = predictions.modelled
    if np.isnan(estimates.values).any() or estimates.undetermined.any():
        warnings.warn(" ".join(predictions.notes), stacklevel=3)
    if not original_units or isinstance(model.schema.target, Variable):
        return estimates.values
    if not predictions.units:
        raise InputError(f"{model.schema.target_text} cannot be undone.")
    return predictions.units.values(estimates.values)
