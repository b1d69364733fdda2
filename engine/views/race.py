"""Plain descent on the same model with scaling off and on."""

from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.solvers.descent import Run, Status
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.task import Task
from ridgelab.engine.wording import roughly

_STEPS = 50_000
_LARGEST_MEASURABLE = 1e30


@dataclass(frozen=True, eq=False)
class Race:
    scaled: Run
    unscaled: Run
    lam: float

    @property
    def result(self) -> str:
        lines = [_outcome(self.unscaled), _outcome(self.scaled)]
        if self.lam:
            lines.append("At λ > 0 scaling changes the minimum too: the two finish at different J.")
        return "\n".join(lines)


def _outcome(run: Run) -> str:
    about = "over" if run.condition > _LARGEST_MEASURABLE else "about"
    needed = f"{about} {roughly(run.step + (run.steps_left or 0))}"
    steps = f"{run.step:,}" if run.status is Status.CONVERGED else needed
    condition = f"{'over ' * (about == 'over')}{roughly(run.condition)}"
    name = "off" if run.scaling is Scaling.NONE else "on"
    return f"Scaling {name}: {steps} plain steps, condition number {condition}."


def race(experiment: Experiment, task: Task) -> Race:
    """Each side gets its own automatic α, so neither is held back unfairly."""
    on = Scaling.STANDARD if experiment.scaling is Scaling.NONE else experiment.scaling
    plain = replace(experiment, method=Method.PLAIN, alpha=None, steps=_STEPS)
    analysis = Analysis()
    scaled = analysis.fit(replace(plain, scaling=on), task)
    unscaled = analysis.fit(replace(plain, lam=scaled.lam, scaling=Scaling.NONE), task)
    return Race(scaled.run, unscaled.run, scaled.lam)
