"""Everything else in the window, on a small table and a large one, with the longest stall."""

import itertools
import time
from functools import partial

from ridgelab.engine.views.pointing import with_point_moved
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, median_seconds
from tests.benchmarks.windows import Stalls, real_window, until_painted
from tests.driving import settle, show, wait_until
from tests.support import column_list, experiment_of, plane, wave

TABS = ["Contours", "Paths", "Degree × λ", "Learning", "Residuals", "Profiler", "Surface"]


def seconds_until_settled(window, act):
    start = time.perf_counter()
    act()
    settle(window)
    return time.perf_counter() - start


def timings(window, experiment):
    show(window, experiment)
    for title in TABS:
        opening = partial(window.views.open, title)
        yield f"Opening the {title} tab", seconds_until_settled(window, opening)
    window.views.open(None)
    zoom = partial(window.stage.plot.box.scaleBy, (0.9, 0.9))
    yield "Zooming, until redrawn in full", seconds_until_settled(window, zoom)
    window.builder.degree.setValue(7)
    settle(window)
    moves = itertools.cycle([window.store.undo, window.store.redo])
    yield "Undo to curve", median_seconds(lambda: until_painted(window, next(moves)))


def point_drag_seconds(window, rows):
    show(window, experiment_of(wave(rows), "poly(x, 10)"))
    store, heights = window.store, itertools.count(0, 0.01)

    def move():
        table = with_point_moved(store.frame, store.experiment.table, 0, 5, next(heights))
        store.edit("Move point", merge=True, table=table)

    return median_seconds(partial(until_painted, window, move), 31)


def first_cells(window):
    start = time.perf_counter()
    window.views.open("Degree × λ")
    wait_until(lambda: window.views["Degree × λ"].map)
    seconds = time.perf_counter() - start
    window.views.open(None)
    settle(window)
    return seconds


def measure():
    columns = wave(1_000_000)
    ridge = median_seconds(partial(peers.ridge, *peers.as_matrix(columns), 10))
    with real_window() as window:
        thousand, million = (
            experiment_of(plane(rows, 2), "poly(x1, 6), x2, x1 * x2", lam=1.0)
            for rows in (1_000, 1_000_000)
        )
        small = list(timings(window, thousand))
        with Stalls() as stalls:
            large = list(timings(window, million))
        for (work, seconds), (_, at_thousand) in zip(large, small, strict=True):
            yield Row(f"{work}, 1,000,000 rows", seconds, "At 1,000 rows", at_thousand)
        yield Row("Longest stall in all of those", stalls.longest, "50 ms", 0.05, 1)
        for rows in (100, 5_000):
            yield Row(f"Dragging a point, {rows:,} rows", point_drag_seconds(window, rows))
        show(window, experiment_of(columns, "poly(x, 9)"))
        degrees = itertools.cycle([10, 11, 10, 9])

        def change_degree():
            until_painted(window, partial(window.builder.degree.setValue, next(degrees)))

        seconds = median_seconds(change_degree, 15)
        yield Row("Degree change to curve, 1,000,000 rows", seconds, "One `Ridge`", ridge, faster=3)
        show(window, experiment_of(plane(3_000, 3), "poly(x1, x2, x3, 16)"))
        yield Row("First cells of the Degree × λ map, 968 terms", first_cells(window), "1 s", 1, 1)
        for rows, inputs in ((100, 2_000), (5_000, 500)):
            wide = experiment_of(plane(rows, inputs), column_list(inputs))
            with Stalls() as stalls:
                seconds = seconds_until_settled(window, partial(window.store.replace, "Open", wide))
            size = f"{rows:,} rows × {inputs:,} terms"
            yield Row(f"A new model with validation, {size}", seconds)
            yield Row("Its longest stall", stalls.longest, "50 ms", 0.05, 1)
