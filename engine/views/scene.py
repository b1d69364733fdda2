"""The main plot: which kind it is, its axes and its rows. None of it changes while λ moves."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ridgelab.engine.arrays import Floats, thinned
from ridgelab.engine.design.design import Design
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Model
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.views.axis import Axis, axis_choices, sole_term, spans_decades
from ridgelab.engine.views.cloud import MOST_POINTS
from ridgelab.engine.views.plotted_rows import PlottedRows, Points
from ridgelab.engine.views.ranges import Span, Viewport, span_of, widened
from ridgelab.engine.views.section import (
    Sweep,
    describe_value,
    held_caption,
    is_discrete,
    typical_values,
)
from ridgelab.engine.wording import listed

PREDICTED, BOTH_INPUTS = "(predicted)", "(both inputs)"
"""Values of `Experiment.x_axis`. No column or term is written like these."""
_MOST_INPUTS_FOR_A_CURVE = 3
_ROOM_ACROSS, _ROOM_UP = 0.1, 0.12
_CROWDED_ROWS = 60
_CLASS_HEIGHT = 0.7


class PlotKind(Enum):
    CURVE = auto()
    """Along one input or term."""
    AGREEMENT = auto()
    """Actual against predicted."""
    CLASS_MAP = auto()
    """Two classes over two inputs."""


@dataclass(frozen=True, eq=False)
class Scene:
    kind: PlotKind
    key: str
    """The `Experiment.x_axis` that asks for this plot."""
    rows: PlottedRows
    sweep: Sweep | None
    """Only a curve has one."""
    group_names: tuple[str, ...]
    """Of `Points.groups`. Levels also have a line each."""
    home: Viewport
    caption: str
    choices: list[Axis]
    choice_names: list[tuple[str, str]]
    """Each plot's label and key. Thousands take too long for the window to spell out."""

    @property
    def design(self) -> Design:
        return self.rows.design

    @property
    def x_axis(self) -> Axis:
        return self.rows.x_axis

    @property
    def y_axis(self) -> Axis:
        return self.rows.y_axis

    @property
    def by_level(self) -> bool:
        return self.sweep is not None and self.sweep.split_by is not None

    @property
    def log_choices(self) -> tuple[bool, bool]:
        """Whether each axis could be logarithmic."""
        design = self.design
        numeric = design.loss.classes is None
        across = self.x_axis.plain and not is_discrete(design, self.x_axis)
        return (
            across and (numeric or self.kind is not PlotKind.AGREEMENT),
            self.y_axis.plain and (numeric or self.kind is PlotKind.CLASS_MAP),
        )

    def has_axes_of(self, other: "Scene") -> bool:
        mine, theirs = (
            (scene.key, scene.y_axis.key, scene.x_axis.log, scene.y_axis.log)
            for scene in (self, other)
        )
        return mine == theirs


def minimum_of(fit: Fit) -> Model:
    return fit.model if fit.converged else replace(fit.model, curve=fit.run.minimum.curve)


def build_scene(fit: Fit, before: Scene | None = None) -> Scene:
    """Given the scene `before` an edit, an automatic x axis stays while the model only grows."""
    design, experiment = fit.design, fit.experiment
    choices = axis_choices(design)
    names = _choice_names(design, choices)
    keys = [key for _, key in names]
    wanted = (experiment.x_axis, _kept_key(design, before), _best_key(design, choices))
    key = next(key for key in wanted if key in keys)
    if key == BOTH_INPUTS:
        kind, sweep, rows = PlotKind.CLASS_MAP, None, _class_map_rows(design, experiment)
    elif key == PREDICTED:
        kind, sweep, rows = PlotKind.AGREEMENT, None, _agreement_rows(fit)
    else:
        axis = next(axis for axis in choices if axis.key == key)
        kind, (sweep, rows) = PlotKind.CURVE, _curve_rows(fit, axis)
    points = rows.quickly(minimum_of(fit))
    return Scene(
        kind,
        key,
        rows,
        sweep,
        _group_names(rows, sweep),
        _home(kind, rows, sweep, points),
        " ".join(filter(None, [_caption(rows, sweep), _off_axis(points, rows)])),
        choices,
        names,
    )


