"""Folds of many rows, each one Newton step from the full fit, at no cost for each row."""

from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.solvers.reweighted.minima import ROUGH, Minima
from ridgelab.engine.solvers.reweighted.objective import Objective
from ridgelab.engine.task import Task

_ALLOWED_ERROR = 1e-4
_FOLDS_CHECKED = 10


def one_step_folds(
    minima: Minima, folds: Sequence[tuple[Objective, float]], lams: Floats, task: Task
) -> tuple[Floats, Floats, Mask]:
    """Curves and held-out errors by fold and λ, and the λ at which they can be trusted.

    `folds` has the objective without each piece of the rows, and that piece's weight. The errors
    are NaN unless they are the loss itself.
    """
    curves = np.zeros((len(folds), len(lams), minima.rows.size))
    errors, moves = np.full(curves.shape[:2], np.nan), np.full(len(lams), np.inf)
    # With fewer rows the same λ weighs more, so the folds lie nearest the fit at a larger one.
    larger = lams * (len(folds) / (len(folds) - 1))
    walked, origins = np.union1d(lams, larger), np.zeros(curves.shape[1:])
    for stretch in minima.walk(walked, ROUGH, task):
        expansion, places = stretch.expansion, np.isin(larger, walked[stretch.places])
        if not places.any():
            continue
        starts = stretch.points[np.isin(walked[stretch.places], larger)]
        origins[places] = starts.curve
        for number, (objective, weight) in enumerate(folds):
            task.check()
            gram = expansion.gram - expansion.grams[number]
            points = expansion.minima(objective, gram, lams[places], starts)
            if points is None:
                break
            curves[number, places] = points.curve
            if objective.loss.error_is_value:
                errors[number, places] = expansion.losses(points.curve, number) / weight
        else:
            moves[places] = expansion.distance(curves[:, places], starts.curve).max(axis=0)
    # Where the longest step is good enough, so are the shorter ones.
    while (trusted := np.isfinite(moves)).any():
        longest = int(np.where(trusted, moves, -1).argmax())
        if _is_enough(minima, origins[longest], curves[:, longest], task):
            break
        moves[moves >= 0.7 * moves[longest]] = np.inf
    return curves, errors, trusted


def _is_enough(minima: Minima, origin: Floats, curves: Floats, task: Task) -> bool:
    """Whether a second step would hardly change the held-out loss.

    That change is about Σ (the slope's departure from its tangent)·(the move of h).
    """
    rows, loss, moves = minima.rows, minima.objective.loss, curves - origin
    h = rows.at(origin, task)
    scale = loss.scale(h, rows.y, rows.counts)
    largest = np.argsort(np.linalg.norm(moves, axis=1))[-_FOLDS_CHECKED:]
    changes, total = np.zeros(len(largest)), 0.0
    for place, change in rows.in_cache(moves[largest], task):
        y = rows.y[place]
        slopes, curvatures = loss.derivatives(h[place], y, scale, 0.0)
        departures = loss.slope(h[place] + change, y, scale) - slopes - curvatures * change
        changes += rows.total(departures * change, place)
        bounded = np.minimum(loss.value(h[place], y, scale), 10 * scale**2)
        total += float(rows.total(bounded, place))
    return bool(np.abs(changes).mean() * len(curves) <= _ALLOWED_ERROR * total)
