"""The main plot on paper, as the experiment's figure settings ask."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.rich_text import plain_headline
from ridgelab.engine.export.figures.panel import (
    DATA,
    GREY,
    HELD_OUT,
    MARKERS,
    MODEL,
    SERIES,
    Panel,
    add_legend,
    wrapped,
)
from ridgelab.engine.export.figures.paper import INK, MUTED, Paper
from ridgelab.engine.export.figures.titles import usual_title
from ridgelab.engine.export.probing import probed
from ridgelab.engine.figure_settings import AxisSettings, FigureSettings
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.canvas import canvas_for
from ridgelab.engine.views.cloud import Cloud
from ridgelab.engine.views.pins import Pin, pin_lines
from ridgelab.engine.views.ranges import Span, Viewport, span_of, strokes, widened
from ridgelab.engine.views.residuals import row_residuals
from ridgelab.engine.views.robust_marks import is_robust, robust_marks
from ridgelab.engine.views.scene import PlotKind, Scene, build_scene

_MOST_TERMS = 12
_STRIP_SHARE = 0.24


def figure_scene(fit: Fit, settings: FigureSettings) -> Scene:
    """The window's plot, with the figure's own choice of log axes."""
    scene, experiment = build_scene(fit), fit.experiment
    across, up = settings.x.meant_for(scene.key), settings.y.meant_for(scene.y_axis.key)
    if across.log is None and up.log is None:
        return scene
    log_x = experiment.log_x if across.log is None else across.log
    log_y = experiment.log_y if up.log is None else up.log
    return build_scene(replace(fit, experiment=replace(experiment, log_x=log_x, log_y=log_y)))


def _title(axis: Axis, settings: AxisSettings) -> str:
    return usual_title(axis) if settings.title is None else settings.title


def _span(axis: Axis, home: Span, settings: AxisSettings) -> Span:
    ends = [
        automatic if end is None else float(axis.place(np.array(end)))
        for automatic, end in zip(home, (settings.low, settings.high), strict=True)
    ]
    if not math.isfinite(ends[0] + ends[1]):
        raise InputError(f"The axis of {axis.label} is logarithmic, so its ends must be above 0.")
    if not ends[0] < ends[1]:
        raise InputError(f"The axis of {axis.label} must start below where it ends.")
    return ends[0], ends[1]


def _with_prediction_band(scene: Scene, fit: Fit, task: Task) -> Span:
    """The window's span of y, grown by up to a half at each end to take in the band."""
    bands = canvas_for(scene).draw_model(fit.model, task).bands or {}
    edges = [band.edges[:, band.inside] for band in bands.get("prediction", [])]
    if not edges:
        return scene.home.y
    reach = np.clip(widened(span_of(*edges), 0.02), *widened(scene.home.y, 0.5))
    return span_of(reach, np.array(scene.home.y))


