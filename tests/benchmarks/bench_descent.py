"""The cost of a step of plain descent, and the frame rate while it runs flat out."""

import time
from functools import partial

import numpy as np

from ridgelab.engine.solvers.descent import Descent
from ridgelab.engine.solvers.methods import Method
from tests.benchmarks.timing import Row, median_seconds, our_seconds
from tests.benchmarks.windows import real_window
from tests.driving import show, spin
from tests.support import experiment_of, fit_of, wave

STEPS = 5_120


def step_seconds(columns):
    problem = fit_of(columns, "poly(x, 10)").solver

    def descend():
        descent = Descent(problem, 0.0, Method.PLAIN)
        for _ in range(10):
            descent.advance(STEPS // 10)
        assert descent.step == STEPS

    return our_seconds(descend, 9) / STEPS


def row_by_row_step(z, y, theta):
    return theta - 0.01 / len(y) * (z.T @ (z @ theta - y))


def measure():
    columns = wave(1_000_000)
    large, small = step_seconds(columns), step_seconds(wave(100))
    z = np.asfortranarray(np.vander(columns["x"] / 10, 11))
    loop = median_seconds(partial(row_by_row_step, z, columns["y"], np.zeros(11)), 21)
    yield Row("A plain step, 1,000,000 rows, degree 10", large, "A NumPy step", loop, faster=500)
    yield Row("The same", large, "Ours at 100 rows", small)
    with real_window() as window:
        show(window, experiment_of(columns, "poly(x, 10)"))
        frames = []
        window.store.frame_changed.connect(lambda: frames.append(time.perf_counter()))
        window.store.edit("Plain", method=Method.PLAIN, steps=10**9)
        spin(4000)
        between = (frames[-1] - frames[0]) / (len(frames) - 1)
        yield Row("A frame while descent runs flat out", between, "50 frames a second", 0.02, 1)
