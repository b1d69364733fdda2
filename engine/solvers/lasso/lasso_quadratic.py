"""Least squares with a lasso or elastic net penalty, as the other solvers see it."""

import functools
import math

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, column_norms
from ridgelab.engine.design.scaling import CentredTerms, Scales
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.uncertainty import Noise, Uncertainty
from ridgelab.engine.solvers.lasso.active_set import ActiveSet
from ridgelab.engine.solvers.lasso.homotopy import Knots, lasso_knots
from ridgelab.engine.solvers.point import Point
from ridgelab.engine.solvers.quadratic import Quadratic
from ridgelab.engine.solvers.ridge.ridge_quadratic import RidgeQuadratic
from ridgelab.engine.task import Task

_MOST_REMEMBERED = 200
_LARGEST_PLAIN_THETA = 1e3
"""For unit columns. Above it, summing the terms would cancel away the curve's digits."""
_NO_BANDS = (
    "There are no standard errors or bands: this penalty chose the terms, and the usual formulas "
    "do not allow for that."
)


class LassoQuadratic(Quadratic):
    """Inside, the columns and the target have unit norm, so that tolerances need no units."""

    def __init__(self, terms: CentredTerms, scales: Scales, penalty: Penalty) -> None:
        super().__init__(terms, scales, penalty)
        self._kept = self._worth_fitting()
        self._size = float(np.linalg.norm(terms.target)) or 1.0
        norms = terms.norms[self._kept]
        self._mixture = terms.mixture[:, self._kept] * (1 / norms)
        self._to_theta = self._size * scales.divisors[self._kept] / norms
        weights = penalty.weights[1:][self._kept] * self._to_theta / self._size**2
        self._problem = ActiveSet(
            terms.body @ self._mixture,
            terms.target / self._size,
            penalty.l1 * weights,
            (1 - penalty.l1) * weights * self._to_theta,
        )
        self._knots: Knots | None = None
        self._solved: dict[float, Floats] = {}

    def _worth_fitting(self) -> Indices:
        """The terms that vary, less any unpenalised one that merely repeats others."""
        terms = self.terms
        kept, free = (
            terms.varies.copy(),
            np.flatnonzero(terms.varies & (self.penalty.weights[1:] == 0)),
        )
        if len(free) > 1:
            from scipy.linalg import qr

            spectrum = self._ridge.problem.keeping(free.tolist()).spectrum
            rank = len(spectrum.sigma) - terms.design.intercept
            columns = terms.body @ terms.mixture[:, free] / terms.norms[free]
            kept[free[qr(columns, mode="r", pivoting=True)[1][rank:]]] = False
        return np.flatnonzero(kept)

    @functools.cached_property
    def _ridge(self) -> RidgeQuadratic:
        """At λ 0 the penalty has no say, so this speaks for both."""
        return RidgeQuadratic(self.terms, self.scales, Penalty(self.penalty.weights))

    def knots(self, task: Task) -> Knots:
        """None of the path is linear unless the penalty is all lasso."""
        if self._knots is None:
            problem = self._problem
            if self.penalty.l1 == 1 and len(self._kept):
                self._knots = lasso_knots(problem.terms, problem.target, problem.l1, task)
            else:
                self._knots = Knots(np.empty(0), np.empty((0, len(self._kept))))
        return self._knots

    def minimum(self, lam: float, task: Task, start: Point | None = None) -> Point:
        if start is not None and lam and self._knots is None:
            unit = start.theta[1:][self._kept] / self._to_theta
            return self._exact(lam, unit, task)
        return self.path(np.array([lam]), task)[0]

    def path(self, lams: Floats, task: Task) -> Point:
        knots = self.knots(task)
        rest = [lam for lam in lams.tolist() if not knots.covers(lam)]
        points = [self._off_the_knots(lam, task)[None] for lam in reversed(rest)][::-1]
        if len(rest) < len(lams):
            points.append(self._point(knots.at(lams[len(rest) :])))
        return Point(np.vstack([p.theta for p in points]), np.vstack([p.curve for p in points]))

    def _off_the_knots(self, lam: float, task: Task) -> Point:
        if not lam:
            return self._ridge.minimum(0.0, task)
        knots = self.knots(task)
        starts = {self.largest_lambda or 1.0: np.zeros(len(self._kept)), **self._solved}
        if len(knots.lams) and knots.lams[-1]:
            starts[knots.lams[-1]] = knots.thetas[-1]
        known = np.array([*starts])
        nearest = known[np.abs(np.log(known) - math.log(lam)).argmin()]
        return self._exact(lam, starts[nearest], task)

    def _exact(self, lam: float, start: Floats, task: Task) -> Point:
        unit, residuals = self._problem.minimum(min(lam, 2 * self.largest_lambda), start, task)
        self._solved = dict([*self._solved.items(), (lam, unit)][-_MOST_REMEMBERED:])
        return self._point(unit, residuals)

    def _point(self, unit: Floats, residuals: Floats | None = None) -> Point:
        """From one θ for unit columns, or a row each of several."""
        terms, scales, first = self.terms, self.scales, int(self.terms.design.intercept)
        theta = np.zeros((*unit.shape[:-1], len(self.penalty.weights)))
        theta[..., 1 + self._kept] = unit * self._to_theta
        body = (self._mixture @ unit.T).T
        if residuals is not None and np.abs(unit).max(initial=0) > _LARGEST_PLAIN_THETA:
            for _ in range(2):
                body = body + self._to_body @ (self._problem.target - residuals - terms.body @ body)
        curve = np.zeros((*unit.shape[:-1], terms.design.basis.size))
        curve[..., first:] = body * self._size
        if first:
            mean = terms.factor.target_mean
            theta[..., 0] = mean + theta[..., 1:] @ (
                (scales.centres - terms.means) / scales.divisors
            )
            curve[..., 0] = mean - curve @ terms.basis_means
        return Point(theta, curve)

    @functools.cached_property
    def _to_body(self) -> Floats:
        norms = column_norms(self.terms.body)
        norms[norms == 0] = 1.0
        return np.linalg.pinv(self.terms.body / norms, rtol=1e-13) / norms[:, None]

    @functools.cached_property
    def largest_lambda(self) -> float:
        """From here on, every penalised θ is 0."""
        problem = self._problem
        penalised = problem.l1 > 0
        residuals = problem.target
        if not penalised.all():
            free = ActiveSet(
                problem.terms[:, ~penalised], residuals, *np.zeros((2, (~penalised).sum()))
            )
            _, residuals = free.minimum(0.0, free.l1, Task())
        pulls = np.abs(residuals @ problem.terms)[penalised]
        return float((pulls / problem.l1[penalised]).max(initial=0))

    @functools.cached_property
    def lambda_decades(self) -> tuple[float, float]:
        if not self.largest_lambda:
            return -3, 3
        # The slider's values have three digits, and its last must remove every term.
        step = 10.0 ** (math.floor(math.log10(self.largest_lambda)) - 2)
        high = math.log10(math.ceil(self.largest_lambda * (1 + 1e-12) / step) * step)
        lams = self.knots(Task()).lams
        if len(lams) > 1 and not lams[-1]:
            low = math.log10(lams[-2]) - 1
        else:
            sigma = self._ridge.problem.spectrum.sigma
            last = math.log10(self._size * sigma.min() / math.sqrt(self.terms.factor.count)) - 2
            low = min(last, self._ridge.lambda_decades[0]) if self.penalty.l1 < 1 else last
        return max(min(math.floor(low), math.floor(high) - 3), -300), high

    @property
    def axes(self) -> Point:
        """The intercept, and each term less its mean."""
        terms, scales = self.terms, self.scales
        design, kept, first = terms.design, self._kept, int(terms.design.intercept)
        thetas = np.zeros((first + len(kept), len(self.penalty.weights)))
        curves = np.zeros((len(thetas), design.basis.size))
        thetas[first + np.arange(len(kept)), 1 + kept] = 1.0
        curves[first:] = design.basis.mixture.T[kept] / scales.divisors[kept, None]
        if first:
            thetas[1:, 0] = ((scales.centres - terms.means) / scales.divisors)[kept]
            curves[1:, 0] = -curves[1:, 1:] @ terms.basis_means[1:]
            thetas[0, 0] = curves[0, 0] = 1.0
        return Point(thetas, curves)

    def degrees_of_freedom(self, minimum: Point, lam: float) -> float:
        if not lam and not self.knots(Task()).covers(0.0):
            return self._ridge.degrees_of_freedom(minimum, lam)
        return self.terms.design.intercept + float(self.term_freedoms(minimum, lam).sum())

    def term_freedoms(self, minimum: Point, lam: float) -> Floats:
        """1 for each term that the lasso keeps, and less where a ridge shrinks it too."""
        problem, freedoms = self._problem, 1.0 * (minimum.theta[1:] != 0)
        active = np.flatnonzero(freedoms[self._kept])
        if lam and problem.l2[active].any():
            terms, ridge = problem.terms[:, active], lam * problem.l2[active]
            if len(active) > len(terms) and ridge.all():
                _, sigma, right = np.linalg.svd(terms / np.sqrt(ridge), full_matrices=False)
                shares = sigma**2 / (1 + sigma**2) @ right**2
            else:
                lower = np.linalg.qr(np.vstack([terms, np.diag(np.sqrt(ridge))]))[0][len(terms) :]
                shares = 1 - np.square(lower).sum(axis=1)
            freedoms[self._kept[active]] = shares
        inverse: Floats = freedoms
        return inverse

    def uncertainty(self, lam: float, noise: Noise) -> Uncertainty | None:
        return None if lam else self._ridge.uncertainty(lam, noise)

    def blind_directions(self, lam: float) -> Floats | None:
        design = self.terms.design
        return self._ridge.blind_directions(lam) if design.categories or not lam else None

    def notes(self, lam: float) -> list[str]:
        return [_NO_BANDS] if lam else self._ridge.notes(lam)
