"""Decides what becomes of the columns that have missing cells."""

from dataclasses import replace

import numpy as np

from ridgelab.engine.search.screening import Predictor, Screening, complete
from ridgelab.engine.wording import listed

_FREE_LOSS = 0.01
"""The share of the rows that missing cells may cost. Past it they are filled."""
_TEXT_LOSS, _FEW_PREDICTORS = 0.1, 20


def despite_gaps(screening: Screening) -> tuple[list[Predictor], list[str]]:
    """The predictors, filled unless their missing cells cost few rows; and notes on the rest."""
    fitted, predictors, notes = screening.fitted, screening.predictors, []
    present = [x for x in predictors if 2 * x.gaps < len(fitted)] or list(predictors[:1])
    if lacking := [x.name for x in predictors if x not in present]:
        notes.append(f"Left out as mostly missing: {listed(lacking)}.")
    if len(present) == 1 or len(complete(fitted, present)) >= (1 - _FREE_LOSS) * len(fitted):
        return present, notes
    kept, costly, rows = [], [], fitted
    for x in present:
        if np.isfinite(x.column.values[screening.constant.usable.mask]).all():
            kept.append(x)
        elif not x.is_text:
            kept.append(replace(x, filled=True))
        # Text cannot be filled. Among few columns, one is worth some rows; among many, none.
        elif len(present) <= _FEW_PREDICTORS and (
            len(complete(rows, [x])) >= (1 - _TEXT_LOSS) * len(fitted)
        ):
            kept.append(x)
            rows = complete(rows, [x])
        else:
            costly.append(x.name)
    if costly:
        notes.append(f"Not worth the rows that their missing cells would cost: {listed(costly)}.")
    return kept, notes
