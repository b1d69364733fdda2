"""The profiler: a small curve for each input through one chosen point, and the prediction there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.model import Estimates
from ridgelab.engine.model.predictions import UNDETERMINED
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.bands import Bands
from ridgelab.engine.views.ranges import Span, drawable, span_of, widened
from ridgelab.engine.views.section import Section, build_section, held_at, typical_values
from ridgelab.engine.wording import listed, short

_SAMPLE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Trace:
    section: Section
    value: float
    y: Floats
    band: Floats | None
    x_span: Span


@dataclass(frozen=True, eq=False)
class Profile:
    traces: list[Trace]
    y_span: Span
    summary: str


def profile(fit: Fit, names: Sequence[str], chosen: Mapping[str, float]) -> Profile:
    """Curves for the inputs in `names`. An input that is not `chosen` is at its typical value."""
    design, model = fit.design, fit.model
    held = typical_values(design)
    for name in held.keys() & chosen.keys():
        held[name] = chosen[name]
        if name in design.categories:
            levels = np.unique(design.fitted.values(Variable(name)))
            held[name] = float(levels[np.abs(levels - chosen[name]).argmin()])
    y_span = widened(span_of(design.fitted.values(design.target)), 0.1)
    traces = []
    for name in names:
        section = build_section(design, Axis.of(Variable(name), design.table), held, 60, False)
        bands = Bands.along(section).outlines(model, y_span)
        y = drawable(model.at(section.basis)[0], y_span)
        x_span = widened(span_of(section.x), 0.0 if section.inside.start else 0.25)
        traces.append(
            Trace(section, held[name], y, bands["confidence"][0] if bands else None, x_span)
        )
    return Profile(traces, y_span, _summary(fit, held))


def _summary(fit: Fit, held: Mapping[str, float]) -> str:
    model, inputs = fit.model, held_at(held, 1)
    modelled = model.estimate(inputs, 1, Task())
    if not np.isfinite(modelled.values).all():
        return "A term is undefined at these values."
    sentences = [_estimate(fit.experiment.target, modelled)]
    if units := model.schema.original_units:
        sentences.append(_estimate(units.column, modelled.undone(units)))
    if modelled.undetermined[0]:
        sentences.append(f"{UNDETERMINED.capitalize()}.")
    return " ".join([*sentences, _extrapolation(fit, held)]).strip()


def _estimate(name: str, row: Estimates) -> str:
    low, high = row.intervals.get("prediction", np.full((2, 1), np.nan))
    known = np.isfinite(high - low).all()
    interval = f", 95% prediction interval {short(low[0])} to {short(high[0])}" if known else ""
    return f"{name} = {short(row.values[0])}{interval}."


def _extrapolation(fit: Fit, held: Mapping[str, float]) -> str:
    design = fit.design
    columns = design.table.inputs(held, design.partition.fitted)
    outside = [n for n, values in columns.items() if not values.min() <= held[n] <= values.max()]
    if outside:
        return f"Extrapolating: outside the fitted range of {listed(outside)}."
    uncertainty = fit.model.uncertainty
    if len(held) < 2 or not uncertainty:
        return ""
    # Each value can be ordinary while their combination lies further out than any row.
    step = design.partition.count // _SAMPLE_ROWS + 1
    sample = {name: values[::step] for name, values in columns.items()}
    basis = design.basis.at(sample, len(range(0, design.partition.count, step)))
    furthest = uncertainty.squared(basis).sum(axis=1).max()
    leverage = uncertainty.squared(design.basis.at(held_at(held, 1), 1)).sum()
    return "Extrapolating: the rows hold no combination like this." if leverage > furthest else ""
