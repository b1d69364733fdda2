"""Divides the usable rows into folds, a validation set and a test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask, Selector
from ridgelab.engine.design.column_roles import date_column, time_column
from ridgelab.engine.design.copies import first_copies
from ridgelab.engine.design.folding import Bundles, shuffled_folds
from ridgelab.engine.design.split_column import TEST, TRAIN, VALIDATION, flag_roles, marked_roles
from ridgelab.engine.errors import InputError
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.wording import counted

DEFAULT_FOLDS = 10
MOST_GROUP_FOLDS = 30
"""A column with more values than this shares them among the folds."""
ROW_ORDER = ""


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
    order_by: str | None = None
    """For ordered folds: a column, `ROW_ORDER`, or None to find a date, a year or a time."""
    true_trains: bool = False
    """Whether true in `split_by` marks the training rows, even under a name such as is_test."""
    separate_copies: bool = False
    """Whether copies of a row may fall on both sides of the test split."""

    @property
    def columns(self) -> list[str]:
        """Those that only label the rows, and so make no sense as inputs."""
        group = self.folds_by if self.scheme is Scheme.GROUPS else None
        return [name for name in (group, self.split_by) if name]

    def clock(self, table: Table, target: Sequence[str] = ()) -> Column | None:
        """The column that ordered folds follow. `target` names those that the target reads."""
        if self.scheme is not Scheme.ORDERED or self.order_by == ROW_ORDER:
            return None
        return table.column(self.order_by) if self.order_by else time_column(table, target)

    def needs(self, table: Table, target: Sequence[str] = ()) -> list[Column]:
        """The columns that decide where a row goes. A row that lacks one is left out."""
        return [*map(table.column, self.columns), *filter(None, [self.clock(table, target)])]

    def as_in_version_1(self, table: Table, target: Sequence[str]) -> "Split":
        """With whatever it takes to train on the rows that a version 1 file trained on."""
        split = self
        if self.clock(table, target) is not date_column(table) and self.scheme is Scheme.ORDERED:
            split = replace(split, order_by=ROW_ORDER)
        if self.split_by:
            return replace(split, true_trains=flag_roles(self.split_by) != (TRAIN, TEST))
        moved = bool(self.test_fraction) and first_copies(table, target) is not None
        return replace(split, separate_copies=moved)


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
    validated: int
    """How many rows validation scores."""
    copies: Indices | None
    """For each of the table's rows, the first of its copies. None if no row has a copy."""

    @property
    def used(self) -> int:
        return self.count + len(self.validation) + len(self.test)

    @property
    def counts(self) -> str:
        """How many rows train, validate and test."""
        in_turn = " in turn" if self.validated and not len(self.validation) else ""
        return (
            f"Rows: {self.count:,} train, {self.validated:,} validate{in_turn}, "
            f"{len(self.test):,} test"
        )


def partition(
    table: Table, usable: Mask, split: Split, target: Sequence[str], classes: Floats | None = None
) -> Partition:
    """`target` names the columns that the target reads.

    Given each of the table's rows' `classes`, shuffled folds and the test set keep their shares.
    """
    divider = _Divider(table, split, target, classes)
    training, validation, test = divider.held_out(usable)
    count = int(np.count_nonzero(training))
    if not count:
        raise InputError("No rows are left to fit: all of them are held out.")
    fitted = slice(None) if count == table.row_count else np.flatnonzero(training)
    validated = count
    if split.scheme is Scheme.GROUPS and not len(validation):
        folds, description = divider.grouped(np.flatnonzero(training))
    elif split.scheme is Scheme.ORDERED and not len(validation):
        folds, description = divider.ordered(np.flatnonzero(training))
        validated -= len(folds[0])
    else:
        folds, description = divider.shuffled(fitted, count)
    if len(validation):
        description, validated = counted(len(validation), "validation row"), len(validation)
    elif len(folds) == 1:
        validated = 0
    return Partition(
        fitted, count, tuple(folds), validation, test, description, validated, divider.copies
    )


