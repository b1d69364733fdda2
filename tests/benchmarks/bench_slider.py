"""From a slider move to the repainted plot, at the 95th percentile of a drag."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from tests.benchmarks.timing import Row
from tests.benchmarks.windows import bare_repaint_seconds, real_window
from tests.driving import settle, show, wait_until
from tests.support import column_list, experiment_of, plane, wave

FRAME_SECONDS, REST_SECONDS = 0.008, 0.5


def drag(window, positions=range(100, 900, 4)):
    """The seconds of each move, and then of the wait for the true minimum."""
    slider, plot, seconds = window.stage.lambda_bar.slider, window.stage.plot, []
    slider.setSliderDown(True)
    for position in positions:
        before, began = plot.drawing, time.perf_counter()
        slider.setValue(position)
        while plot.drawing is before:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        seconds.append(time.perf_counter() - began)
    began = time.perf_counter()
    wait_until(lambda: window.store.current)
    rest = time.perf_counter() - began
    slider.setSliderDown(False)
    settle(window)
    return seconds, rest


def classes(rows):
    a, b, noise = np.random.default_rng(0).normal(size=(3, rows))
    return {"a": a, "b": b, "y": 1.0 * (a**2 + b**2 + noise > 1.5)}


def cases():
    for rows in (100, 10_000, 1_000_000):
        curve, many = wave(rows), plane(rows, 10)
        yield f"ridge, degree 10, {rows:,} rows", experiment_of(curve, "poly(x, 10)")
        yield f"smooth, {rows:,} rows", experiment_of(curve, "smooth(x)")
        yield f"constants, {rows:,} rows", experiment_of(curve, "x, sin(?w * x)")
        yield f"Huber, degree 10, {rows:,} rows", experiment_of(curve, "poly(x, 10)", loss="huber")
        yield f"lasso, 10 inputs, {rows:,} rows", experiment_of(many, column_list(10), l1=1.0)
        boundary = experiment_of(classes(rows), "poly(a, b, 4)", lam=1.0)
        yield f"decision boundary, {rows:,} rows", boundary
    yield "ridge, 5,000 rows × 500 terms", experiment_of(plane(5000, 500), column_list(500))
    yield "ridge, 100 rows × 2,000 terms", experiment_of(plane(100, 2000), column_list(2000))


def measure():
    with real_window() as window:
        for name, experiment in cases():
            show(window, experiment)
            seconds, rest = drag(window)
            frame, bare = np.quantile(seconds, 0.95), bare_repaint_seconds(window.stage.plot.size())
            most = round(FRAME_SECONDS / bare, 1)
            yield Row(f"Slider frame, {name}", frame, "Bare repaint", bare, most)
            if rest > FRAME_SECONDS:
                yield Row(f"True minimum after a drag, {name}", rest, "The limit", REST_SECONDS, 1)
