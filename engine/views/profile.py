"""The profiler: a small curve for each input through one chosen point, and the prediction there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.analysis import Fit
from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import Variable
from ridgelab.engine.model.original_units import original_units
from ridgelab.engine.model.uncertainty import Uncertainty, squared_directions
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
    design, curve = fit.design, fit.run.point.curve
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
        bands = Bands.along(fit.problem, section).outlines(fit, y_span)
        y = drawable(section.values(curve)[0], y_span)
        x_span = widened(span_of(section.x), 0.0 if section.inside.start else 0.25)
        traces.append(Trace(section, held[name], y, bands[0][0] if bands else None, x_span))
    return Profile(traces, y_span, _summary(fit, held))


def _summary(fit: Fit, held: Mapping[str, float]) -> str:
    basis = fit.design.basis.at(held_at(held, 1), 1)
    with np.errstate(all="ignore"):
        value = basis @ fit.run.point.curve
    if not np.isfinite(value).all():
        return "A term is undefined at these values."
    squared = squared_directions(fit.problem, basis)
    uncertainty, units = Uncertainty.of(fit), original_units(fit.design)
    reach = uncertainty.half_widths(squared)[1] if uncertainty else np.full(1, np.nan)
    sentences = [_estimate(fit.experiment.target, value, value - reach, value + reach)]
    if units:
        interval = units.interval(value - reach, value + reach)
        sentences.append(_estimate(units.column, units.values(value), *interval))
    return " ".join([*sentences, _extrapolation(fit, held, float(squared.sum()))]).strip()


def _estimate(name: str, value: Floats, low: Floats, high: Floats) -> str:
    known = np.isfinite(high - low).all()
    interval = f", 95% prediction interval {short(low[0])} to {short(high[0])}" if known else ""
    return f"{name} = {short(value[0])}{interval}."


def _extrapolation(fit: Fit, held: Mapping[str, float], leverage: float) -> str:
    design = fit.design
    columns = design.table.inputs(held, design.partition.fitted)
    outside = [n for n, values in columns.items() if not values.min() <= held[n] <= values.max()]
    if outside:
        return f"Extrapolating: outside the fitted range of {listed(outside)}."
    if len(held) < 2:
        return ""
    # Each value can be ordinary while their combination lies further out than any row.
    step = design.partition.count // _SAMPLE_ROWS + 1
    sample = {name: values[::step] for name, values in columns.items()}
    basis = design.basis.at(sample, len(range(0, design.partition.count, step)))
    furthest = squared_directions(fit.problem, basis).sum(axis=1).max()
    return "Extrapolating: the rows hold no combination like this." if leverage > furthest else ""
