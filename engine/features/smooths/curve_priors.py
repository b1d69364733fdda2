"""A smooth of one input: a cubic spline that may bend most where the rows ask for it.

Its values at the knots are a line, plus a change of slope and a change of curvature at each knot.
The variances of those changes are the roughness penalty.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.features.cubics import cubic_gram, cubic_values, levelling_off, locate
from ridgelab.engine.features.expression import Spline
from ridgelab.engine.features.smooths.evidence import Belief, Reduced, faint_sizes, likeliest
from ridgelab.engine.features.smooths.knots import Ruler
from ridgelab.engine.features.smooths.prior import Prior

# What each liberty must add to the log evidence. Noise alone rarely pays these prices.
_PRICE_OF_KNOTS = 1.0
_PRICE_OF_A_RULER = 2.0
_PRICE_OF_A_PATCH = 5.0
_MOST_PATCHES = 6
_MOST_SPLITTINGS = 5
_MOST_KNOTS = 300
_USUAL_SIZES = (1.0, 100.0, 1000.0)


def usual_curve(ruler: Ruler, weights: Floats) -> Prior:
    """The curve when the target is unknown, or shows nothing."""
    trial = _Trial(ruler, np.zeros(len(weights)), weights)
    return trial.prior(np.array(_USUAL_SIZES) @ trial.patterns)


def adapted_curve(rulers: list[Ruler], target: Floats, weights: Floats, price: float) -> Prior:
    """The curve that suits `target`, if the evidence for any curve is above `price`."""
    order = np.argsort(rulers[0].values, kind="stable")
    target = _without_spikes(target, weights, order)
    first, *others = (_Trial(ruler, target, weights) for ruler in rulers)
    best = max(others, key=lambda trial: trial.worth, default=first)
    best = best if best.worth > first.worth + _PRICE_OF_A_RULER else first
    for _ in range(_MOST_SPLITTINGS):
        finer = best.ruler.split(best.crowded(order))
        if not len(best.ruler.knots) < len(finer.knots) <= _MOST_KNOTS:
            break
        trial = _Trial(finer, target, weights)
        if trial.worth < best.worth + _PRICE_OF_KNOTS:
            break
        best = trial
    if best.worth < price:
        return usual_curve(rulers[0], weights)
    return best.prior(best.belief.variances)


def _without_spikes(target: Floats, weights: Floats, order: Indices) -> Floats:
    """A lone far row must not buy itself a patch, through which a robust fit would follow it."""
    if len(target) < 10:
        return target
    ordered, precision = target[order], np.sqrt(weights[order][2:-2])
    noise = np.median(np.abs(np.diff(ordered, 2)[1:-1]) * precision) / (0.6745 * math.sqrt(6))
    if not noise:
        return target
    local = np.sort(np.lib.stride_tricks.sliding_window_view(ordered, 5), axis=1)[:, 2]
    allowed, calmed = 4 * noise / precision, target.copy()
    calmed[order[2:-2]] = np.clip(ordered[2:-2], local - allowed, local + allowed)
    return calmed


@dataclass(frozen=True, eq=False)
class _Trial:
    ruler: Ruler
    target: Floats
    weights: Floats

    @functools.cached_property
    def gram(self) -> Floats:
        ruler = self.ruler
        piece, along = locate(ruler.knots, ruler.values, ruler.periodic)
        return cubic_gram(ruler.pieces, piece, along, self.target, self.weights)

    @functools.cached_property
    def at_knots(self) -> Reduced:
        return Reduced.of(self.gram, len(self.target))

    @functools.cached_property
    def changes(self) -> Floats:
        """The knots' values for a unit of each coefficient: slopes, curvatures, then the trend."""
        places = np.append(0.0, np.cumsum(self.ruler.widths))
        if self.ruler.periodic:
            places = places[:-1]
            past, turn = np.mod(places[:, None] - places, 1.0), 2 * np.pi * places
            bends = [past * (1 - past) / 2, past * (1 - past) * (1 - 2 * past) / 12]
            return np.column_stack([*bends, np.sin(turn) / 2, np.cos(turn) / 2])
        # Each change acts half on either side, so that neither end is special.
        ahead = places[:, None] - places
        both = np.abs(ahead) / 2, ahead * np.abs(ahead) / 4
        return np.column_stack([*both, places, np.square(places - 0.5)])

    @functools.cached_property
    def patterns(self) -> Floats:
        """The variances of the trend, of changes of slope, and of changes of curvature."""
        widths, count = self.ruler.widths, len(self.changes)
        if self.ruler.periodic:
            spans = (widths + np.roll(widths, 1)) / 2
        else:
            spans = np.convolve(widths, [0.5, 0.5])
        patterns = np.zeros((3, 2 * count + 2))
        patterns[0, -2:] = 1.0, float(self.ruler.periodic)
        patterns[1, :count] = patterns[2, count:-2] = spans
        patterns[2, -1] = 0.0 if self.ruler.periodic else 0.02
        return patterns

    @functools.cached_property
    def problem(self) -> Reduced:
        own = self.at_knots
        return Reduced(own.columns @ self.changes, own.target, own.unexplained, own.count)

    @functools.cached_property
    def belief(self) -> Belief:
        """The best with the three patterns, and as many patches of extra bending as pay."""
        belief, patches = likeliest(self.problem, self.patterns), self._patches()
        for _ in range(_MOST_PATCHES):
            scores = belief.surprise(patches)
            if scores.max() < 2:
                break
            patch = patches[[scores.argmax()]]
            size = max(belief.sizes[1], 100 * faint_sizes(self.problem, patch)[0])
            patterns, start = np.vstack([belief.patterns, patch]), np.append(belief.sizes, size)
            richer = likeliest(self.problem, patterns, start)
            if richer.evidence < belief.evidence + _PRICE_OF_A_PATCH:
                break
            belief = richer
        return belief

    def _patches(self) -> Floats:
        count = len(self.changes)
        knots, patches = np.arange(count), []
        for width in 1.5 * 2.0 ** np.arange(max(math.log2(count / 5), 1)):
            apart = np.abs(knots - np.arange(0, count, width / 1.5)[:, None])
            if self.ruler.periodic:
                apart = np.minimum(apart, count - apart)
            patches.append(np.exp(-np.square(apart / width)))
        bends: Floats = np.pad(np.vstack(patches), [(0, 0), (0, count + 2)]) * self.patterns[1]
        return bends

    @property
    def worth(self) -> float:
        return self.belief.evidence - _PRICE_OF_A_PATCH * (len(self.belief.sizes) - 3)

    def crowded(self, order: Indices) -> Mask:
        """The pieces with no freedom to spare, or along which the residuals run in streaks."""
        ruler, belief = self.ruler, self.belief
        spread = self.changes * belief.variances
        response = spread @ self.problem.columns.T
        covariance = self.at_knots.columns @ response + np.eye(response.shape[1])
        freedom = (response * np.linalg.solve(covariance, self.at_knots.columns).T).sum(axis=1)
        count = len(ruler.widths)
        busy = np.maximum(freedom, np.roll(freedom, -1))[:count] > 0.8
        curve = ruler.pieces @ (self.changes @ belief.coefficients)
        residuals = self.target - cubic_values(ruler.knots, curve, ruler.values, ruler.periodic)
        residuals -= np.average(residuals, weights=self.weights)
        residuals = (residuals * np.sqrt(self.weights))[order]
        piece = locate(ruler.knots, ruler.values[order[1:]], ruler.periodic)[0]
        products = residuals[1:] * residuals[:-1]
        # Each piece is judged with its neighbours, as it may hold few rows.
        streaks, squares = (
            np.convolve(np.bincount(piece, own, count), np.ones(3))[1:-1]
            for own in (products, np.square(products))
        )
        crowded: Mask = busy | (streaks > 3 * np.sqrt(squares))
        return crowded

    def prior(self, variances: Floats) -> Prior:
        """Components that are uncorrelated on the rows, from the smoothest to the roughest."""
        ruler, total = self.ruler, self.gram[0, 0]
        spread = self.changes * np.sqrt(variances)
        left, sizes, _ = np.linalg.svd(self.at_knots.columns @ spread, full_matrices=False)
        # Raising the unseen ones changes no fit, and spares the solver a very wide range.
        sizes = np.maximum(sizes, min(3e-5 * sizes[0], 0.1))
        values = np.linalg.pinv(self.at_knots.columns) @ left * math.sqrt(total)
        values -= self.gram[0, 1:-1] @ values / total
        values *= np.where(np.arange(1, len(values) + 1) ** 2 @ values < 0, -1.0, 1.0)
        knots, pieces = ruler.knots, ruler.pieces @ values
        if not ruler.periodic:
            knots, pieces = levelling_off(knots, pieces)
        return Prior(
            (Spline(ruler.argument, knots, pieces, ruler.periodic),), sizes / math.sqrt(total)
        )
