"""The three diagnostic plots: residuals, predicted against actual, and normal quantiles."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Selector
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.cloud import MOST_POINTS, Cloud
from ridgelab.engine.views.ranges import Span, span_of, widened

_TAIL = 500


@dataclass(frozen=True, eq=False)
class Diagnostic:
    fitted: Cloud
    held_out: Cloud
    x_span: Span
    y_span: Span
    guide: tuple[Floats, Floats]
    """The line that a good model's points follow."""


def _diagnostic(fitted: Cloud, held_out: Cloud, offset: float, slope: float) -> Diagnostic:
    x_span = widened(span_of(fitted.x, held_out.x), 0.05)
    ends = np.array(x_span)
    y_span = widened(span_of(fitted.y, held_out.y), 0.08)
    return Diagnostic(fitted, held_out, x_span, y_span, (ends, offset + slope * ends))


def diagnostics(fit: Fit, against: Axis | None, task: Task) -> list[Diagnostic]:
    """Residuals are actual minus predicted, `against` an axis or else the fitted value."""
    design, table, dealt = fit.design, fit.design.table, fit.design.partition
    held_rows = np.concatenate([dealt.validation, dealt.test])

    def clouds(rows: Selector) -> tuple[Cloud, Cloud]:
        actual = Axis(design.target).values(table, rows)
        inputs = table.inputs(design.basis.columns, rows)
        predicted = fit.model.predict(inputs, len(actual), task)
        x = against.values(table, rows) if against else predicted
        numbers = None if isinstance(rows, slice) else rows
        return Cloud(x, actual - predicted, numbers), Cloud(actual, predicted, numbers)

    residuals, agreement = clouds(dealt.fitted)
    held_residuals, held_agreement = clouds(held_rows[:: len(held_rows) // MOST_POINTS + 1])
    quantiles = _normal_quantiles(residuals)
    unit = np.abs(quantiles.y).max() or 1.0
    spread = float(unit * np.std(residuals.y / unit))
    nothing = quantiles.part(held_rows[:0])
    return [
        _diagnostic(residuals, held_residuals, 0, 0),
        _diagnostic(agreement, held_agreement, 0, 1),
        _diagnostic(quantiles, nothing, float(residuals.y.mean()), spread),
    ]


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
