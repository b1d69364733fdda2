"""Writing equations, predicting and solving, beside the fit that they describe."""

import contextlib
import io
import statistics
import tempfile
from pathlib import Path

import pandas as pd

from ridgelab.command import main
from ridgelab.engine.analysis import Analysis
from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.export.equations.rich_text import typeset
from ridgelab.engine.export.formats import EQUATIONS
from ridgelab.engine.export.probing import probed
from ridgelab.engine.model.inversion import solve
from ridgelab.engine.task import Task
from ridgelab.engine.views.section import typical_values
from tests.benchmarks.bench_slider import drag
from tests.benchmarks.timing import Row, our_seconds
from tests.benchmarks.windows import Stalls, real_window
from tests.driving import open_tab, settle, show, type_into
from tests.support import column_list, experiment_of, plane, wave


def cases():
    yield "100 rows, degree 8", experiment_of(wave(100), "poly(x, 8)")
    yield "1M rows, degree 10", experiment_of(wave(1_000_000), "poly(x, 10)")
    yield "164 products", experiment_of(plane(5000, 8), f"poly({column_list(8)}, 3)", lam=1.0)
    yield "a smooth", experiment_of(wave(5000), "smooth(x)", lam=0.01)
    yield "a surface", experiment_of(plane(2000, 4), f"smooth({column_list(4)})", lam=0.01)
    yield "2,000 terms", experiment_of(plane(100, 2000), column_list(2000), lam=1.0)


def engine_rows(name, experiment):
    fit, task = Analysis().fit(experiment), Task()
    fitting = our_seconds(lambda: Analysis().fit(experiment), 3)
    design, held = fit.design, typical_values(fit.design)
    works = {"Typeset": lambda: typeset(probed(fit), task)}
    for key, kind in EQUATIONS.items():
        works[f"Export {kind.title}"] = lambda key=key: equation_as(key, fit, task)
    works["Solve"] = lambda: solve(
        fit.model, design.inputs[0], design.table.by_name[design.inputs[0]].values, 0.5, held, task
    )
    for title, work in works.items():
        yield Row(f"{title}, {name}", our_seconds(work, 3), "The fit", fitting)


def command_row():
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        path = Path(folder, "table.csv")
        pd.DataFrame(wave(100_000)).to_csv(path, index=False)
        bare = ["fit", str(path), "--target", "y", "--features", "poly(x, 10)"]
        exports = [f"--export={key}={Path(folder, key)}" for key in EQUATIONS]
        seconds = our_seconds(lambda: main([*bare, *exports]), 3)
        alone = our_seconds(lambda: main(bare), 3)
    return Row("Command with five equations, 100,000 rows", seconds, "Without them", alone)


def longest_stall(window):
    """While the Predict tab answers and every format is copied."""
    with Stalls() as stalls:
        predict = open_tab(window, "Predict")
        settle(window)
        type_into(predict.goal, "0.5")
        window.equation.redraw()
        for action in window.equation.menu.actions()[: len(EQUATIONS)]:
            action.trigger()
            settle(window)
    return stalls.longest


def window_rows(window, name, experiment):
    show(window, experiment)
    yield Row(f"Longest stall, copying and solving, {name}", longest_stall(window))
    views = window.equation, open_tab(window, "Predict")
    shown = statistics.median(drag(window)[0])
    for view in views:
        window.store.frame_changed.disconnect(view.invalidate)
    idle = statistics.median(drag(window)[0])
    for view in views:
        window.store.frame_changed.connect(view.invalidate)
    yield Row(f"Slider with equation and solving, {name}", shown, "With both idle", idle)


def measure():
    for name, experiment in cases():
        yield from engine_rows(name, experiment)
    yield command_row()
    with real_window() as window:
        for name, experiment in cases():
            yield from window_rows(window, name, experiment)