def _has_class_map(design: Design) -> bool:
    return design.loss.classes is not None and len(design.inputs) == 2 and not design.categories


def _choice_names(design: Design, choices: list[Axis]) -> list[tuple[str, str]]:
    names = [(axis.label, axis.key) for axis in choices]
    if design.inputs:
        names.insert(0, (_predicted_title(design), PREDICTED))
    if _has_class_map(design):
        names.insert(0, ("{} (against {})".format(*design.inputs), BOTH_INPUTS))
    return names


def _best_key(design: Design, choices: list[Axis]) -> str:
    if _has_class_map(design):
        return BOTH_INPUTS
    many = len(design.inputs) > _MOST_INPUTS_FOR_A_CURVE and not sole_term(design)
    return PREDICTED if many else choices[0].key


def _kept_key(design: Design, before: Scene | None) -> str | None:
    if before is None or not before.design.inputs or sole_term(design) or _has_class_map(design):
        return None
    old = before.design
    same_table = (old.table.name, old.table.origin) == (design.table.name, design.table.origin)
    grown = set(old.features) <= set(design.features) or set(old.inputs) == set(design.inputs)
    return before.key if (same_table or is_redrawn(old, design)) and grown else None


def is_redrawn(old: Design, new: Design) -> bool:
    """Whether the tables are two draws of one generated sample."""
    first, second = old.table.origin, new.table.origin
    if not (isinstance(first, Sample) and isinstance(second, Sample)):
        return False
    return first.key == second.key and first.seed != second.seed


def _scaled(design: Design, axis: Axis, log: bool | None) -> Axis:
    """Logarithmic if that is asked for, or if nothing is and the values span decades."""
    if not axis.plain or is_discrete(design, axis) or log is False:
        return axis
    values = axis.values(design.table, design.partition.fitted)
    if log:
        return replace(axis, log=bool((values > 0).any()))
    return replace(axis, log=axis.expression is not None and spans_decades(values))


def target_axis(design: Design, log: bool | None) -> Axis:
    if classes := design.loss.classes:
        return Axis(design.target, title=f"probability of {_class_name(design, classes[1])}")
    return _scaled(design, Axis.of(design.target, design.table), log)


def _class_name(design: Design, name: str) -> str:
    return f"{design.specification.target} = {name}"


def _predicted_title(design: Design) -> str:
    return (
        "predicted probability" if design.loss.classes else f"predicted {Axis(design.target).label}"
    )


def _by_class(rows: PlottedRows) -> PlottedRows:
    design = rows.design
    if not design.loss.classes:
        return rows
    if rows.predicted:
        rows = replace(rows, scatter=(0.0, _CLASS_HEIGHT))
    elif rows.y_axis.expression is design.target and design.partition.count > _CROWDED_ROWS:
        rows = replace(rows, scatter=(rows.scatter[0], _CLASS_HEIGHT / 8))
    if rows.grouped_by:
        return rows
    return replace(rows, grouped_by=Axis(design.target), group_values=(0.0, 1.0))


def _class_map_rows(design: Design, experiment: Experiment) -> PlottedRows:
    across, up = (Axis.of(Variable(name), design.table) for name in design.inputs)
    axes = _scaled(design, across, experiment.log_x), _scaled(design, up, experiment.log_y)
    return _by_class(PlottedRows(design, *axes))


def _agreement_rows(fit: Fit) -> PlottedRows:
    design, experiment = fit.design, fit.experiment
    up = target_axis(design, experiment.log_y)
    across = replace(target_axis(design, experiment.log_x), title=_predicted_title(design))
    if classes := design.loss.classes:
        named = Column(experiment.target, np.empty(0), Kind.TEXT, classes)
        up = Axis(design.target, named, title=f"actual {experiment.target}")
    else:
        up = replace(up, title=f"actual {up.label}")
    return _all_in_view(_by_class(PlottedRows(design, across, up, predicted=True)), fit)


