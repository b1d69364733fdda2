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
from ridgelab.engine.views.answers import modelled_name
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.bands import Bands
from ridgelab.engine.views.ranges import Span, drawable, span_of, widened
from ridgelab.engine.views.section import Section, Sweep, held_at, typical_values
from ridgelab.engine.wording import listed, short

_SAMPLE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class InputEffect:
    axis: Axis
    section: Section
    value: float
    y: Floats
    band: Floats | None
    x_span: Span


@dataclass(frozen=True, eq=False)
class Profiles:
    effects: list[InputEffect]
    y_span: Span
    summary: str


def profiles(fit: Fit, names: Sequence[str], chosen: Mapping[str, float], task: Task) -> Profiles:
    """Curves for the inputs in `names`. An input that is not `chosen` is at its typical value."""
    design, model = fit.design, fit.model
    held = typical_values(design)
    for name in held.keys() & chosen.keys():
        held[name] = chosen[name]
        if name in design.categories:
            levels = np.unique(design.fitted.values(Variable(name)))
            held[name] = float(levels[np.abs(levels - chosen[name]).argmin()])
    y_span = widened(span_of(design.fitted.values(design.target)), 0.1)
    effects = []
    for name in names:
        sweep = Sweep(design, Axis.of(Variable(name), design.table), held)
        low, high = widened(sweep.span, 0.0 if sweep.level_width else 0.1)
        x_span = low - sweep.level_width, high + sweep.level_width
        section = sweep.section(x_span, 120)
        bands = Bands(section.basis).edges(model)
        y = drawable(model.at(section.basis)[0], y_span)
        band = drawable(bands["confidence"][0], y_span) if bands else None
        effects.append(InputEffect(sweep.axis, section, held[name], y, band, x_span))
    return Profiles(effects, y_span, _summary(fit, held, task))


def _summary(fit: Fit, held: Mapping[str, float], task: Task) -> str:
    model, inputs = fit.model, held_at(held, 1)
    modelled = model.estimate(inputs, 1, task)
    if not np.isfinite(modelled.values).all():
        return "A term is undefined at these values."
    sentences = [_estimate(modelled_name(fit.design), modelled)]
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
    outside = [given.name for given in design.schema.ranges if given.outside(held[given.name])]
    if outside:
        return f"Extrapolating: outside the fitted range of {listed(outside)}."
    uncertainty = fit.model.uncertainty
    if len(held) < 2 or not uncertainty:
        return ""
    # Each value can be ordinary while their combination lies further out than any row.
    step = design.partition.count // _SAMPLE_ROWS + 1
    rows = np.arange(design.table.row_count)[design.partition.fitted][::step]
    basis = design.basis.at(design.table.inputs(held, rows), len(rows))
    furthest = uncertainty.squared(basis).sum(axis=1).max()
    leverage = uncertainty.squared(design.basis.at(held_at(held, 1), 1)).sum()
    return "Extrapolating: the rows hold no combination like this." if leverage > furthest else ""
