"""What matters: how much held-out error rises when an input's values are shuffled among the rows.

Inputs that stand in for each other are shuffled together, and share the rise. Shuffled apart, two
whose terms merely cancel would seem to matter most.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.conclusions.stand_ins import stand_in_groups
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import can_validate
from ridgelab.engine.selection.trying import weighted_target
from ridgelab.engine.solvers.folds import in_ten_folds
from ridgelab.engine.task import Task

_ROWS = 2_000
"""A larger table is sampled, and a smaller one is shuffled several times."""
_MOST_SHUFFLES = 30


@dataclass(frozen=True)
class Importance:
    name: str
    stand_ins: tuple[str, ...]
    share: float
    """Of all the inputs' rises in `Score.error` together."""
    share_error: float
    rise: float
    """In the loss's chief score, such as RMSE. Chance can make it negative."""
    standard_error: float


class _HeldOutRows:
    """Rows of one design, each with the curve of a fit that did not see it."""

    def __init__(self, design: Design, rows: Indices, curves: Floats, donors: Indices) -> None:
        """`donors` has, for each shuffle, the row that each row takes its values from."""
        self._design, self._curves, self._donors = design, curves, donors
        self._inputs = design.table.inputs(design.basis.columns, rows)
        self._y, _ = weighted_target(design, rows)
        self._shares = design.basis.at(self._inputs, len(rows)) * curves
        self._h = self._shares.sum(axis=1)
        self.errors = design.loss.row_errors(self._h, self._y)
        self._readers: dict[str, set[int]] = {}
        for product, index in design.basis.products.items():
            for name in columns_of(*(design.basis.atoms[atom].expression for atom, _ in product)):
                self._readers.setdefault(name, set()).add(index)

    def rises(self, names: Sequence[str]) -> Floats:
        """For each row. Only the columns of the basis that read these inputs are made again."""
        design, (shuffles, count) = self._design, self._donors.shape
        changed = sorted(set().union(*(self._readers.get(name, ()) for name in names)))
        part, places = design.basis.part(changed)
        inputs = {name: np.tile(self._inputs[name], shuffles) for name in part.columns}
        inputs |= design.table.inputs(names, self._donors.ravel())
        columns = part.at(inputs, shuffles * count)[:, places].reshape(shuffles, count, -1)
        h = self._h - self._shares[:, changed].sum(axis=1)
        h = h + np.einsum("src,rc->sr", columns, self._curves[:, changed])
        rises = design.loss.row_errors(h, self._y) - self.errors
        defined = np.isfinite(rises)  # Mixed values can leave a term's domain, as in log(a − b).
        mean: Floats = np.where(defined, rises, 0).sum(axis=0) / np.maximum(defined.sum(axis=0), 1)
        return mean


def importance(fit: Fit, task: Task) -> tuple[Importance, ...]:
    """Largest first. Empty where there are too few rows to hold any out."""
    design = fit.design
    if not design.inputs or not can_validate(fit.solver):
        return ()
    with np.errstate(all="ignore"):
        rows, parts = _held_out(fit, task)
        weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
        weights = weights / weights.sum()

        def rise(names: Sequence[str]) -> Floats:
            """Its mean and that mean's standard error."""
            task.report("Shuffling each input")
            rises = np.concatenate([part.rises(names) for part in parts])
            mean = weights @ rises
            return np.array([mean, np.linalg.norm(weights * (rises - mean))])

        groups = stand_in_groups(design, rows)
        means, spreads = np.vstack([_shared(group, rise) for group in groups]).T
        error = weights @ np.concatenate([part.errors for part in parts])
        errors = np.maximum(error + np.array([0 * means, means, means + spreads]), 0.0)
        base, shuffled, upper = design.loss.shown_error(errors)
        total = np.maximum(means, 0.0).sum() or np.inf
        figures = [
            np.maximum(means, 0.0) / total,
            spreads / total,
            shuffled - base,
            upper - shuffled,
        ]
    if not np.isfinite(figures).all():
        return ()
    named = [(name, group) for group in groups for name in group]
    results = [
        Importance(name, tuple(other for other in group if other != name), *own)
        for (name, group), own in zip(named, np.transpose(figures).tolist(), strict=True)
    ]
    return tuple(sorted(results, key=lambda result: -result.rise))


def _shared(group: Sequence[str], rise: Callable[[Sequence[str]], Floats]) -> Floats:
    """The group's rise, divided among its inputs in proportion to their own."""
    alone = np.array([max(rise([name])[0], 0.0) for name in group] if len(group) > 1 else [1.0])
    shares = alone / alone.sum() if alone.any() else np.full(len(group), 1 / len(group))
    return np.outer(shares, rise(group))


def _held_out(fit: Fit, task: Task) -> tuple[Indices, list[_HeldOutRows]]:
    rounds = list(_rounds(fit, task))
    rows = np.concatenate([scored for _, scored, _ in rounds])
    random, shuffles = np.random.default_rng(0), min(math.ceil(_ROWS / len(rows)), _MOST_SHUFFLES)
    donors = random.permuted(np.tile(rows, (shuffles, 1)), axis=1)
    parts, done = [], 0
    for design, alike in itertools.groupby(rounds, key=lambda round_: round_[0]):
        curves = np.vstack([np.tile(curve, (len(scored), 1)) for _, scored, curve in alike])
        own = slice(done, done + len(curves))
        parts.append(_HeldOutRows(design, rows[own], curves, donors[:, own]))
        done = own.stop
    return rows, parts


def _rounds(fit: Fit, task: Task) -> Iterator[tuple[Design, Indices, Floats]]:
    """Until there are enough rows. Whole groups or periods differ too much to skip any."""
    summary, random, found = in_ten_folds(fit.solver.summary), np.random.default_rng(1), 0
    shuffled = fit.design.specification.split.scheme in (Scheme.SHUFFLED, Scheme.LEAVE_ONE_OUT)
    most = _ROWS if shuffled or summary.validation else math.ceil(_ROWS / len(summary.folds))
    for design, curve, scored in fit.solver.fold_curves(summary, fit.lam, task):
        rows = np.concatenate(scored.rows)
        yield design, np.sort(random.choice(rows, min(len(rows), most), replace=False)), curve
        found += len(rows)
        if shuffled and found >= _ROWS:
            return
