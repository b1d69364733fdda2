"""The fit on every edit and every move of λ, as frames of the main plot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.arrays import Floats
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.scene import Scene, build_scene


@dataclass(frozen=True, eq=False)
class Frame:
    fit: Fit
    scene: Scene
    lines: Floats
    """The curve at descent's θ."""
    ghost: Floats | None
    """The curve at the minimum, while descent is not there."""


class LiveFit:
    """Makes the frames of the main plot. Use it from one thread."""

    def __init__(self) -> None:
        self._analysis = Analysis()
        self._scene: Scene | None = None
        self._x_axis: str | None = None

    def frames(self, experiment: Experiment, playback: Playback, task: Task) -> Iterator[Frame]:
        for fit in self._analysis.watch(experiment, playback, task):
            scene = self._scene
            if not scene or scene.design is not fit.design or self._x_axis != experiment.x_axis:
                scene = build_scene(fit.design, experiment.x_axis)
                self._scene, self._x_axis = scene, experiment.x_axis
            minimum = replace(fit.model, curve=fit.run.minimum.curve)
            ghost = None if fit.converged else scene.draw(minimum)
            yield Frame(fit, scene, scene.draw(fit.model), ghost)
