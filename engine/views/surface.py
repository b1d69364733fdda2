"""The prediction over two inputs, as a heat map."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.cloud import Cloud
from ridgelab.engine.views.ranges import Span, span_of, widened
from ridgelab.engine.views.section import held_at, held_caption, typical_values
from ridgelab.engine.views.survivors import leading_inputs

_ACROSS, _UP = 110, 110
_MOST_DOTS = 1_000
_HULL_SAMPLE = 200_000


@dataclass(frozen=True, eq=False)
class Surface:
    values: Floats
    """By x, then y."""
    outside: Mask
    """Cells beyond the convex outline of the fitted rows."""
    x_span: Span
    y_span: Span
    levels: Span
    points: Cloud
    caption: str


def numeric_inputs(fit: Fit) -> list[str]:
    return [name for name in leading_inputs(fit) if name not in fit.design.categories]


def surface(fit: Fit, across: str, up: str, task: Task) -> Surface:
    design, fitted = fit.design, fit.design.partition.fitted
    x, y = (design.table.by_name[name].values[fitted] for name in (across, up))
    x_span, y_span = widened(span_of(x), 0.08), widened(span_of(y), 0.08)
    cells = (np.indices((_ACROSS, _UP)).reshape(2, -1).T + 0.5) / (_ACROSS, _UP)
    corner, size = np.array([x_span[0], y_span[0]]), np.ptp([x_span, y_span], axis=1)
    grid_x, grid_y = (corner + cells * size).T
    held = {name: v for name, v in typical_values(design).items() if name not in (across, up)}
    inputs = held_at(held, len(cells)) | {across: grid_x, up: grid_y}
    values = fit.model.predict(inputs, len(cells), task)

    step = len(x) // _HULL_SAMPLE + 1
    rows = (np.column_stack([x[::step], y[::step]]) - corner) / size
    outside = np.zeros(len(cells), dtype=bool)
    for angle in np.linspace(0, 2 * np.pi, 96, endpoint=False):
        direction = np.array([np.cos(angle), np.sin(angle)])
        outside |= cells @ direction > np.nanmax(rows @ direction) + 0.01
    cloud = Cloud(x, y, None if isinstance(fitted, slice) else fitted)
    return Surface(
        values.reshape(_ACROSS, _UP),
        outside.reshape(_ACROSS, _UP),
        x_span,
        y_span,
        span_of(values[~outside]),
        cloud.part(np.arange(0, len(x), len(x) // _MOST_DOTS + 1)),
        held_caption(design, held),
    )