def _curve_rows(fit: Fit, axis: Axis) -> tuple[Sweep, PlottedRows]:
    design, experiment = fit.design, fit.experiment
    axis = _scaled(design, axis, experiment.log_x)
    sweep = Sweep(design, axis, typical_values(design), by_level=True)
    up = target_axis(design, experiment.log_y)
    rows = PlottedRows(design, axis, up, scatter=(0.7 * sweep.level_width, 0.0))
    if experiment.adjust_points and sweep.still and not design.loss.classes:
        rows = replace(rows, adjusted_to=sweep.still)
    if sweep.split_by and design.partition.count <= MOST_POINTS:
        by = Axis(Variable(sweep.split_by))
        rows = replace(rows, grouped_by=by, group_values=sweep.levels)
    return sweep, _all_in_view(_by_class(rows), fit)


def _all_in_view(rows: PlottedRows, fit: Fit) -> PlottedRows:
    """An axis is not made logarithmic unasked if the model puts a point at or below 0."""
    if not (rows.moves and (rows.x_axis.log or rows.y_axis.log)):
        return rows
    cloud, experiment = rows.quickly(minimum_of(fit)).fitted, fit.experiment
    if np.isfinite(cloud.x + cloud.y).all():
        return rows
    across = rows.x_axis.log and (bool(experiment.log_x) or not rows.predicted)
    up = rows.y_axis.log and bool(experiment.log_y)
    return replace(
        rows, x_axis=replace(rows.x_axis, log=across), y_axis=replace(rows.y_axis, log=up)
    )


def _group_names(rows: PlottedRows, sweep: Sweep | None) -> tuple[str, ...]:
    design = rows.design
    if sweep and (name := sweep.split_by):
        return tuple(f"{name} = {describe_value(design, name, level)}" for level in sweep.levels)
    return tuple(_class_name(design, name) for name in design.loss.classes or ())


def _home(kind: PlotKind, rows: PlottedRows, sweep: Sweep | None, points: Points) -> Viewport:
    design, clouds = rows.design, (points.fitted, points.held_out, points.excluded)
    across, up = (
        span_of(*(c.x for c in clouds)),
        span_of(*(c.y for c in clouds), points.error_bars[1]),
    )
    if kind is not PlotKind.CLASS_MAP and design.loss.classes:
        up = widened((0.0, 1.0), _CLASS_HEIGHT / 2 if rows.predicted else 0.0)
        across = (0.0, 1.0) if rows.predicted else across
    elif rows.moves:
        actual = rows.y_axis.values(design.table, design.partition.fitted)
        up = _near(up, rows.y_axis.place(actual))
        across = _near(across, rows.x_axis.place(actual)) if rows.predicted else across
    if sweep is None:
        return Viewport(widened(across, 0.06), widened(up, 0.06))
    room = np.array([-1, 1]) * sweep.level_width / 2
    across = span_of(np.array(across), sweep.span + room)
    return Viewport(
        widened(across, 0.03 if sweep.level_width else _ROOM_ACROSS), widened(up, _ROOM_UP)
    )


def _near(moved: Span, actual: Floats) -> Span:
    """Where most actual values lie, to which a large λ moves the points back; and the points."""
    usual = np.nanquantile(thinned(np.where(np.isinf(actual), np.nan, actual), 2000), [0.02, 0.98])
    return span_of(usual, np.clip(moved, *widened(span_of(actual), 0.5)))


def _caption(rows: PlottedRows, sweep: Sweep | None) -> str:
    if sweep is None:
        return ""
    design, axis = rows.design, sweep.axis
    sentences = [held_caption(design, sweep.still)]
    if len(axis.columns) > 1 and design.features != (axis.expression,):
        sentences.insert(0, f"Along the curve, {listed(axis.columns)} move together.")
    if rows.adjusted_to:
        sentences.append("The points are adjusted to match.")
    return " ".join(filter(None, sentences))


def _off_axis(points: Points, rows: PlottedRows) -> str:
    if not (rows.x_axis.log or rows.y_axis.log):
        return ""
    hidden = np.isneginf(points.fitted.x).any() or np.isneginf(points.fitted.y).any()
    return "A log axis cannot show the points at or below 0." if hidden else ""
