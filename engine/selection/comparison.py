"""Scores several fits on the rows that they share, and in the same units."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.copies import fingerprints
from ridgelab.engine.design.design import Design
from ridgelab.engine.features.expression import Expression, Variable, columns_of, evaluate
from ridgelab.engine.features.printing import label
from ridgelab.engine.fit import Fit
from ridgelab.engine.lambda_path import can_validate, validate
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted


@dataclass(frozen=True)
class Scores:
    """None where the fits share no such rows."""

    train: Score | None
    validation: Score | None
    test: Score | None


@dataclass(frozen=True)
class Comparison:
    scores: tuple[Scores | None, ...]
    """One for each fit. None for a fit that predicts something other than the first does."""
    note: str
    """Which rows and units were used, if they are not every fit's own."""


@dataclass(frozen=True, eq=False)
class RowValues:
    rows: Indices
    h: Floats


def compare(fits: Sequence[Fit], task: Task) -> Comparison:
    """Fits that have the same rows and target keep their own scores."""
    first = fits[0].design
    alike = [fit for fit in fits if _predict_the_same(first, fit.design)]
    if all(_same_rows_and_units(first, fit.design) for fit in alike):
        scores, note = [_own_scores(fit, task) for fit in alike], ""
    else:
        scores, note = _shared_scores(alike, task)
    by_fit = dict(zip(alike, scores, strict=True))
    return Comparison(tuple(by_fit.get(fit) for fit in fits), note)


def h_on_rows(design: Design, curve: Floats, rows: Indices) -> RowValues:
    with np.errstate(all="ignore"):
        pieces = [block[:, :-1] @ curve for _, block in design.blocks(rows, weighted=False)]
    return RowValues(rows, np.concatenate([np.empty(0), *pieces]))


def held_out_values(fit: Fit, task: Task) -> RowValues:
    return held_out_at(fit.solver, fit.lam, task)


def held_out_at(solver: Solver, lam: float, task: Task) -> RowValues:
    """h for each row that validation scores, from a fit that did not see its fold."""
    parts = [RowValues(np.empty(0, np.intp), np.empty(0))]
    if can_validate(solver):
        for design, curve, scored in solver.fold_curves(solver.summary, lam, task):
            parts.append(h_on_rows(design, curve, np.concatenate(scored.rows)))
    return RowValues(np.concatenate([p.rows for p in parts]), np.concatenate([p.h for p in parts]))


def _plain_target(design: Design) -> Expression:
    units = design.schema.original_units
    return Variable(units.column) if units else design.target


def _predict_the_same(first: Design, second: Design) -> bool:
    same_classes = first.loss.classes == second.loss.classes
    return same_classes and _plain_target(first) == _plain_target(second)


def _same_rows_and_units(first: Design, second: Design) -> bool:
    def question(design: Design) -> tuple[object, ...]:
        rows = design.table.columns, design.row_weights, design.specification.split
        return *rows, design.target, design.loss

    return question(first) == question(second) and np.array_equal(
        first.usable.mask, second.usable.mask
    )


def _own_scores(fit: Fit, task: Task) -> Scores:
    validation = fit.validation or validate(fit.solver, task)
    return Scores(fit.train, validation.score(fit.lam, task) if validation else None, fit.test)


def _shared_scores(fits: Sequence[Fit], task: Task) -> tuple[list[Scores], str]:
    designs = [fit.design for fit in fits]
    undo = any(design.target != designs[0].target for design in designs)
    target = _plain_target(designs[0]) if undo else designs[0].target
    weighted = not undo and all(d.row_weights == designs[0].row_weights for d in designs)
    keys = _row_keys(designs)

    def score(design: Design, values: RowValues) -> Score | None:
        rows, h, units = values.rows, values.h, design.schema.original_units
        if not len(rows):
            return None
        y = evaluate(target, design.table.inputs(columns_of(target), rows), len(rows))
        weights = design.weights[rows] if weighted and design.weights is not None else None
        with np.errstate(all="ignore"):
            result = designs[0].loss.score(units.values(h) if undo and units else h, y, weights)
        return result if np.isfinite(result.error) else None

    def on_shared_rows(each: list[RowValues]) -> list[Score | None]:
        own_keys = [key[values.rows] for key, values in zip(keys, each, strict=True)]
        shared = functools.reduce(np.intersect1d, own_keys)
        kept = (np.isin(own, shared) for own in own_keys)
        return [
            score(design, RowValues(values.rows[mask], values.h[mask]))
            for design, values, mask in zip(designs, each, kept, strict=True)
        ]

    def at_theta(fit: Fit, pieces: Sequence[Indices]) -> RowValues:
        return h_on_rows(fit.design, fit.run.point.curve, np.concatenate(pieces))

    train = on_shared_rows([at_theta(fit, fit.design.partition.folds) for fit in fits])
    validation = on_shared_rows([held_out_values(fit, task) for fit in fits])
    test = on_shared_rows([at_theta(fit, [fit.design.partition.test]) for fit in fits])
    rows = counted(train[0].rows if train[0] else 0, "fitted row")
    units = f", in the units of {label(target)}" if undo else ""
    note = f"Scored on the {rows} that they share{units}."
    return list(map(Scores, train, validation, test)), note


def _row_keys(designs: Sequence[Design]) -> list[np.ndarray]:
    """What tells a row across the tables: its place or, after an edit, its cells."""
    tables = [design.table for design in designs]
    if all(table.columns == tables[0].columns for table in tables):
        return [np.arange(table.row_count) for table in tables]
    names = [name for name in tables[0].by_name if all(name in t.by_name for t in tables)]
    return [fingerprints([table.by_name[name] for name in names]) for table in tables]
