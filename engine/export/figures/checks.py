"""The report's other figures, each as SVG."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure

from ridgelab.engine.conclusions.importance import Importance
from ridgelab.engine.export.figures.panel import (
    DATA,
    GREY,
    HELD_OUT,
    MODEL,
    Panel,
    add_legend,
    wrapped,
)
from ridgelab.engine.export.figures.paper import INK, Paper
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.selection.classification import Roc
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.costs import cost_trace
from ridgelab.engine.views.ranges import Viewport, logarithms, span_of, widened
from ridgelab.engine.views.residuals import diagnostics
from ridgelab.engine.wording import short

WIDTH, TYPE_SIZE, DOTS_AN_INCH = 7.0, 9.0, 150
_PAPER = Paper(WIDTH, 3.0, TYPE_SIZE, "svg", DOTS_AN_INCH)


def _plot(
    viewport: Viewport, across: Axis, up: Axis, draw: Callable[[Panel], None], crowd: int = 0
) -> bytes:
    def on(figure: Figure) -> None:
        panel = Panel(figure.subplots(), _PAPER, viewport, crowd)
        draw(panel)
        panel.title_x(across.title, across)
        panel.title_y(up.title, up)
        add_legend(figure, _PAPER, panel.entries)

    return _PAPER.rendered(on)


def _titled(title: str, log: bool = False) -> Axis:
    return Axis(None, log=log, title=title)


def residual_figure(fit: Fit, task: Task) -> bytes:
    found = diagnostics(fit, None, task).residuals

    def draw(panel: Panel) -> None:
        panel.cloud(found.fitted, DATA, "fitted rows", task)
        panel.cloud(found.held_out, HELD_OUT, "held out", task, "D", hollow=True)
        panel.line(found.guide, MODEL, width=1.0)

    viewport = Viewport(found.x_span, found.y_span)
    return _plot(
        viewport, _titled("predicted"), _titled("actual − predicted"), draw, fit.train.rows
    )


def roc_figure(roc: Roc) -> bytes:
    def draw(panel: Panel) -> None:
        panel.line((roc.false_positive_rates, roc.true_positive_rates), MODEL, "this model")
        panel.line((np.arange(2.0), np.arange(2.0)), GREY, "guessing", 1.0, dashed=True)

    span = widened((0.0, 1.0), 0.02)
    axes = _titled("false positive rate"), _titled("true positive rate")
    return _plot(Viewport(span, span), *axes, draw)


def validation_figure(validation: Validation, lam: float) -> bytes:
    loss, x = validation.solver.loss, np.log10(validation.lams[1:])
    train, held = (
        logarithms(loss.shown_error(errors[1:])) for errors in (validation.train, validation.errors)
    )
    here = np.log10([lam, lam]) if lam else np.empty(0)
    viewport = Viewport(widened(span_of(x, here), 0.01), widened(span_of(train, held), 0.06))

    def draw(panel: Panel) -> None:
        panel.line((x, train), DATA, "training")
        panel.line((x, held), HELD_OUT, "validation")
        if lam:
            panel.line((here, np.array(viewport.y)), MODEL, f"λ = {short(lam)}", 1.0, dashed=True)

    chief_score = loss.chief_score
    return _plot(viewport, _titled("λ", log=True), _titled(chief_score, log=True), draw)


def descent_figure(fit: Fit) -> bytes:
    history = fit.run.history.until(fit.run.step)
    x, y = cost_trace(history.steps, history.costs, log_steps=False, log_cost=True)
    viewport = Viewport(widened(span_of(x), 0.02), widened(span_of(y), 0.06))
    axes = _titled("step"), _titled("J", log=True)
    return _plot(viewport, *axes, lambda panel: panel.line((x, y), MODEL))


def importance_figure(inputs: Sequence[Importance]) -> bytes:
    def draw(figure: Figure) -> None:
        axes, places = figure.subplots(), range(len(inputs))
        shares = 100 * np.array([(given.share, given.share_error) for given in inputs]).T
        axes.barh(places, shares[0], 0.6, xerr=shares[1], color=DATA, ecolor=INK)
        axes.set_yticks(places, [wrapped(given.name, 36, 1) for given in inputs])
        axes.set(xlabel="share of the rise in held-out error (%)", ylim=(len(inputs) - 0.4, -0.6))
        axes.set_xlim(left=0)

    return Paper(WIDTH, 0.7 + 0.22 * len(inputs), TYPE_SIZE, "svg").rendered(draw)