class _Divider:
    def __init__(
        self, table: Table, split: Split, target: Sequence[str], classes: Floats | None
    ) -> None:
        self._table, self._split, self._target, self._classes = table, split, target, classes
        self._clock = split.clock(table, target)
        self.copies = first_copies(table, target)

    def held_out(self, usable: Mask) -> tuple[Mask, Indices, Indices]:
        """The training, the validation and the test rows."""
        split = self._split
        if not split.split_by and not split.test_fraction:
            return usable, np.empty(0, np.intp), np.empty(0, np.intp)
        if split.split_by:
            roles = marked_roles(self._table.column(split.split_by), usable, split.true_trains)
        else:
            roles = np.full(self._table.row_count, TRAIN)
            roles[self._test_rows()] = TEST
        validation, test = (np.flatnonzero(usable & (roles == r)) for r in (VALIDATION, TEST))
        return usable & (roles == TRAIN), validation, test

    def shuffled(self, fitted: Selector, count: int) -> tuple[list[Indices], str]:
        split, copies, classes = self._split, self.copies, self._classes
        if copies is None and classes is None:
            places = shuffled_folds(count, _fold_count(split.folds, count), split.seed)
        else:
            labels = None if copies is None else copies[fitted]
            bundles = Bundles(count, labels, None if classes is None else classes[fitted])
            places = bundles.folds(_fold_count(split.folds, bundles.count), split.seed)
        folds = places if isinstance(fitted, slice) else [fitted[place] for place in places]
        one_out = split.scheme is Scheme.LEAVE_ONE_OUT
        description = "leave-one-out" if one_out else f"{len(folds)} shuffled folds"
        return folds, description if copies is None else f"{description}, copies together"

    def grouped(self, rows: Indices) -> tuple[list[Indices], str]:
        column = self._table.column(self._split.folds_by or "")
        values = column.values[rows]
        groups = np.unique(values)
        if len(groups) < 2:
            raise InputError(f"“{column.name}” has 1 different value; folds by a column need 2.")
        if len(groups) <= MOST_GROUP_FOLDS:
            folds = [rows[values == group] for group in groups]
        else:
            count = min(self._split.folds or DEFAULT_FOLDS, len(groups))
            places = Bundles(len(rows), values, None).folds(count, self._split.seed)
            folds = [rows[place] for place in places]
        return folds, f"{len(folds)} folds by {column.name}"

    def ordered(self, rows: Indices) -> tuple[list[Indices], str]:
        count = _fold_count(self._split.folds, len(rows) - 1)
        length = len(rows) // (count + 1)
        cuts = [len(rows) - length * later for later in range(count, 0, -1)]
        folds = [fold for fold in self._cut_in_time(rows, cuts, self.copies) if len(fold)]
        return (
            folds,
            f"{len(folds) - 1} folds in {self._clock.name if self._clock else 'row'} order",
        )

    def _test_rows(self) -> Indices:
        """From the whole table, so that a change of terms never moves a row into training."""
        table, split = self._table, self._split
        copies = None if split.separate_copies else self.copies
        if split.scheme is Scheme.ORDERED:
            # Rows that are still to be forecast, or that have no date, are not the latest results.
            needed = [*map(table.column, self._target), *filter(None, [self._clock])]
            rows = np.flatnonzero(~np.isnan([column.values for column in needed]).any(axis=0))
            cut = len(rows) - max(1, round(split.test_fraction * len(rows)))
            return self._cut_in_time(rows, [cut], copies)[1]
        if split.scheme is Scheme.GROUPS:
            bundles = Bundles(table.row_count, table.column(split.folds_by or "").values, None)
        else:
            bundles = Bundles(table.row_count, copies, self._classes)
        return bundles.share(split.test_fraction, np.random.default_rng([split.seed, 1]))

    def _cut_in_time(self, rows: Indices, cuts: list[int], copies: Indices | None) -> list[Indices]:
        """The rows from first to last, cut near these places but never between copies."""
        clock = self._clock
        places = rows if copies is None else copies[rows]
        if clock is None:
            rows = rows[np.argsort(places, kind="stable")]
        else:
            times = clock.values[rows]
            # In a file that runs from the latest year back, so do the rows within each year.
            backwards = clock.kind is not Kind.DATE and (np.diff(times) <= 0).all()
            rows = rows[np.lexsort((-places if backwards else places, times))]
        if copies is not None:
            starts = np.flatnonzero(np.diff(copies[rows], prepend=-1))
            cuts = starts[starts.searchsorted(cuts, side="right") - 1].tolist()
        return np.split(rows, cuts)


def _fold_count(asked: int | None, most: int) -> int:
    if asked is None:
        return min(DEFAULT_FOLDS, most)
    if asked > most:
        raise InputError(f"There are too few rows for {asked} folds: use at most {most}.")
    return asked
