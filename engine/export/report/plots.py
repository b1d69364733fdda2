"""The report's plots."""

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.export.report.figure import Figure, axis_ticks
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.task import Task
from ridgelab.engine.views.costs import cost_trace
from ridgelab.engine.views.ranges import span_of, widened
from ridgelab.engine.views.residuals import diagnostics
from ridgelab.engine.views.scene import build_scene
from ridgelab.engine.views.section import describe_value
from ridgelab.engine.wording import short


def curve_plot(fit: Fit, task: Task) -> str:
    scene = build_scene(fit.design, fit.experiment.x_axis)
    section = scene.section
    figure = Figure("Data and curve", scene.x_span, scene.y_span)
    x, inside, lines = section.x, section.inside, fit.model.at(section.basis)
    if not section.split_by:
        for name, (low, high) in fit.model.intervals_at(section.basis[0]).items():
            colour = "muted" if name == "prediction" else "model"
            figure.band(x, low, high, colour, f"95% {name} interval")
    for index, cloud in enumerate(scene.by_level):
        figure.cloud(cloud, f"series{index}", "", task)
    if not scene.by_level:
        figure.cloud(scene.fitted, "data", "data", task)
    figure.cloud(scene.held_out, "held", "held out", task, hollow=True)
    figure.cloud(scene.excluded, "muted", "excluded", task, hollow=True)
    for index, y in enumerate(lines):
        colour, name = "model", "model"
        if by := section.split_by:
            level = describe_value(fit.design, by, section.levels[index])
            colour, name = f"series{index}", f"{by} = {level}"
        figure.line(x[inside], y[inside], colour, name)
        if inside.start:
            beyond = y.copy()
            beyond[inside.start + 1 : inside.stop - 1] = np.nan
            figure.line(x, beyond, colour, "beyond the data" * (index == len(lines) - 1), True)
    return figure.html(
        (section.axis.label, axis_ticks(scene.x_span, section.axis.column)),
        (scene.y_axis.label, axis_ticks(scene.y_span, scene.y_axis.column)),
        section.caption,
    )


def residual_plot(fit: Fit, task: Task) -> str:
    residuals = diagnostics(fit, None, task)[0]
    x_span, y_span = residuals.x_span, residuals.y_span
    figure = Figure("Residuals", x_span, y_span)
    figure.cloud(residuals.fitted, "data", "fitted rows", task)
    figure.cloud(residuals.held_out, "held", "held out", task, hollow=True)
    figure.line(*residuals.guide, "model", "model")
    return figure.html(
        ("fitted value", axis_ticks(x_span)),
        ("actual − fitted", axis_ticks(y_span)),
        "A curve or a funnel here is something that the model has missed.",
    )


def _logarithms(values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.log10(values)


def validation_plot(validation: Validation, lam: float) -> str:
    x, train, held = (
        _logarithms(v[1:]) for v in (validation.lams, validation.train, validation.errors)
    )
    here = _logarithms(np.array([lam, lam]))
    x_span, y_span = widened(span_of(x, here), 0.01), widened(span_of(train, held), 0.06)
    figure = Figure("Error against λ", x_span, y_span)
    figure.line(x, train, "data", "training")
    figure.line(x, held, "held", "validation")
    if lam:
        figure.line(here, np.array(y_span), "model", f"this fit, λ = {short(lam)}", dashed=True)
    return figure.html(
        ("λ", axis_ticks(x_span, log=True)),
        ("mean squared error", axis_ticks(y_span, log=True)),
        "" if lam else "This fit has λ = 0, which lies off the left end.",
    )


def descent_plot(fit: Fit) -> str:
    history = fit.run.history.until(fit.run.step)
    x, y = cost_trace(history.steps, history.costs, log_steps=False, log_cost=True)
    x_span, y_span = widened(span_of(x), 0.02), widened(span_of(y), 0.06)
    figure = Figure("Gradient descent", x_span, y_span)
    figure.line(x, y, "model", "J")
    return figure.html(
        ("step", axis_ticks(x_span)), ("J", axis_ticks(y_span, log=True)), fit.run.message
    )
