"""The model's value at new inputs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs, Mask
from ridgelab.engine.design.design import Design
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

_CELLS_A_BLOCK = 200_000


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table's rows in the model's own coding, and what is wrong with each."""

    inputs: Inputs
    count: int
    flags: tuple[tuple[str, Mask], ...]
    unusable: Mask


def match_rows(design: Design, table: Table) -> NewRows:
    """Finds the model's inputs in `table` by name. Every row is kept, in order."""
    inputs, flags = {}, []
    unusable = np.zeros(table.row_count, dtype=bool)
    for name in design.inputs:
        known, given = design.table.by_name[name], table.find(name)
        if given is None:
            hint = suggestion(name, table.by_name)
            raise InputError(f"{table.name} has no column “{name}”, which the model needs. {hint}")
        values = inputs[name] = _recoded(given, known, table.name)
        seen = known.values[design.partition.fitted]
        faulty = ~np.isfinite(given.values)
        flags.append((f"{name} is missing", faulty))
        if name in design.categories:
            unseen = ~faulty & ~np.isin(values, np.unique(seen))
            flags.append((f"{name} is a category that the fit never saw", unseen))
            faulty = faulty | unseen
        else:
            outside = ~faulty & ((values < seen.min()) | (values > seen.max()))
            flags.append((f"{name} is outside the fitted range", outside))
        unusable |= faulty
    raised = tuple((reason, rows) for reason, rows in flags if rows.any())
    return NewRows(inputs, table.row_count, raised, unusable)


def _recoded(given: Column, known: Column, table_name: str) -> Floats:
    if known.kind is Kind.TEXT:
        distinct, which = np.unique(given.values, return_inverse=True)
        codes = {level: float(code) for code, level in enumerate(known.levels)}
        recoded: Floats = np.array([codes.get(given.describe(v), np.nan) for v in distinct])[which]
        return recoded
    if given.doubt:
        raise InputError(given.doubt)
    if given.kind is not known.kind and not np.isnan(given.values).all():
        raise InputError(
            f"“{given.name}” holds {given.kind} values in {table_name}, "
            f"but {known.kind} values in the fitted table."
        )
    _check_units(given, known, table_name)
    return given.values


def _check_units(given: Column, known: Column, table_name: str) -> None:
    if given.unit == known.unit:
        return
    if given.unit and known.unit:
        raise InputError(
            f"“{given.name}” is in {given.unit} in {table_name}, "
            f"but in {known.unit} in the fitted table."
        )
    signed, bare = (given, known) if given.unit else (known, given)
    # A workbook shows 25% and holds 0.25.
    if signed.unit == "%" and not (abs(bare.values) > 1).any() and (abs(signed.values) > 1).any():
        raise InputError(
            f"“{given.name}” seems to be 25% in one table where it is 0.25 in the other. Write "
            f"it in {table_name} as in the fitted table: {'25%' if known.unit else '0.25'}."
        )


def basis_blocks(
    design: Design, inputs: Inputs, count: int, task: Task
) -> Iterator[tuple[slice, Floats]]:
    """The basis at any number of inputs, a block of rows at a time."""
    length = max(_CELLS_A_BLOCK // design.basis.size, 1024)
    for start in range(0, count, length):
        task.report("Predicting", start / count)
        rows = slice(start, min(start + length, count))
        block = {name: inputs[name][rows] for name in design.basis.columns}
        yield rows, design.basis.at(block, rows.stop - start)


def predict(
    design: Design, curve: Floats, inputs: Inputs, count: int, task: Task | None = None
) -> Floats:
    """The hypothesis on each row, in the target's units; NaN where a term is undefined."""
    values = np.empty(count)
    with np.errstate(all="ignore"):
        for rows, basis in basis_blocks(design, inputs, count, task or Task()):
            values[rows] = basis @ curve
    values[np.isinf(values)] = np.nan
    return values


def predict_rows(design: Design, curve: Floats, rows: NewRows, task: Task | None = None) -> Floats:
    values = predict(design, curve, rows.inputs, rows.count, task)
    values[rows.unusable] = np.nan
    return values
