"""Everything the user has chosen, as one frozen value."""

import math
from dataclasses import dataclass, field, fields
from enum import StrEnum

import numpy as np

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.specification import Specification
from ridgelab.engine.design.split import Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.grammar import split_terms
from ridgelab.engine.figure_settings import FigureSettings
from ridgelab.engine.limits import MAX_FOLDS, MAX_LAMBDA, MAX_STEPS
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.descent import DEFAULT_STEPS, Position, Run
from ridgelab.engine.solvers.methods import Method, State
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.tables.samples import RECIPES, generate
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table


class LambdaRule(StrEnum):
    """λ left to validation, which chooses it afresh for each model."""

    AUTO = "auto"
    ONE_SE = "auto-1se"


@dataclass(frozen=True)
class Pause:
    """Where a descent stood. One steered by hand cannot be found again from its settings."""

    step: int
    theta: tuple[float, ...]
    curve: tuple[float, ...]

    @classmethod
    def of(cls, run: Run) -> "Pause":
        return cls(run.step, tuple(run.point.theta.tolist()), tuple(run.point.curve.tolist()))

    @property
    def position(self) -> Position:
        return Position(State(Point(np.array(self.theta), np.array(self.curve))), self.step)


@dataclass(frozen=True)
class Experiment:
    table: Table
    target: str
    features: tuple[Feature, ...] = ()
    lam: float | LambdaRule = 0.0
    """`Fit.lam` is always a number."""
    l1: float = 0.0
    """The lasso's share of the penalty: 0 is ridge, and 1 is lasso."""
    loss: str | None = None
    """A `Loss.name`; None is the default for the target."""
    positive: str | None = None
    """The level whose probability is modelled; None is automatic."""
    ignore: tuple[str, ...] = ()
    """Columns that `all`, the search and the first model never use."""
    where: str | None = None
    """A condition that the rows must meet."""
    starts: tuple[tuple[str, float], ...] = ()
    """Where the search for a `?constant` begins, by its name without the `?`."""
    held: tuple[tuple[str, float], ...] = ()
    """The `?constants` that are set, not fitted."""
    scaling: Scaling = Scaling.STANDARD
    intercept: bool = True
    weights: str | None = None
    """A column or an expression."""
    weighting: Weighting = Weighting.RELATIVE
    penalties: tuple[tuple[str, float], ...] = ()
    """Penalty weights other than 1, by `Term.key`."""
    method: Method = Method.PRECONDITIONED
    alpha: float | None = None
    """None is automatic."""
    steps: int = DEFAULT_STEPS
    split: Split = field(default_factory=Split)
    x_axis: str | None = None
    """A column or a term to plot along; None is automatic."""
    log_x: bool | None = None
    log_y: bool | None = None
    """Whether the main plot's axes are logarithmic; None is automatic."""
    adjust_points: bool = True
    """Whether the main plot's points allow for the inputs that it does not show."""
    figure: FigureSettings = field(default_factory=FigureSettings)
    pins: tuple["Experiment", ...] = ()
    """Earlier fits, kept for comparison."""
    pause: Pause | None = None
    """Only for a pin that was taken short of the minimum."""
    name: str | None = None
    """What the user calls a pin."""
    pin_number: int = 0
    """From 1, for a pin. It picks the colour."""

    def __post_init__(self) -> None:
        split = self.split
        rules = {
            f"λ must be a number from 0 to {MAX_LAMBDA:g}.": isinstance(self.lam, LambdaRule)
            or 0 <= self.lam <= MAX_LAMBDA,
            "The L1 share must be from 0 to 1.": 0 <= self.l1 <= 1,
            "A constant's value must be a finite number.": all(
                math.isfinite(value) for _, value in (*self.starts, *self.held)
            ),
            "α must be a number above 0.": self.alpha is None or 0 < self.alpha < math.inf,
            f"The number of steps must be from 0 to {MAX_STEPS:,}.": 0 <= self.steps <= MAX_STEPS,
            "A penalty weight must be 0, or from 1e-30 to 1e30.": all(
                weight == 0 or 1e-30 <= weight <= 1e30 for _, weight in self.penalties
            ),
            f"The number of folds must be from 2 to {MAX_FOLDS:,}.": split.folds is None
            or 2 <= split.folds <= MAX_FOLDS,
            "The test fraction must be at least 0 and below 1.": 0 <= split.test_fraction < 1,
            "The seed cannot be negative.": split.seed >= 0,
        }
        for message, holds in rules.items():
            if not holds:
                raise InputError(message)

    @property
    def feature_texts(self) -> list[str]:
        """Of the features that are switched on."""
        return [feature.text for feature in self.features if feature.enabled]

    @property
    def searched_count(self) -> int:
        """How many of the features that are switched on were chosen from the rows."""
        return sum(feature.searched and feature.enabled for feature in self.features)

    @property
    def specification(self) -> Specification:
        return Specification(
            **{part.name: getattr(self, part.name) for part in fields(Specification)}
        )


def features_from(*texts: str) -> tuple[Feature, ...]:
    return tuple(map(Feature, texts))


def typed_features(text: str, table: Table) -> tuple[Feature, ...]:
    """A list of terms, unless the whole text is a column's name."""
    return features_from(*([text] if table.find(text) else split_terms(text)))


def sample_experiment(key: str) -> Experiment:
    recipe = RECIPES[key]
    table = generate(Sample(key, recipe.rows, seed=recipe.seed))
    return Experiment(table, recipe.target, features_from(*recipe.features))
