"""Deals the usable rows into folds, a validation set and a test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ridgelab.engine.arrays import Indices, Mask, Selector
from ridgelab.engine.errors import InputError
from ridgelab.engine.limits import MAX_FOLDS
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.wording import counted

DEFAULT_FOLDS = 10
_SHUFFLE_PERIOD = 50_021
_TRAIN, _VALIDATION, _TEST = range(3)
_ROLES = {
    **dict.fromkeys(["train", "training", "true", "t", "yes", "1"], _TRAIN),
    **dict.fromkeys(["validation", "validate", "valid", "val", "cv"], _VALIDATION),
    **dict.fromkeys(["test", "testing", "false", "f", "no", "0"], _TEST),
}


class Scheme(StrEnum):
    SHUFFLED = "shuffled"
    LEAVE_ONE_OUT = "loo"
    GROUPS = "groups"
    ORDERED = "ordered"


@dataclass(frozen=True)
class Split:
    """How to validate, and which rows to keep back."""

    scheme: Scheme = Scheme.SHUFFLED
    folds: int | None = None
    """None is ten, or as many as a tiny table allows."""
    folds_by: str | None = None
    seed: int = 0
    test_fraction: float = 0.0
    split_by: str | None = None

    @property
    def columns(self) -> list[str]:
        """Those that only label the rows, and so make no sense as inputs."""
        group = self.folds_by if self.scheme is Scheme.GROUPS else None
        return [name for name in (group, self.split_by) if name]

    def clock(self, table: Table) -> Column | None:
        """For ordered folds, the first column that dates most rows. The newest may come first."""
        if self.scheme is not Scheme.ORDERED:
            return None
        dated = (column for column in table.columns if column.kind is Kind.DATE)
        return next((column for column in dated if np.isnan(column.values).mean() < 0.5), None)

    def needs(self, table: Table) -> list[Column]:
        """The columns that decide where a row goes. A row that lacks one is left out."""
        return [*map(table.column, self.columns), *filter(None, [self.clock(table)])]


@dataclass(frozen=True, eq=False)
class Partition:
    fitted: Selector
    count: int
    folds: tuple[Indices, ...]
    """The fitted rows in pieces. For ordered folds, the first piece is never scored."""
    validation: Indices
    """Rows that a column marks for validation. If there are any, they replace the folds."""
    test: Indices
    description: str


def partition(table: Table, usable: Mask, split: Split, target: Sequence[str]) -> Partition:
    """`target` names the columns that the target reads."""
    clock = split.clock(table)
    training, validation, test = _hold_out(table, usable, split, clock, target)
    count = int(np.count_nonzero(training))
    if not count:
        raise InputError("No rows are left to fit: all of them are held out.")
    rows = None if count == table.row_count else np.flatnonzero(training)
    if split.scheme is Scheme.GROUPS and not len(validation):
        folds, description = _grouped(table.column(split.folds_by or ""), np.flatnonzero(training))
    elif split.scheme is Scheme.ORDERED and not len(validation):
        folds = _ordered(_in_time_order(np.flatnonzero(training), clock), split.folds)
        description = f"{len(folds) - 1} folds in {clock.name if clock else 'row'} order"
    else:
        places = _shuffled(count, _fold_count(split.folds, count), split.seed)
        folds = places if rows is None else [rows[place] for place in places]
        description = f"{len(folds)} shuffled folds"
    if len(validation):
        description = counted(len(validation), "validation row")
    elif split.scheme is Scheme.LEAVE_ONE_OUT:
        description = "leave-one-out"
    fitted = slice(None) if rows is None else rows
    return Partition(fitted, count, tuple(folds), validation, test, description)


def _in_time_order(rows: Indices, clock: Column | None) -> Indices:
    return rows if clock is None else rows[np.argsort(clock.values[rows], kind="stable")]


def _hold_out(
    table: Table, usable: Mask, split: Split, clock: Column | None, target: Sequence[str]
) -> tuple[Mask, Indices, Indices]:
    if not split.split_by and not split.test_fraction:
        return usable, np.empty(0, np.intp), np.empty(0, np.intp)
    roles = np.full(table.row_count, _TRAIN, dtype=np.int8)
    if split.split_by:
        column = table.column(split.split_by)
        for value in np.unique(column.values[usable]):
            word = column.describe(value)
            if word.lower() not in _ROLES:
                raise InputError(
                    f"“{column.name}” holds “{word}”. A split column holds train, validation "
                    "and test, or true and false."
                )
            roles[column.values == value] = _ROLES[word.lower()]
    else:
        roles[_test_rows(table, split, clock, target)] = _TEST
    validation, test = (np.flatnonzero(usable & (roles == role)) for role in (_VALIDATION, _TEST))
    return usable & (roles == _TRAIN), validation, test


def _test_rows(table: Table, split: Split, clock: Column | None, target: Sequence[str]) -> Indices:
    """Drawn from the whole table, so that a change of terms never moves a row into training."""
    random = np.random.default_rng([split.seed, 1])

    def share(items: Indices) -> Indices:
        return items[len(items) - max(1, round(split.test_fraction * len(items))) :]

    if split.scheme is Scheme.ORDERED:
        # Rows that are still to be forecast, or that have no date, are not the latest results.
        needed = [*map(table.column, target), *filter(None, [clock])]
        known = np.ones(table.row_count, bool)
        for column in needed:
            known &= ~np.isnan(column.values)
        return share(_in_time_order(np.flatnonzero(known), clock))
    if split.scheme is Scheme.GROUPS:
        groups, member = np.unique(table.column(split.folds_by or "").values, return_inverse=True)
        return np.flatnonzero(np.isin(member, share(random.permutation(len(groups)))))
    return share(random.permutation(table.row_count))


def _fold_count(asked: int | None, most: int) -> int:
    if asked is None:
        return min(DEFAULT_FOLDS, most)
    if asked > most:
        raise InputError(f"There are too few rows for {asked} folds: use at most {most}.")
    return asked


def _shuffled(count: int, folds: int, seed: int) -> list[Indices]:
    # A long table repeats one shuffle: that is as fair, and far cheaper than shuffling it all.
    period = min(count, _SHUFFLE_PERIOD // folds * folds)
    order = np.random.default_rng(seed).permutation(period)
    pieces = [np.sort(order[fold::folds]) for fold in range(folds)]
    if period == count:
        return pieces
    starts = np.arange(0, count, period)[:, None]
    repeated = ((starts + piece).ravel() for piece in pieces)
    return [places[: places.searchsorted(count)] for places in repeated]


def _ordered(rows: Indices, asked: int | None) -> list[Indices]:
    folds = _fold_count(asked, len(rows) - 1)
    length = len(rows) // (folds + 1)
    return np.split(rows, [len(rows) - length * later for later in range(folds, 0, -1)])


def _grouped(column: Column, rows: Indices) -> tuple[list[Indices], str]:
    values = column.values[rows]
    order = np.argsort(values, kind="stable")
    starts = np.flatnonzero(np.diff(values[order])) + 1
    if not 1 <= len(starts) < MAX_FOLDS:
        raise InputError(
            f"“{column.name}” has {counted(len(starts) + 1, 'different value')}; "
            f"folds by a column need 2 to {MAX_FOLDS:,}."
        )
    return np.split(rows[order], starts), f"{len(starts) + 1} folds by {column.name}"
