"""The pins beside the current fit, scored on the rows that they share and in the same units."""

from collections.abc import Sequence
from dataclasses import dataclass

from ridgelab.engine.fit import Fit
from ridgelab.engine.model.scores import Score
from ridgelab.engine.selection.comparison import Scores, compare
from ridgelab.engine.task import Task
from ridgelab.engine.views.pins import Pin, model_name
from ridgelab.engine.wording import short


@dataclass(frozen=True)
class PinLine:
    cells: list[str]
    description: str
    colour: str | None
    """None for the current fit."""


@dataclass(frozen=True)
class PinTable:
    headings: list[str]
    lines: list[PinLine]
    """The pins, and then the current fit."""
    note: str


def pin_table(pins: Sequence[Pin], current: Fit, task: Task) -> PinTable:
    comparison = compare([current, *(pin.fit for pin in pins)], task)
    own, *pinned = comparison.scores
    (chief, title), *others = current.solver.loss.score_names.items()
    # Each column is a set of rows and a figure.
    columns = {"own": ("train", chief), "new": ("validation", chief)}
    if any(scores and scores.test for scores in comparison.scores):
        columns["test"] = ("test", chief)
    columns |= {name: ("validation", key) for key, name in others[:1]}

    def line(name: str, fit: Fit, scores: Scores | None, colour: str | None) -> PinLine:
        figures = [_figure(getattr(scores, rows, None), key) for rows, key in columns.values()]
        experiment = fit.experiment
        about = f"{experiment.target} from {model_name(fit)}\n{experiment.table.name}"
        return PinLine([name, *figures], f"{about}, {experiment.scaling} scaling", colour)

    lines = [line(pin.name, pin.fit, s, pin.colour) for pin, s in zip(pins, pinned, strict=True)]
    notes = [f"{title} on each fit's own rows and on new ones.", comparison.note]
    if any(fit.caveat for fit in (current, *(pin.fit for pin in pins))):
        notes.append("For an unfinished descent, the scores on new rows are its minimum's.")
    if None in pinned:
        notes.append("A pin that predicts something else has no score here.")
    return PinTable(
        ["Fit", *columns],
        [*lines, line("this fit", current, own, None)],
        " ".join(filter(None, notes)),
    )


def _figure(score: Score | None, key: str) -> str:
    value = score.figures.get(key) if score else None
    return "–" if value is None else short(value, 3)
