"""Reads a data frame, a dict of columns or a 2-D array."""

from typing import Any

from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task


def read_frame(data: Any, options: ReadOptions, task: Task, fitted: Table | None = None) -> Table:
    return Table.of(data)
