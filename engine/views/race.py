"""Plain descent on the same model with scaling off and on."""

import time
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.descent import Descent, Run, Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.solvers.pacing import Quickening
from ridgelab.engine.task import Task
from ridgelab.engine.views.canvas import Canvas, Drawing, canvas_for
from ridgelab.engine.views.scene import build_scene
from ridgelab.engine.wording import counted, roughly, short

_MOST_STEPS = 100_000
_MOST_SECONDS = 3.0
_LARGEST_MEASURABLE = 1e30
_LARGE_NUMBERS = {1e12: "trillion", 1e9: "billion", 1e6: "million"}


def _in_words(count: float) -> str:
    for unit, name in _LARGE_NUMBERS.items():
        if unit <= count < 1000 * unit:
            return f"{short(float(f'{count / unit:.2g}'), 3)} {name}"
    return roughly(count)


@dataclass(frozen=True, eq=False)
class Runner:
    fit: Fit
    canvas: Canvas

    @property
    def run(self) -> Run:
        return self.fit.run

    def drawing_at(self, step: int) -> Drawing:
        curve = self.run.history.until(step).points.curve[-1]
        return self.canvas.draw_model(replace(self.fit.model, curve=curve, uncertainty=None))

    def progress(self, step: int) -> str:
        run = self.run
        if step < run.step:
            return f"Step {step:,}"
        if run.status is Status.CONVERGED:
            return f"Arrived in {counted(run.step, 'step')}"
        if run.obstacle:
            return "No minimum to reach"
        about = "over " if run.condition > _LARGEST_MEASURABLE else "~"
        return f"Needs {about}{_in_words(run.step + (run.steps_left or 0))} steps"

    @property
    def valley(self) -> str:
        """How many times longer than wide J's contours are."""
        over = "over " if self.run.condition > _LARGEST_MEASURABLE else ""
        return f"{over}{_in_words(self.run.condition**0.5)}"


@dataclass(frozen=True, eq=False)
class Race:
    unscaled: Runner
    scaled: Runner

    @property
    def last_step(self) -> int:
        return max(self.scaled.run.step, self.unscaled.run.step)

    @property
    def pace(self) -> Quickening:
        return Quickening.over(self.last_step)

    @property
    def conditions(self) -> str:
        unscaled, scaled = (roughly(side.run.condition) for side in (self.unscaled, self.scaled))
        return f"The condition number, which is that squared, is {unscaled} and {scaled}."

    @property
    def explanation(self) -> str:
        text = (
            f"Unscaled, J's valley is {self.unscaled.valley} times as long as it is wide; "
            f"scaled, {self.scaled.valley}."
        )
        if self.scaled.fit.lam:
            return f"{text} At λ > 0 scaling changes the minimum too."
        return f"{text} Plain descent crawls along a narrow valley."


def race(experiment: Experiment, task: Task) -> Race:
    """Each side gets its own automatic α, so neither is held back unfairly."""
    on = Scaling.STANDARD if experiment.scaling is Scaling.NONE else experiment.scaling
    plain, analysis = replace(experiment, method=Method.PLAIN, alpha=None), Analysis()
    unscaled, scaled = (
        _descended(analysis, replace(plain, scaling=scaling), task)
        for scaling in (Scaling.NONE, on)
    )
    canvas = canvas_for(build_scene(scaled))
    return Race(Runner(unscaled, canvas), Runner(scaled, canvas))


def _descended(analysis: Analysis, experiment: Experiment, task: Task) -> Fit:
    """For as many steps as there is time for: with some losses each reads every row."""
    start = analysis.fit(replace(experiment, steps=0), task)
    descent = Descent(start.solver, start.lam, experiment.method, task=task)
    until = time.perf_counter() + _MOST_SECONDS
    while descent.status is Status.RUNNING:
        task.report("Racing", descent.step / _MOST_STEPS)
        descent.advance(min(descent.step // 2 + 1, 512, _MOST_STEPS - descent.step))
        if descent.step >= _MOST_STEPS or time.perf_counter() > until:
            descent.stop(out_of_steps=True)
    return Fit.of(experiment, start.solver, start.lam, None, descent.snapshot())
