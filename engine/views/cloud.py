"""Rows as points, or as a density image where there are too many to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.task import Task
from ridgelab.engine.views.ranges import Span

MOST_POINTS = 10_000
_CHUNK = 1 << 17


@dataclass(frozen=True, eq=False)
class Density:
    shade: NDArray[np.uint8]
    """By x, then y. 0 is empty; even a lone row is dark enough to see."""
    x_span: Span
    y_span: Span


@dataclass(frozen=True, eq=False)
class Cloud:
    x: Floats
    y: Floats
    rows: Indices | None = None
    """Each point's row in the table. None means that point i is row i."""

    @property
    def dense(self) -> bool:
        return len(self.x) > MOST_POINTS

    def rows_at(self, points: Indices) -> Indices:
        return points if self.rows is None else self.rows[points]

    def only(self, rows: Indices) -> "Cloud":
        """The points of these rows, thinned to what can be drawn."""
        known = np.arange(len(self.x)) if self.rows is None else self.rows
        points = np.flatnonzero(np.isin(known, rows, kind="table"))
        return self.part(points[:: len(points) // MOST_POINTS + 1])

    def part(self, points: Indices) -> "Cloud":
        return Cloud(self.x[points], self.y[points], self.rows_at(points))

    def nearest(self, x: float, y: float, x_reach: float, y_reach: float) -> tuple[float, int]:
        """The distance to the closest point, in reaches, and that point."""
        if self.dense or not len(self.x):
            return np.inf, 0
        with np.errstate(all="ignore"):
            distances = np.hypot((self.x - x) / x_reach, (self.y - y) / y_reach)
        point = int(np.where(np.isnan(distances), np.inf, distances).argmin())
        return float(np.nan_to_num(distances[point], nan=np.inf, posinf=np.inf)), point

    def enclosed(self, outline: list[tuple[float, float]]) -> Indices:
        """The rows inside a lasso: those with an odd number of its edges to their right."""
        (left, bottom), (right, top) = np.min(outline, axis=0), np.max(outline, axis=0)
        near = (self.x >= left) & (self.x <= right) & (self.y >= bottom) & (self.y <= top)
        points = np.flatnonzero(near)
        points = points[self.y[points].argsort()]
        x, y = self.x[points], self.y[points]
        inside = np.zeros(len(points), dtype=bool)
        for (x1, y1), (x2, y2) in zip(outline, outline[1:] + outline[:1], strict=True):
            if y1 != y2:
                band = slice(*y.searchsorted(sorted((y1, y2))))
                inside[band] ^= x[band] < x1 + (y[band] - y1) / (y2 - y1) * (x2 - x1)
        return np.sort(self.rows_at(points[inside]))

    def density(self, x_span: Span, y_span: Span, shape: tuple[int, int], task: Task) -> Density:
        across, up = shape
        counts = np.zeros(across * up, dtype=np.intp)
        for start in range(0, len(self.x), _CHUNK):
            task.check()
            chunk = slice(start, start + _CHUNK)
            with np.errstate(all="ignore"):
                column = (self.x[chunk] - x_span[0]) * (across / (x_span[1] - x_span[0]))
                row = (self.y[chunk] - y_span[0]) * (up / (y_span[1] - y_span[0]))
                seen = (column >= 0) & (column < across) & (row >= 0) & (row < up)
                cells = column.astype(np.intp) * up + row.astype(np.intp)
            counts += np.bincount(cells[seen], minlength=len(counts))
        level = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2))
        shade = np.where(counts > 0, 70 + 185 * level, 0).astype(np.uint8)
        return Density(shade.reshape(shape), x_span, y_span)


def joined(clouds: Sequence[Cloud]) -> Cloud:
    """As much of them all as can be drawn as dots."""
    x, y = np.concatenate([c.x for c in clouds]), np.concatenate([c.y for c in clouds])
    step = len(x) // MOST_POINTS + 1
    return Cloud(x[::step], y[::step])
