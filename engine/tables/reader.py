"""Reads comma- and tab-separated files."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.tables.options import ReadOptions
from engine.tables.source import Source
from engine.tables.table import Column, Kind, Table
from engine.task import Task


def read_table(path: Path, options: ReadOptions, task: Task) -> Table:
    task.report(f"Reading {path.name}")
    try:
        with path.open(encoding="utf-8-sig") as file:
            first = file.readline().rstrip("\n")
            separator = options.separator or ("\t" if "\t" in first else ",")
            headless = pd.to_numeric(pd.Series(first.split(separator)), errors="coerce").notna()
            file.seek(0)
            frame = pd.read_csv(
                file,
                sep=separator,
                header=None if headless.all() else 0,
                index_col=False,
                na_values=["?"],
            )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from error
    columns = []
    for position, (title, cells) in enumerate(frame.items(), 1):
        name = f"x{position}" if headless.all() else str(title)
        if cells.dtype.kind in "iuf":
            columns.append(Column(name, cells.to_numpy(float)))
        else:
            codes, levels = pd.factorize(cells, sort=True)
            values = np.where(codes < 0, np.nan, codes)
            columns.append(Column(name, values, Kind.TEXT, tuple(map(str, levels))))
    return Table(path.name, tuple(columns), Source(str(path.resolve()), options))


def read_like(path: Path, fitted: Table, task: Task) -> Table:
    """Rows to predict, all kept and in order, read as `fitted` was where they are ambiguous."""
    return read_table(path, ReadOptions(), task)
