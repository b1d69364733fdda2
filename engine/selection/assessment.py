"""A fit's validation score and verdict together."""

from dataclasses import dataclass

from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation, validate
from ridgelab.engine.model.scores import Score
from ridgelab.engine.selection.verdict import Judge, Verdict
from ridgelab.engine.task import Task

OPTIMISTIC = "The validation rows helped to choose this model, so their score is optimistic."


@dataclass(frozen=True, eq=False)
class Assessment:
    validation: Validation | None
    score: Score | None
    """The validation score at the fit's λ."""
    judgement: Verdict
    optimistic: bool
    """Whether this score chose λ or the terms, and so flatters the model."""

    @property
    def verdict(self) -> str:
        return f"{self.judgement.title}: {self.judgement.sentence}"


def assess(fit: Fit, task: Task) -> Assessment:
    judge = judge_for(fit, task)
    score = judge.validation.score(fit.lam, task) if judge.validation else None
    return assessment_at(fit, judge, score)


def judge_for(fit: Fit, task: Task) -> Judge:
    return Judge.of(fit.experiment, fit.validation or validate(fit.solver, task), task)


def assessment_at(fit: Fit, judge: Judge, score: Score | None) -> Assessment:
    validation = judge.validation
    chosen = (validation.best_lambda, validation.one_se_lambda) if validation else ()
    optimistic = (fit.lam > 0 and fit.lam in chosen) or judge.searched
    train = (
        fit.train
        if not fit.caveat
        else fit.solver.score(fit.run.minimum.curve, fit.solver.summary.fitted)
    )
    return Assessment(validation, score, judge.verdict(fit, train, score), optimistic)
