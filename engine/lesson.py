"""What a lesson is. Each key of a step is an annotated field, here or among the options."""

from dataclasses import dataclass
from typing import Annotated

from ridgelab.engine.design.design import Design
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.options import Option
from ridgelab.engine.wording import clipped, theta_name

_USUAL_PARTS = ("terms", "verdict", "lambda")
_MOST_TERMS_NAMED = 4
_LONGEST_TERM = 24


@dataclass(frozen=True)
class TableChoice:
    """Where a step's rows come from."""

    table: Annotated[str | None, Option("a file in the lesson file's folder, or below it")] = None
    sample: Annotated[str | None, Option("a generated sample")] = None
    rows: Annotated[int | None, Option("how many rows of the sample to draw")] = None
    draw: Annotated[int | None, Option("the sample's seed")] = None


@dataclass(frozen=True)
class Staging:
    """What a step says, and how it sets the window."""

    text: Annotated[str, Option("what the step says")] = ""
    parts: Annotated[tuple[str, ...], Option("the parts of the window that show")] = _USUAL_PARTS
    highlight: Annotated[tuple[str, ...], Option("the parts that are ringed")] = ()
    tab: Annotated[str, Option("the view beside the plot")] = ""
    maximise: Annotated[bool, Option("let that view fill the window")] = False
    show: Annotated[tuple[str, ...], Option("what else the plot draws")] = ()
    details: Annotated[bool, Option("list each term's range and penalty weight")] = False
    hypothesis: Annotated[bool, Option("write h as the course does")] = True
    compare: Annotated[str, Option("pin the step before, under this name")] = ""
    x_axis: Annotated[str, Option("a column or a term to plot along")] = ""
    x_range: Annotated[tuple[float, ...], Option("the ends of the x axis")] = ()
    y_range: Annotated[tuple[float, ...], Option("the ends of the y axis")] = ()


@dataclass(frozen=True)
class LessonStep:
    experiment: Experiment
    staging: Staging


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]


def hypothesis(design: Design, scaling: Scaling) -> str:
    """As the course writes it: h = θ₀ + θ₁x₁ + θ₂x₂, where x₁ = size, x₂ = size²."""
    numbers = [theta_name(j).removeprefix("θ") for j in range(1, len(design.terms) + 1)]
    products = [f"θ{number}x{number}" for number in numbers]
    meanings = [
        f"x{number} = {clipped(term.label, _LONGEST_TERM)}"
        for number, term in zip(numbers, design.terms[:_MOST_TERMS_NAMED], strict=False)
    ]
    if len(products) > _MOST_TERMS_NAMED:
        products, meanings = [*products[:2], "…", products[-1]], [*meanings[:2], "…"]
    if design.intercept:
        products.insert(0, "θ₀")
    formula = f"h = {' + '.join(products) or '0'}"
    named = meanings and all(term.standardised for term in design.terms)
    scaled = "" if scaling is Scaling.NONE else " (scaled to a standard range)"
    return f"{formula},   where {', '.join(meanings)}{scaled}" if named else formula
