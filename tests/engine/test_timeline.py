"""The limits of undo."""

from dataclasses import replace

import numpy as np

from ridgelab.engine.document.timeline import Timeline
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.table import Column, Table


def large_column(name):
    """A hundred million cells that take no memory."""
    return Column(name, np.broadcast_to(0.0, 10**8))


def edited(first, changes):
    timeline = Timeline(first)
    for number, change in enumerate(changes):
        timeline = timeline.edited(str(number), replace(first, **change))
    return [step.label for step in timeline.past]


def test_undo_keeps_the_last_200_steps():
    first = Experiment(Table.of({"y": [1]}), "y")
    assert edited(first, ({"lam": lam} for lam in range(230))) == [*map(str, range(30, 230))]


def test_undo_keeps_250_million_cells_and_counts_a_shared_column_once():
    shared = large_column("y")
    first = Experiment(Table("first", (shared,)), "y")
    assert edited(first, ({"table": Table("same", (shared,))} for _ in range(5))) == [*"01234"]
    assert edited(first, ({"table": Table("new", (large_column("y"),))} for _ in range(5))) == [
        *"34"
    ]


def test_one_step_can_be_undone_however_large():
    def table():
        return Table("large", tuple(map(large_column, "xyz")))

    assert edited(Experiment(table(), "y"), ({"table": table()} for _ in range(3))) == ["2"]
