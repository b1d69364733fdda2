"""The fit on every edit and every move of λ, as frames of the main plot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.arrays import Floats
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.canvas import Canvas, Drawing, canvas_for
from ridgelab.engine.views.scene import Scene, build_scene, is_redrawn

_REST_SECONDS = 0.04


@dataclass(frozen=True, eq=False)
class Frame:
    fit: Fit
    drawing: Drawing

    @property
    def scene(self) -> Scene:
        return self.drawing.canvas.scene


@dataclass(frozen=True, eq=False)
class Sketch:
    """An approximate minimum. It is no `Fit`, so nothing can score, save or export it."""

    theta: Floats
    drawing: Drawing


class LiveFit:
    """Makes the frames of the main plot. Use it from one thread."""

    def __init__(self) -> None:
        self._analysis = Analysis()
        self._last: Frame | None = None
        self.in_view: Canvas | None = None
        """What the user has panned or zoomed to. Any thread may set it."""

    def frames(
        self, experiment: Experiment, playback: Playback, task: Task
    ) -> Iterator[Frame | Sketch]:
        if sketch := self._sketch(experiment, playback):
            yield sketch
            task.rest(_REST_SECONDS)  # A hand that is still moving cancels the slow part.
        for fit in self._analysis.watch(experiment, playback, task):
            self._last = Frame(fit, self._canvas(fit).draw(fit))
            yield self._last

    def _sketch(self, experiment: Experiment, playback: Playback) -> Sketch | None:
        watched = playback.speed is not None or playback.steps is not None
        if watched or self._last is None or isinstance(experiment.lam, LambdaRule):
            return None
        fit, lam = self._last.fit, experiment.lam
        if not fit.converged or lam == fit.lam or replace(fit.experiment, lam=lam) != experiment:
            return None
        point = fit.solver.approximate_minimum(lam)
        if point is None:
            return None
        model = replace(fit.model, curve=point.curve)
        return Sketch(point.theta, self._canvas(fit).draw_model(model))

    def _canvas(self, fit: Fit) -> Canvas:
        if self._last is None:
            return canvas_for(build_scene(fit))
        last, canvas, in_view = self._last.fit, self._last.drawing.canvas, self.in_view
        if in_view and in_view.scene is canvas.scene:
            canvas = in_view
        if last.design is fit.design and _settings(last.experiment) == _settings(fit.experiment):
            return canvas
        still_automatic = last.experiment.x_axis is None
        scene = build_scene(fit, canvas.scene if still_automatic else None)
        return canvas_for(scene, canvas.viewport if _stays(canvas, scene) else None)


def _settings(experiment: Experiment) -> tuple[object, ...]:
    return experiment.x_axis, experiment.log_x, experiment.log_y, experiment.adjust_points


def _stays(canvas: Canvas, scene: Scene) -> bool:
    """Whether the view should stay where it is."""
    before = canvas.scene
    old, new = before.design.table, scene.design.table
    if not scene.has_axes_of(before):
        return False
    if old is new:
        return canvas.viewport != before.home
    # A fresh draw of a sample keeps the axes, so that the curve's jump is what catches the eye.
    edited = old.name == new.name and (old.edited or new.edited)
    return edited or is_redrawn(before.design, scene.design)
