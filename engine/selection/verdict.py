"""Says whether a fit is good, in one sentence, and offers a remedy if it is not."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.model.huber import Huber
from ridgelab.engine.model.loss import Loss
from ridgelab.engine.model.scores import Score
from ridgelab.engine.selection.patterns import Pattern, leftovers
from ridgelab.engine.selection.remedies import Reshaping, huber_helps, reshaping
from ridgelab.engine.selection.swings import Gaps
from ridgelab.engine.selection.trying import lowest_error
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, listed, short

_FEWEST_ROWS = 10
_WORTH_SAYING = 0.03
"""As a share of the validation error."""
_PLAIN_SHARE, _PLAIN_CHANCE = 0.25, 1e-4
"""A pattern this plain is reported even if no remedy is found."""
_LEAST_R2 = 0.01
_LUCKY_GAIN = 6.0
"""Rows times the R² that noise alone seldom passes."""


class VerdictKind(StrEnum):
    GOOD = "good"
    UNDERFIT = "underfit"
    OVERFIT = "overfit"
    UNSTABLE = "unstable"
    OUTLIERS = "outliers"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Remedy:
    label: str
    experiment: Experiment


@dataclass(frozen=True)
class Verdict:
    kind: VerdictKind
    title: str
    sentence: str
    remedy: Remedy | None = None


@dataclass(frozen=True, eq=False)
class Judge:
    """Reads the rows once, at the best λ, and then gives a verdict at any λ at once."""

    validation: Validation | None
    searched: bool
    """Whether the validated rows chose or shaped any of the features."""
    gaps: Gaps | None = None
    swings_at_best: bool = False
    pattern: Pattern | None = None
    far_rows: int = 0
    reshaping: Reshaping | None = None
    huber_helps: bool = False

    @classmethod
    def of(cls, experiment: Experiment, validation: Validation | None, task: Task) -> "Judge":
        searched = experiment.searched_count > 0
        searched |= bool(validation and validation.solver.design.flatters_validation)
        if validation is None or validation.solver.design.partition.count < _FEWEST_ROWS:
            return cls(validation, searched)
        solver = validation.solver
        gaps, curve = Gaps.of(solver.design), solver.minimum(validation.best_lambda, task).curve
        if _is_exact(solver, validation.score(validation.best_lambda, task)):
            return cls(validation, searched)
        left = leftovers(solver.design, curve, task)
        pattern, swing = left.pattern, gaps.swing(curve)
        along = (swing.input,) if swing else pattern.inputs if pattern else ()
        better = reshaping(experiment, validation, along, task) if along else None
        if pattern and not swing and not (better and better.gain > _WORTH_SAYING):
            plain = pattern.share > _PLAIN_SHARE and pattern.chance < _PLAIN_CHANCE
            pattern, better = pattern if plain and not len(left.far_rows) else None, None
        far_rows = len(left.far_rows)
        robust = far_rows > 0 and not pattern and huber_helps(experiment, validation, task)
        return cls(validation, searched, gaps, bool(swing), pattern, far_rows, better, robust)

    def verdict(self, fit: Fit, train: Score, score: Score | None) -> Verdict:
        """From the training and the validation score of the minimum at the fit's λ."""
        validation, loss, rows = self.validation, fit.design.loss, fit.design.partition.count
        if fit.run.obstacle:
            return Verdict(VerdictKind.OVERFIT, "Separable", fit.run.obstacle, _auto(fit))
        if validation is None or score is None:
            return Verdict(VerdictKind.UNKNOWN, "Too few rows", "There are too few to validate on.")
        errors = (
            f"{_off_by(loss, score.error)} on new rows ({_shown(loss, train.error)} on its own)"
        )
        if rows < _FEWEST_ROWS:
            sentence = f"{errors}, but {rows} rows are too few to judge by."
            return Verdict(VerdictKind.UNKNOWN, "Too few rows", sentence)
        if _is_exact(fit.solver, score):
            return Verdict(VerdictKind.GOOD, "Exact fit", "It reproduces even new rows exactly.")
        if fault := self._fault(fit, validation, score, errors):
            return fault
        if (score.r2 or 0.0) < max(_LEAST_R2, min(_LUCKY_GAIN / rows, 0.1)):
            sentence = f"{_off_by(loss, score.error)} on new rows: no better than a constant."
            return Verdict(VerdictKind.UNKNOWN, "No pattern found", sentence)
        return Verdict(
            VerdictKind.GOOD, "Good fit", f"{errors}. {_second_figure(loss, score)}".strip()
        )

    def _fault(self, fit: Fit, validation: Validation, score: Score, errors: str) -> Verdict | None:
        experiment, loss, best = fit.experiment, fit.design.loss, lowest_error(validation)
        margin = max(float(validation.standard_error[validation.best]), _WORTH_SAYING * best)
        wrong_lambda, off = score.error > best + margin, _off_by(loss, score.error)
        swing = self.gaps and self.gaps.swing(fit.run.minimum.curve)
        auto = _auto(fit)
        shape = self.reshaping
        better = Remedy(shape.label, shape.applied(experiment)) if shape else None
        if wrong_lambda and fit.lam > validation.best_lambda:
            sentence = f"λ is too large. {off} on new rows; at the best λ, {_shown(loss, best)}."
            return Verdict(VerdictKind.UNDERFIT, "Underfit", sentence, auto)
        if wrong_lambda and not self.pattern and not (swing and self.swings_at_best):
            return Verdict(VerdictKind.OVERFIT, "Overfit", f"{errors}: it follows the noise.", auto)
        if swing:
            sentence = (
                f"Between rows, the curve swings to {short(swing.reached, 3)} along {swing.input}."
            )
            remedy = better if self.swings_at_best or self.pattern else auto
            return Verdict(VerdictKind.UNSTABLE, "Unstable", sentence, remedy)
        if self.pattern:
            sentence = (
                f"{off} on new rows, and a pattern is left along {listed(self.pattern.inputs)}."
            )
            return Verdict(VerdictKind.UNDERFIT, "Underfit", sentence, better)
        if self.far_rows:
            sentence = f"{off} on new rows, with {counted(self.far_rows, 'row')} far from the rest."
            robust = Remedy("Discount far rows", replace(experiment, loss=Huber.name))
            remedy = robust if self.huber_helps else None
            return Verdict(VerdictKind.OUTLIERS, "Outliers", sentence, remedy)
        return None


def _auto(fit: Fit) -> Remedy:
    return Remedy("Choose λ for me", replace(fit.experiment, lam=LambdaRule.AUTO))


def _is_exact(solver: Solver, score: Score | None) -> bool:
    rows = solver.summary.fitted
    return bool(score and score.mse <= 1e-18 * rows.variance + (1e-14 * rows.target_mean) ** 2)


def _shown(loss: Loss, error: float) -> str:
    value = float(loss.shown_error(np.array(error)))
    digits = 2 if value < 100 else 3
    return short(float(f"{value:.{digits}g}"), digits)


def _off_by(loss: Loss, error: float) -> str:
    """A yes or no has no units to be off by."""
    name = loss.chief_score if loss.classes else "Off by about"
    return f"{name[0].upper()}{name[1:]} {_shown(loss, error)}"


def _second_figure(loss: Loss, score: Score) -> str:
    key = "accuracy" if loss.classes else "r2"
    value = score.figures[key]
    if value is None or key not in loss.score_names:
        return ""
    if loss.classes:
        return f"{value:.0%} right"
    digits = next((digits for digits in range(2, 8) if round(value, digits) < 1), 8)
    return f"R² {value:.{digits}f}"
