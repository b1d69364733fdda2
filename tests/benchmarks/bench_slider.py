"""From a slider move to the repainted curve."""

import numpy as np

from tests.benchmarks.timing import Row, median_seconds
from tests.benchmarks.windows import bare_repaint_seconds, real_window, until_painted
from tests.driving import show
from tests.support import column_list, experiment_of, plane, wave


def drag_seconds(window):
    slider, positions = window.stage.lambda_bar.slider, iter(range(100, 1000, 4))
    slider.setSliderDown(True)
    seconds = median_seconds(
        lambda: until_painted(window, lambda: slider.setValue(next(positions))), 200
    )
    slider.setSliderDown(False)
    return seconds


def cases():
    for rows in (100, 10_000, 100_000, 10_000_000):
        yield f"{rows:,} rows, degree 10", experiment_of(wave(rows), "poly(x, 10)"), 5
    yield "5,000 rows, 500 terms", experiment_of(plane(5000, 500), column_list(500)), 15
    yield "100 rows, 2,000 terms", experiment_of(plane(100, 2000), column_list(2000)), 15


def measure():
    with real_window() as window:
        for name, experiment, most in cases():
            show(window, experiment)
            size = window.stage.plot.size()
            # In turns, so that a change in the machine's pace slows both alike.
            rounds = [(drag_seconds(window), bare_repaint_seconds(size)) for _ in range(5)]
            ours, bare = np.median(rounds, axis=0)
            yield Row(f"Slider to curve, {name}", ours, "Bare repaint", bare, most)
