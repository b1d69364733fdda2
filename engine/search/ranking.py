"""Scores proposals by the experiment's own validation, all on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import ROW_ORDER
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.search.candidates import Proposal
from ridgelab.engine.search.screening import Scope, sampled
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task

COMPARED_ROWS = 20_000


@dataclass(frozen=True)
class Ranked:
    features: tuple[Feature, ...]
    lam: float
    mse: float
    standard_error: float
    size: tuple[int, float]
    """Terms, with a product counted once for each factor; then the proposal's cost."""


class Step(Task):
    """One step of a longer task, whose progress the step's own reports leave alone."""

    def __init__(self, whole: Task, doing: str, fraction: float) -> None:
        super().__init__()
        self._whole = whole
        whole.report(doing, fraction)

    def check(self) -> None:
        self._whole.check()


def ranked(
    experiment: Experiment, scope: Scope, proposals: Sequence[Proposal], task: Task
) -> list[Ranked]:
    """The simplest within one standard error of the best; then the others, lowest error first.

    Proposals that cannot be fitted or validated are left out.
    """
    common = _on_common_rows(experiment, scope, proposals)
    results = []
    for done, proposal in enumerate(proposals):
        step = Step(task, "Validating the best models", 0.7 + 0.2 * done / len(proposals))
        features = tuple(candidate.feature(experiment.table) for candidate in proposal.chosen)
        try:
            solver = Analysis().solver(replace(common, features=features), step)
            validation = validate(solver, step)
        except InputError:
            continue
        if validation and _is_representable(solver, validation.best_lambda, step):
            best = validation.best if features else 0
            size = len(solver.design.terms) + sum(c.factors - 1 for c in proposal.chosen)
            figures = (validation.lams, validation.errors, validation.standard_error)
            lam, mse, spread = (float(values[best]) for values in figures)
            rounding = 1e-20 * solver.summary.fitted.variance
            results.append(Ranked(features, lam, mse, spread + rounding, (size, proposal.cost)))
    if not results:
        return []
    results.sort(key=lambda result: result.mse)
    limit = results[0].mse + results[0].standard_error
    simplest = min((r for r in results if r.mse <= limit), key=lambda result: result.size)
    return [simplest, *(result for result in results if result is not simplest)]


def _is_representable(solver: Solver, lam: float, task: Task) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isfinite(solver.scales.in_data_units(solver.minimum(lam, task).theta)).all())


def _on_common_rows(
    experiment: Experiment, scope: Scope, proposals: Sequence[Proposal]
) -> Experiment:
    """With no test rows, and only rows that every proposal can use."""
    table, split = experiment.table, experiment.split
    names = {name for p in proposals for candidate in p.chosen for name in candidate.columns}
    groups = (scope.fitted, scope.constant.partition.validation)
    rows = np.concatenate([sampled(scope.complete(g, names), COMPARED_ROWS) for g in groups])
    weights = scope.constant.row_weights
    helpers = [*(weights.columns if weights else ()), *split.columns]
    names |= {*columns_of(scope.constant.target), *(table.column(name).name for name in helpers)}
    clock = split.clock(table, columns_of(scope.constant.target))
    split = replace(split, order_by=clock.name if clock else ROW_ORDER)
    columns = tuple(c for c in table.columns if c.name in names or c is clock)
    part = replace(table, columns=columns).part(np.sort(rows))
    return replace(experiment, table=part, split=replace(split, test_fraction=0.0))
