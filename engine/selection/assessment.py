"""A fit's validation score and verdict together."""

from dataclasses import dataclass

from ridgelab.engine.analysis import Fit
from ridgelab.engine.design.summary import Score
from ridgelab.engine.selection.validation import Validation, validate
from ridgelab.engine.selection.verdict import Judge, gain_from_more_terms
from ridgelab.engine.task import Task

OPTIMISTIC = "The validation score was used to choose this model, so it is optimistic."


@dataclass(frozen=True, eq=False)
class Assessment:
    validation: Validation | None
    score: Score | None
    """The validation score at the fit's λ."""
    verdict: str
    optimistic: bool
    """Whether this score chose λ or the terms, and so flatters the model."""


def assess(fit: Fit, task: Task, validation: Validation | None = None) -> Assessment:
    """Pass `validation` if it is already known for this fit's setup."""
    judge = judge_for(fit, task, validation)
    score = judge.validation.score(fit.experiment.lam, task) if judge.validation else None
    return assessment_at(fit, judge, score)


def judge_for(fit: Fit, task: Task, validation: Validation | None = None) -> Judge:
    validation = validation or validate(fit.setup, task)
    gain = gain_from_more_terms(fit.experiment, validation, task) if validation else 0.0
    return Judge(validation, gain)


def assessment_at(fit: Fit, judge: Judge, score: Score | None) -> Assessment:
    experiment, validation = fit.experiment, judge.validation
    chosen = (validation.best_lambda, validation.one_se_lambda) if validation else ()
    optimistic = (experiment.lam > 0 and experiment.lam in chosen) or any(
        feature.searched and feature.enabled for feature in experiment.features
    )
    train = fit.train if not fit.caveat else fit.problem.factor.score(fit.run.minimum.curve)
    return Assessment(
        validation, score, judge.verdict(experiment.lam, train.mse, score), optimistic
    )