class FitFigure:
    """Making one does the mathematics, so that drawing holds Matplotlib only briefly."""

    def __init__(self, fit: Fit, settings: FigureSettings, pins: Sequence[Pin], task: Task) -> None:
        self._fit, self._settings, self._pins, self._task = fit, settings, pins, task
        task.report("Drawing the figure")
        self.scene = scene = figure_scene(fit, settings)
        self._x, self._y = settings.x.meant_for(scene.key), settings.y.meant_for(scene.y_axis.key)
        up = _with_prediction_band(scene, fit, task) if settings.prediction_band else scene.home.y
        viewport = Viewport(
            _span(scene.x_axis, scene.home.x, self._x), _span(scene.y_axis, up, self._y)
        )
        self._canvas = canvas_for(scene, viewport)
        self._drawing = self._canvas.draw_model(fit.model, task)
        self._equation = plain_headline(probed(fit), task, _MOST_TERMS) if settings.equation else ""

    @property
    def caption(self) -> str:
        """What a reader must know to read the figure rightly."""
        shaded = "Shading is the probability." if self.scene.kind is PlotKind.CLASS_MAP else ""
        return " ".join(filter(None, [self.scene.caption, shaded, self._fit.caveat]))

    def rendered(self, kind: str, dots_an_inch: float = 300) -> bytes:
        paper = Paper(*self._settings.inches, self._settings.type_size, kind, dots_an_inch)
        return paper.rendered(lambda figure: self._draw(figure, paper))

    def _draw(self, figure: Figure, paper: Paper) -> None:
        scene, settings = self.scene, self._settings
        has_strip = settings.residuals and scene.kind is not PlotKind.CLASS_MAP
        shares = [1 - _STRIP_SHARE, _STRIP_SHARE] if has_strip else [1.0]
        axes = figure.subplots(len(shares), squeeze=False, height_ratios=shares)[:, 0]
        crowd = self._fit.train.rows
        main = bottom = Panel(axes[0], paper, self._canvas.viewport, crowd)
        self._draw_points(main)
        self._draw_model(main)
        main.title_y(_title(scene.y_axis, self._y), scene.y_axis, shares[0])
        if has_strip:
            main.title_x("", scene.x_axis, labelled=False)
            bottom = self._strip(Panel(axes[1], paper, self._canvas.viewport, crowd))
            figure.align_ylabels()
        bottom.title_x(_title(scene.x_axis, self._x), scene.x_axis)
        room = paper.characters(0.88 * paper.width)
        if settings.title:
            figure.suptitle(wrapped(settings.title, int(room * 0.8)), fontweight="bold")
        remarks = [
            wrapped(text, int(room * 1.15), 3) for text in (self._equation, self.caption) if text
        ]
        if remarks:
            colour = INK if self._equation else MUTED
            main.axes.set_title("\n".join(remarks), loc="left", fontsize="small", color=colour)
        if settings.legend:
            add_legend(figure, paper, main.entries)

    def _draw_points(self, panel: Panel) -> None:
        points, task = self._drawing.points, self._task
        bars = self._settings.error_bars and len(points.error_bars[0]) > 0
        if bars:
            panel.error_bars(points.error_bars, GREY if points.groups else DATA)
        for index, group in enumerate(points.groups):
            panel.cloud(group, SERIES[index], self.scene.group_names[index], task, MARKERS[index])
        if not points.groups:
            panel.cloud(points.fitted, DATA, "data ± σ" if bars else "data", task)
        if is_robust(self._fit):
            far = robust_marks(self._fit, points.fitted, task).far
            panel.cloud(far, INK, "under half weight", task, hollow=True, enlarged=2.2)
        held_colour = INK if points.groups else HELD_OUT
        panel.cloud(points.held_out, held_colour, "held out", task, "D", hollow=True)
        panel.cloud(points.excluded, GREY, "excluded", task, "X")

    def _draw_model(self, panel: Panel) -> None:
        scene, drawing, settings = self.scene, self._drawing, self._settings
        if drawing.probabilities is not None:
            panel.shading(drawing.probabilities, *SERIES[:2])
        if len(self._canvas.diagonal[0]):
            panel.line(self._canvas.diagonal, MODEL, "actual = predicted", 1.0)
        colours = SERIES if scene.by_level else [INK if self._fit.design.loss.classes else MODEL]
        name = "boundary" if scene.kind is PlotKind.CLASS_MAP else "fit"
        for line, colour in zip(drawing.lines, colours, strict=False):
            panel.line(line, colour, "" if scene.by_level else name)
        # The curve goes past the data only where the user has asked for that range.
        extended = self._x.low is not None or self._x.high is not None
        for line, colour in zip(drawing.beyond if extended else [], colours, strict=False):
            panel.line(line, colour, width=1.0, dashed=True)
        opacities = {"confidence": 0.2} if settings.confidence_band else {}
        opacities |= {"prediction": 0.09} if settings.prediction_band else {}
        for kind, opacity in opacities.items():
            for band, colour in zip((drawing.bands or {}).get(kind, []), colours, strict=False):
                shown = slice(None) if extended else band.inside
                panel.band(band.x[shown], band.edges[:, shown], colour, f"95% {kind}", opacity)
        for pin, pinned in zip(self._pins, pin_lines(self._pins, self._canvas), strict=True):
            if pinned:
                name = pin.name
                while name in panel.entries:
                    name += " "
                panel.line(pinned, pin.colour, name, 1.1, dashed=True)

    def _strip(self, panel: Panel) -> Panel:
        """Each point's residual, under its place on the plot."""
        fit, points = self._fit, self._drawing.points

        def residuals(cloud: Cloud) -> Cloud:
            rows = slice(None) if cloud.rows is None else cloud.rows
            return Cloud(cloud.x, row_residuals(fit, rows, self._task).residuals)

        groups = [residuals(cloud) for cloud in points.groups or [points.fitted]]
        held_out, heights = residuals(points.held_out), [group.y for group in groups]
        bars = None
        if (
            self._settings.error_bars
            and len(points.error_bars[0])
            and fit.design.weights is not None
        ):
            own = residuals(points.fitted)
            sigmas = fit.design.weights[fit.design.partition.fitted] ** -0.5
            bars = strokes(
                np.column_stack([own.x, own.x]), own.y[:, None] + np.outer(sigmas, [-1, 1])
            )
            heights.append(bars[1])

        reach = max(map(abs, span_of(*heights, held_out.y)))
        panel.viewport = Viewport(panel.viewport.x, widened((-reach, reach), 0.1))
        panel.line((np.array(panel.viewport.x), np.zeros(2)), GREY, width=0.6)
        if bars:
            panel.error_bars(bars, GREY if points.groups else DATA)
        for index, group in enumerate(groups):
            panel.cloud(group, SERIES[index], "", self._task, MARKERS[index])
        panel.cloud(held_out, INK if points.groups else HELD_OUT, "", self._task, "D", hollow=True)
        panel.title_y(
            "residual",
            Axis(None, self.scene.y_axis.column if self.scene.y_axis.plain else None),
            _STRIP_SHARE,
        )
        return panel
