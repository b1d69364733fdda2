"""Residuals: actual less predicted. Their two plots show what a model has missed."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Selector
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.cloud import MOST_POINTS, Cloud
from ridgelab.engine.views.ranges import Polyline, Span, span_of, widened

_NORMAL_QUARTILE = 0.6744897501960817
_TAIL = 500


class RowResiduals(NamedTuple):
    actual: Floats
    predicted: Floats
    residuals: Floats


def row_residuals(fit: Fit, rows: Selector, task: Task) -> RowResiduals:
    design = fit.design
    actual = Axis(design.target).values(design.table, rows)
    inputs = design.table.inputs(design.basis.columns, rows)
    predicted = fit.model.predict(inputs, len(actual), task)
    return RowResiduals(actual, predicted, actual - predicted)


@dataclass(frozen=True, eq=False)
class Diagnostic:
    fitted: Cloud
    held_out: Cloud
    x_span: Span
    y_span: Span
    guide: Polyline
    """The line that a good model's points follow."""


class Diagnostics(NamedTuple):
    residuals: Diagnostic
    quantiles: Diagnostic


def _diagnostic(fitted: Cloud, held_out: Cloud, offset: float, slope: float) -> Diagnostic:
    x_span = widened(span_of(fitted.x, held_out.x), 0.05)
    ends = np.array(x_span)
    y_span = widened(span_of(fitted.y, held_out.y), 0.08)
    return Diagnostic(fitted, held_out, x_span, y_span, (ends, offset + slope * ends))


def diagnostics(fit: Fit, against: Axis | None, task: Task) -> Diagnostics:
    """`against` an axis, or else the predicted value."""
    design, parts = fit.design, fit.design.partition
    held_rows = np.concatenate([parts.validation, parts.test])

    def cloud(rows: Selector) -> Cloud:
        found = row_residuals(fit, rows, task)
        x = against.place(against.values(design.table, rows)) if against else found.predicted
        return Cloud(x, found.residuals, None if isinstance(rows, slice) else rows)

    residuals = evened = cloud(parts.fitted)
    weights = design.row_weights
    if design.weights is not None and weights and weights.kind is not Weighting.COUNTS:
        # Rows of unequal precision are normal only once each is put on the usual row's scale.
        scales = np.sqrt(design.weights[parts.fitted] / design.usual_weight)
        evened = replace(residuals, y=residuals.y * scales)
    quantiles = _normal_quantiles(evened)
    # Through the quartiles, so that outliers leave the line instead of tilting it.
    lower, upper = np.quantile(evened.y, [0.25, 0.75]) / 2
    middle, spread = float(lower + upper), float(upper - lower) / _NORMAL_QUARTILE
    return Diagnostics(
        _diagnostic(residuals, cloud(held_rows[:: len(held_rows) // MOST_POINTS + 1]), 0, 0),
        _diagnostic(quantiles, quantiles.part(held_rows[:0]), middle, spread),
    )


def _normal_quantiles(residuals: Cloud) -> Cloud:
    """In a large table, both tails in full and an even sample between them."""
    from scipy.special import ndtri

    count = len(residuals.y)
    ranks: Indices = np.arange(count)
    if residuals.dense:
        ranks = np.concatenate(
            [ranks[:_TAIL], ranks[_TAIL : -_TAIL : count // 2000], ranks[-_TAIL:]]
        )
    points = residuals.y.argsort()[ranks]
    return Cloud(ndtri((ranks + 0.5) / count), residuals.y[points], residuals.rows_at(points))
