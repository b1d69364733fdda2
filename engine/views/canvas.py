"""Draws a model on the part of the main plot that is in view. For worker threads."""

import functools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import Variable, columns_of, evaluate
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Model
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.tables.samples import RECIPES, true_mean
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.task import Task
from ridgelab.engine.views.bands import Bands
from ridgelab.engine.views.level_lines import level_line
from ridgelab.engine.views.plotted_rows import Points
from ridgelab.engine.views.ranges import NO_LINE, Polyline, Viewport, chained, drawable, widened
from ridgelab.engine.views.scene import PlotKind, Scene, minimum_of
from ridgelab.engine.views.section import Section, held_at

_TRAIL_STEPS = 14
_MOST_MAP_CELLS, _MOST_MAP_PRODUCTS = 12_000, 2_000_000


class BandEdges(NamedTuple):
    x: Floats
    edges: Floats
    """The top, then the bottom."""
    inside: slice
    """The part within the fitted rows' range."""


@dataclass(frozen=True, eq=False)
class Drawing:
    canvas: "Canvas"
    points: Points
    lines: list[Polyline]
    """A curve, or one for each level; or the decision boundary."""
    beyond: list[Polyline]
    """The same curves outside the fitted rows' range."""
    bands: dict[str, list[BandEdges]] | None
    """By kind, then by line. None if they are still to come."""
    probabilities: Floats | None
    """Over the viewport, by x and then y."""
    truth: Polyline
    """The curve that generated a sample."""
    sampled: bool
    """Whether `points` leaves some rows out."""
    ghosts: tuple[Polyline, ...] = ()
    """The lines at the minimum, while descent is on its way there."""
    trail: Polyline = NO_LINE
    """The lines at earlier steps of a descent that has diverged."""


