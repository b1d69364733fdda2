"""Undo and redo, as a value."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ridgelab.engine.experiment import Experiment

_MOST_STEPS = 200
_MOST_CELLS = 250_000_000


class Step(NamedTuple):
    """An experiment on the other side of the edit called `label`."""

    label: str
    experiment: Experiment


@dataclass(frozen=True)
class Timeline:
    present: Experiment
    past: tuple[Step, ...] = ()
    future: tuple[Step, ...] = ()
    """The nearest step is the last, in both directions."""

    def edited(self, label: str, experiment: Experiment, merge: bool = False) -> "Timeline":
        if merge and self.past and self.past[-1].label == label:
            return Timeline(experiment, self.past)
        past = (*self.past, Step(label, self.present))[-_MOST_STEPS:]
        if experiment.table is not self.present.table:
            past = _affordable(past)
        return Timeline(experiment, past)

    def undone(self) -> "Timeline":
        label, experiment = self.past[-1]
        return Timeline(experiment, self.past[:-1], (*self.future, Step(label, self.present)))

    def redone(self) -> "Timeline":
        label, experiment = self.future[-1]
        return Timeline(experiment, (*self.past, Step(label, self.present)), self.future[:-1])

    def without(self, experiment: Experiment) -> "Timeline":
        past, future = (
            tuple(step for step in steps if step.experiment is not experiment)
            for steps in (self.past, self.future)
        )
        return replace(self, past=past, future=future)


def _affordable(past: tuple[Step, ...]) -> tuple[Step, ...]:
    """The latest steps whose tables, between them, stay within the memory set aside for undo."""
    sizes: dict[int, int] = {}
    for age, step in enumerate(reversed(past)):
        sizes |= {id(column): len(column.values) for column in step.experiment.table.columns}
        if age and sum(sizes.values()) > _MOST_CELLS:
            return past[-age:]
    return past
