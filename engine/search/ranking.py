"""Scores proposals by the experiment's own validation, all on the same rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import calls_of, constants_of, smooths_of
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.search.candidates import Proposal
from ridgelab.engine.selection.patterns import Leftovers, leftovers
from ridgelab.engine.selection.swings import Gaps
from ridgelab.engine.selection.trying import lowest_error, tried
from ridgelab.engine.task import Task

_SMOOTH_SIZE, _SEASON_SIZE = 7, 4
_READABLE_FEATURES, _READABLE_SIZE = 8, 40
_SLIGHT, _LUCKY_GAIN = 0.015, 8.0
"""A loss of this share of the error, plus this much over the rows, is worth a simpler model."""


@dataclass(frozen=True, eq=False)
class Contender:
    proposal: Proposal
    features: tuple[Feature, ...]
    validation: Validation
    error: float
    """The lowest validation error, with the proposal's luck put back."""
    size: int
    """About how many numbers a reader must take in."""

    @property
    def is_readable(self) -> bool:
        smooths = smooths_of(*self.validation.solver.design.features)
        surface = any(call.function == "smooth" and len(call.arguments) > 1 for call in smooths)
        short = len(self.features) <= _READABLE_FEATURES and self.size <= _READABLE_SIZE
        return short and not surface

    @property
    def limit(self) -> float:
        """The highest error that is as good as this one's."""
        validation, solver = self.validation, self.validation.solver
        slight = self.error * (_SLIGHT + _LUCKY_GAIN / solver.design.partition.validated)
        rounding = 1e-20 * float(validation.errors[-1] if self.features else 0)
        return (
            self.error + min(float(validation.standard_error[validation.best]), slight) + rounding
        )

    def leftovers(self, task: Task) -> Leftovers:
        solver = self.validation.solver
        curve = solver.minimum(self.validation.best_lambda, task).curve
        return leftovers(solver.design, curve, task)


class Subtask(Task):
    """One step of a longer task, whose progress the step's own reports leave alone."""

    def __init__(self, whole: Task, doing: str, fraction: float) -> None:
        super().__init__()
        self._whole = whole
        whole.report(doing, fraction)

    def check(self) -> None:
        self._whole.check()


class Contest:
    """Proposals that cannot be fitted or validated, or that swing between the rows, drop out."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.contenders: list[Contender] = []
        """The lowest error first."""
        self._entered: set[frozenset[Feature]] = set()

    def enter(self, proposals: Sequence[Proposal], task: Task) -> None:
        for proposal in proposals:
            table = self.experiment.table
            features = tuple(candidate.feature(table) for candidate in proposal.chosen)
            if frozenset(features) in self._entered:
                continue
            self._entered.add(frozenset(features))
            validation = tried(self.experiment, features, task)
            if validation and _is_sound(validation, task):
                rows = validation.solver.design.partition.count
                error = lowest_error(validation) * math.exp(proposal.luck / rows)
                size = _size(proposal, validation)
                self.contenders.append(Contender(proposal, features, validation, error, size))
        self.contenders.sort(key=lambda contender: contender.error)


def simplest_good(contenders: Sequence[Contender]) -> Contender:
    """The simplest readable one that is as good as the first; failing that, the first."""
    good = (c for c in contenders if c.error <= contenders[0].limit and c.is_readable)
    return min(good, key=lambda contender: contender.size, default=contenders[0])


def _is_sound(validation: Validation, task: Task) -> bool:
    solver = validation.solver
    with np.errstate(all="ignore"):
        minimum = solver.minimum(validation.best_lambda, task)
        representable = np.isfinite(solver.scales.in_data_units(minimum.theta)).all()
    return bool(representable) and not Gaps.of(solver.design).swing(minimum.curve)


def _size(proposal: Proposal, validation: Validation) -> int:
    expressions = [candidate.expression for candidate in proposal.chosen]
    terms = sum(term.standardised for term in validation.solver.design.terms)
    factors = sum(candidate.factors - 1 for candidate in proposal.chosen)
    axes = sum(len(call.arguments) for call in calls_of("smooth", *expressions))
    seasons = len(calls_of("season", *expressions))
    constants = len(constants_of(*expressions))
    return terms + factors + constants + _SMOOTH_SIZE * axes + _SEASON_SIZE * seasons
