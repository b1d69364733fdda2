"""The same model fitted to fresh draws of a generated sample: variance and bias, made visible."""

from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.arrays import Floats
from ridgelab.engine.design.split import Split
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.tables.samples import generate
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.task import Task
from ridgelab.engine.views.canvas import CurveCanvas
from ridgelab.engine.views.ranges import Polyline, with_gaps
from ridgelab.engine.views.scene import Scene

RESAMPLES = 50


@dataclass(frozen=True, eq=False)
class Spread:
    curves: Polyline
    variance: float
    squared_bias: float | None


@dataclass(frozen=True, eq=False)
class Resamples:
    canvas: CurveCanvas
    places: slice
    fits: list[tuple[Solver, Floats]]
    """For each draw, its solver and its basis at the places."""

    @classmethod
    def of(cls, experiment: Experiment, scene: Scene, task: Task) -> "Resamples":
        sample, canvas = experiment.table.origin, CurveCanvas(scene, scene.home)
        assert isinstance(sample, Sample)
        section = canvas.section
        places = slice(section.inside.start, section.inside.stop, 4 if len(canvas.x) > 200 else 1)
        inputs = {name: values[places] for name, values in section.inputs[0].items()}
        seeds = np.random.default_rng(sample.seed).integers(2**31, size=RESAMPLES)
        fits = []
        for number, seed in enumerate(seeds.tolist()):
            task.report("Fitting resamples", number / RESAMPLES)
            table = generate(replace(sample, seed=seed))
            solver = Analysis().solver(replace(experiment, table=table, split=Split()), task)
            fits.append((solver, solver.design.basis.at(inputs, len(section.x[places]))))
        return cls(canvas, places, fits)

    def at(self, lam: float, task: Task) -> Spread:
        canvas, truth = self.canvas, self.canvas.truth
        with np.errstate(all="ignore"):
            curves = np.array(
                [
                    solver.loss.inverse_link(basis @ solver.minimum(lam, task).curve)
                    for solver, basis in self.fits
                ]
            )
            mean = curves.mean(axis=0)
            return Spread(
                with_gaps(canvas.x[self.places], canvas.heights(curves)),
                float(curves.var(axis=0).mean()),
                None if truth is None else float(np.mean((mean - truth[self.places]) ** 2)),
            )
