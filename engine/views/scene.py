"""The main plot: what stays put while λ moves."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Selector
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.model.model import Model
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.views.axis import Axis, axis_choices, choose_axis
from ridgelab.engine.views.cloud import MOST_POINTS, Cloud
from ridgelab.engine.views.ranges import Span, drawable, span_of, widened
from ridgelab.engine.views.section import BEYOND, Section, build_section


@dataclass(frozen=True, eq=False)
class Scene:
    design: Design
    choices: list[Axis]
    choice_names: list[tuple[str, str]]
    """Each choice's label and key. Thousands take too long for the window to spell out."""
    section: Section
    y_axis: Axis
    fitted: Cloud
    by_level: tuple[Cloud, ...]
    """The fitted points again, by line, where a category has a line for each level."""
    held_out: Cloud
    excluded: Cloud
    x_span: Span
    y_span: Span
    truth: Floats | None
    """The curve that generated a sample."""

    def draw(self, model: Model) -> Floats:
        return drawable(model.at(self.section.basis), self.y_span)


def build_scene(design: Design, x_axis: str | None) -> Scene:
    table, dealt = design.table, design.partition
    choices = axis_choices(design)
    section = build_section(design, choose_axis(choices, x_axis))
    y_axis = Axis.of(design.target, table)

    def cloud(rows: Selector) -> Cloud:
        x, y = section.axis.values(table, rows), y_axis.values(table, rows)
        return Cloud(x, y, None if isinstance(rows, slice) else rows)

    def drawn(rows: Indices) -> Cloud:
        return cloud(rows[:: len(rows) // MOST_POINTS + 1])

    fitted = cloud(dealt.fitted)
    by_level: tuple[Cloud, ...] = ()
    if section.split_by and not fitted.dense:
        codes = table.by_name[section.split_by].values[dealt.fitted]
        by_level = tuple(fitted.part(np.flatnonzero(codes == level)) for level in section.levels)
    held_out = drawn(np.concatenate([dealt.validation, dealt.test]))
    excluded = drawn(np.flatnonzero([] if table.excluded is None else table.excluded))
    return Scene(
        design,
        choices,
        [(axis.label, axis.key) for axis in choices],
        section,
        y_axis,
        fitted,
        by_level,
        held_out,
        excluded,
        widened(span_of(np.array(section.span), held_out.x, excluded.x), BEYOND * 0.9),
        widened(span_of(fitted.y, held_out.y, excluded.y), 0.15),
        _truth(design, section),
    )


def _truth(design: Design, section: Section) -> Floats | None:
    if not isinstance(design.table.origin, Sample) or section.axis.expression is None:
        return None
    recipe, count = RECIPES[design.table.origin.key], len(section.x)
    others = {c.name: np.full(count, np.median(c.values[:2000])) for c in design.table.columns}
    inputs = others | dict(section.inputs[0])
    if recipe.target in design.inputs or recipe.target not in Axis(design.target).columns:
        return None
    return evaluate(design.target, inputs | {recipe.target: recipe.truth(inputs)}, count)
