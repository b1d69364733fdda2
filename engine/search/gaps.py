"""Decides which columns with missing cells are worth the rows that they cost."""

from collections.abc import Sequence

import numpy as np

from ridgelab.engine.search.candidates import shapes
from ridgelab.engine.search.pool import Pool, Sample
from ridgelab.engine.search.screening import SAMPLE_ROWS, Input, Scope, sampled
from ridgelab.engine.search.stepwise import Model, grown
from ridgelab.engine.task import Task

FREE_LOSS = 0.01
MOST_LOSS = 0.25
_GAIN_FOR_LOSS = 2.0


def affordable(scope: Scope, inputs: Sequence[Input], intercept: bool, task: Task) -> list[Input]:
    """A column that costs 5% of the rows must remove 10% of the error that the others leave."""
    names: set[str] = set()
    rows, total = scope.rows, len(scope.rows)
    for item in sorted(inputs, key=lambda item: item.gaps):
        left = scope.complete(rows, {item.name})
        if not names or len(left) >= (1 - FREE_LOSS) * total:
            names.add(item.name)
            rows = left
    waiting = {i.name for i in inputs if i.name not in names and i.gaps <= MOST_LOSS * total}
    if waiting:
        wanted = [item for item in inputs if item.name in names | waiting]
        sample = Sample(scope.constant, wanted, sampled(scope.fitted, SAMPLE_ROWS), intercept)
        among = len(scope.inputs)
        pool = Pool(sample, (c for item in wanted for c in shapes(item, among, 2)), task)
        reads = [candidate.columns[0] for candidate in pool.candidates]
        model = grown(Model.of(pool), task, np.isin(reads, list(names)))
        while candidate := model.best_addition(np.isin(reads, list(waiting))):
            task.check()
            (name,) = candidate.columns
            waiting.remove(name)
            left, richer = scope.complete(rows, {name}), model.adding(candidate)
            pays = 1 - richer.error / model.error > _GAIN_FOR_LOSS * (1 - len(left) / len(rows))
            if pays and len(left) >= (1 - MOST_LOSS) * total:
                names.add(name)
                rows, model = left, richer
    return [item for item in inputs if item.name in names]