class Canvas:
    """Making one costs nothing; the first drawing prepares what the later ones share.

    This base class draws only the points, which is all that actual against predicted needs.
    """

    def __init__(self, scene: Scene, viewport: Viewport) -> None:
        self.scene, self.viewport = scene, viewport

    @functools.cached_property
    def diagonal(self) -> Polyline:
        """Against the prediction: where actual equals it, or where the class called changes."""
        scene = self.scene
        if scene.kind is not PlotKind.AGREEMENT:
            return NO_LINE
        if scene.design.loss.classes:
            return np.full(2, 0.5), np.array(widened(self.viewport.y, 0.5))
        x = np.linspace(*widened(self.viewport.x, 0.5), 200)
        return x, drawable(scene.y_axis.place(scene.x_axis.value(x)), self.viewport.y)

    @property
    def diagonal_name(self) -> str:
        return "decision boundary" if self.scene.design.loss.classes else "a perfect prediction"

    def draw(self, fit: Fit, task: Task | None = None) -> Drawing:
        """With no task it leaves out whatever would be slow."""
        drawing = self.draw_model(fit.model, task)
        if fit.run.status is Status.DIVERGED:
            return replace(drawing, trail=self._trail(fit))
        if fit.converged:
            return drawing
        return replace(drawing, ghosts=tuple(self.lines(minimum_of(fit))))

    def draw_model(self, model: Model, task: Task | None = None) -> Drawing:
        rows = self.scene.rows
        points = rows.in_full(model, task) if task else rows.quickly(model)
        if len(points.error_bars[0]):
            x, y = points.error_bars
            points = replace(points, error_bars=(x, drawable(y, self.viewport.y)))
        sampled = rows.sampled and task is None
        return Drawing(self, points, self.lines(model), [], {}, None, NO_LINE, sampled)

    def lines(self, model: Model) -> list[Polyline]:
        return []

    def foreign_line(self, model: Model, held: dict[str, float]) -> Polyline | None:
        """Of another design's model, with any further inputs `held`. None if it has none here."""
        return None

    def _trail(self, fit: Fit) -> Polyline:
        curves = fit.run.history.until(fit.run.step).points.curve
        # An odd stride shows the swing from side to side.
        shown = curves[:: (len(curves) // _TRAIL_STEPS) | 1]
        models = [replace(fit.model, curve=curve) for curve in shown]
        return chained([line for model in models for line in self.lines(model)])


class CurveCanvas(Canvas):
    @functools.cached_property
    def section(self) -> Section:
        assert self.scene.sweep is not None
        return self.scene.sweep.section(self.viewport.x)

    @functools.cached_property
    def _bands(self) -> Bands:
        return Bands(self.section.basis)

    @functools.cached_property
    def x(self) -> Floats:
        return drawable(self.section.x, self.viewport.x)

    def heights(self, values: Floats) -> Floats:
        """Where values of the target lie. The curve breaks where it is infinite."""
        known = np.where(np.isinf(values), np.nan, values)
        return drawable(self.scene.y_axis.place(known), self.viewport.y)

    def lines(self, model: Model) -> list[Polyline]:
        return [(self.x, y) for y in self.heights(model.at(self.section.basis))]

    def draw_model(self, model: Model, task: Task | None = None) -> Drawing:
        drawing, inside = super().draw_model(model, task), self.section.inside
        ends = slice(inside.start + 1), slice(inside.stop - 1, None)
        bands = None
        if task or self._bands.are_quick(model):
            bands = {
                kind: [BandEdges(self.x, edges, inside) for edges in self.heights(lines)]
                for kind, lines in self._bands.edges(model).items()
            }
        return replace(
            drawing,
            lines=[(x[inside], y[inside]) for x, y in drawing.lines],
            beyond=[chained([(x[end], y[end]) for end in ends]) for x, y in drawing.lines],
            bands=bands,
            truth=NO_LINE if self.truth is None else (self.x, self.heights(self.truth)),
        )

    def foreign_line(self, model: Model, held: dict[str, float]) -> Polyline | None:
        count, target, schema = len(self.x), self.scene.design.target, model.schema
        units, columns = schema.original_units, columns_of(target)
        convertible = columns == columns_of(schema.target) and not model.loss.classes
        convertible &= units is not None or isinstance(schema.target, Variable)
        if model.loss.classes != self.scene.design.loss.classes:
            return None
        if schema.target != target and not convertible:
            return None
        lines = []
        for inputs in self.section.inputs:
            values = model.predict(held_at(held, count) | dict(inputs), count)
            if schema.target != target:
                plain = units.values(values) if units else values
                values = evaluate(target, {columns[0]: plain}, count)
            lines.append((self.x, self.heights(values)))
        return chained(lines) if len(lines) > 1 else lines[0]

    @functools.cached_property
    def truth(self) -> Floats | None:
        """The curve that generated a sample."""
        if self.scene.x_axis.expression is None:
            return None
        return _true_values(self.scene.design, self.section.inputs[0], len(self.x))


class ClassMapCanvas(Canvas):
    @functools.cached_property
    def _grid(self) -> tuple[Floats, Floats]:
        """The middles of the map's cells, with one more on each side for the boundary to reach."""
        cells = min(_MOST_MAP_CELLS, _MOST_MAP_PRODUCTS / self.scene.design.basis.size)
        count = int(cells**0.5)
        shares = (np.arange(-1, count + 1) + 0.5) / count
        x, y = (low + shares * (high - low) for low, high in self.viewport)
        return x, y

    @functools.cached_property
    def _inputs(self) -> Inputs:
        axes = self.scene.x_axis, self.scene.y_axis
        places = np.meshgrid(*self._grid, indexing="ij")
        return {a.columns[0]: a.value(at.ravel()) for a, at in zip(axes, places, strict=True)}

    @functools.cached_property
    def _basis(self) -> Floats:
        return self.scene.design.basis.at(self._inputs, len(self._grid[0]) ** 2)

    def _boundary(self, h: Floats) -> Polyline:
        """Traced in h, which is far straighter across a cell than the probability."""
        return level_line(*self._grid, h.reshape(len(self._grid[0]), -1), 0.0)

    def lines(self, model: Model) -> list[Polyline]:
        with np.errstate(all="ignore"):
            return [self._boundary(self._basis @ model.curve)]

    def draw_model(self, model: Model, task: Task | None = None) -> Drawing:
        probabilities = model.at(self._basis).reshape(len(self._grid[0]), -1)
        drawing = super().draw_model(model, task)
        return replace(drawing, probabilities=probabilities[1:-1, 1:-1], truth=self._true_boundary)

    @functools.cached_property
    def _true_boundary(self) -> Polyline:
        truth = _true_values(self.scene.design, self._inputs, len(self._grid[0]) ** 2)
        return NO_LINE if truth is None else self._boundary(truth - 0.5)

    def foreign_line(self, model: Model, held: dict[str, float]) -> Polyline | None:
        if model.schema.target != self.scene.design.target or model.loss != self.scene.design.loss:
            return None
        count = len(self._grid[0]) ** 2
        basis = model.schema.basis.at(held_at(held, count) | dict(self._inputs), count)
        with np.errstate(all="ignore"):
            return self._boundary(basis @ model.curve)


def _true_values(design: Design, given: Inputs, count: int) -> Floats | None:
    """What generated a sample, at these inputs and the other columns' medians."""
    table, sample = design.table, design.table.origin
    if not isinstance(sample, Sample):
        return None
    name = RECIPES[sample.key].target
    if name in design.inputs or name not in columns_of(design.target):
        return None
    others = {column.name: float(np.median(column.values[:2000])) for column in table.columns}
    inputs = held_at(others, count) | dict(given)
    with np.errstate(all="ignore"):
        mean = true_mean(sample, inputs)
    if not design.loss.classes:
        return evaluate(design.target, inputs | {name: mean}, count)
    # The user may have chosen the other class as the positive one.
    no, yes = evaluate(design.target, {name: np.array([0.0, 1.0])}, 2)
    probability: Floats = no + (yes - no) * mean
    return probability


def canvas_for(scene: Scene, viewport: Viewport | None = None) -> Canvas:
    kinds = {PlotKind.CURVE: CurveCanvas, PlotKind.CLASS_MAP: ClassMapCanvas}
    return kinds.get(scene.kind, Canvas)(scene, viewport or scene.home)
