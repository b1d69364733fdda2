"""What the data table shows: each column in a line, which rows were left out, and the order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.errors import FormulaError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature, Scope
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.fit import Fit
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, exact, listed, short

LeftOut = tuple[tuple[str, Mask], ...]


@dataclass(frozen=True, eq=False)
class Listing:
    """The rows on show, in order. None stands for all of them, as in the table."""

    rows: Indices | None
    count: int

    def first_place_of(self, row: int) -> int | None:
        if self.rows is None:
            return row if row < self.count else None
        found = np.flatnonzero(self.rows == row)
        return int(found[0]) if len(found) else None


def listing(table: Table, by: str | None, descending: bool, only: Mask | None) -> Listing:
    """Missing values come last either way, and equal values keep their order."""
    rows = None if only is None else np.flatnonzero(only)
    if by is not None and by in table.by_name:
        values = table.by_name[by].values if rows is None else table.by_name[by].values[rows]
        order = _stable_order(-values if descending else values)
        rows = order if rows is None else rows[order]
    return Listing(rows, table.row_count if rows is None else len(rows))


def _stable_order(values: Floats) -> Indices:
    """NumPy's unstable sort is so much faster that it pays to put the ties right afterwards."""
    order = np.argsort(values)
    ordered = values[order]
    differs = (ordered[1:] != ordered[:-1]) & ~np.isnan(ordered[:-1])
    if differs.all():
        return order
    ranks: Indices = np.concatenate([[0], np.cumsum(differs)]) * len(values)
    return np.sort(ranks + order) - ranks


def rows_in(spans: list[tuple[int, int]], shown: Listing) -> Indices:
    """The table's rows, ascending, in some (first, last) stretches of the listing."""
    marked = np.zeros(shown.count, dtype=bool)
    for first, last in spans:
        marked[first : last + 1] = True
    places = np.flatnonzero(marked)
    if shown.rows is None:
        return places
    chosen = np.zeros(int(shown.rows.max(initial=0)) + 1, dtype=bool)
    chosen[shown.rows[places]] = True
    return np.flatnonzero(chosen)


def is_among(row: int, ascending: Indices) -> bool:
    place = ascending.searchsorted(row)
    return bool(place < len(ascending) and ascending[place] == row)


def why_left_out(row: int, left_out: LeftOut) -> str:
    return next((reason for reason, rows in left_out if rows[row]), "")


def weight_shares(fit: Fit) -> Floats | None:
    """For each row of the table, what a robust loss leaves of its weight. None for other losses."""
    rows = np.flatnonzero(fit.design.usable.mask)
    if (own := fit.solver.robust_weights(fit.model.curve, fit.lam, rows)) is None:
        return None
    shares = np.ones(fit.design.table.row_count)
    shares[rows] = own
    return shares


def ignored_names(experiment: Experiment) -> list[str]:
    """As the table spells them."""
    return [column.name for column in map(experiment.table.find, experiment.ignore) if column]


def with_ignored(experiment: Experiment, names: Sequence[str]) -> Experiment:
    """Ignoring just these columns. An entry that names a newly ignored one is switched off."""
    new = set(names) - set(ignored_names(experiment))

    def names_one(feature: Feature) -> bool:
        try:
            read = columns_of(Scope(experiment.table).bind(feature.text))
        except FormulaError:
            return False
        return feature.text != "all" and not new.isdisjoint(read)

    features = (replace(f, enabled=False) if names_one(f) else f for f in experiment.features)
    return replace(experiment, ignore=tuple(names), features=tuple(features))


def cell_text(column: Column, value: float) -> str:
    """A computed number loses the far decimals that would make its column unreadable."""
    if column.kind is Kind.NUMBER and not column.clock and abs(value) < 1e5:
        value = float(f"{value:.10g}")
    return column.describe(value)


def summary_of(column: Column) -> str:
    """Type and missing count on one line, and the range on the next."""
    values = column.values
    missing = int(np.count_nonzero(np.isnan(values)))
    kind = f"{'time in s' if column.clock else column.kind}{'?' if column.doubt else ''}"
    if missing == len(values):
        extent = "no values"
    elif column.kind is Kind.TEXT:
        extent = counted(len(column.levels), "level")
    else:
        plain_number = column.kind is Kind.NUMBER and not column.clock
        show = short if plain_number else lambda day: column.describe(day)[:10]
        extent = f"{show(np.fmin.reduce(values))} to {show(np.fmax.reduce(values))}"
    return f"{kind}{f', {missing:,} missing' if missing else ''}\n{extent}"


def summaries(table: Table, task: Task) -> list[str]:
    lines = []
    for column in table.columns:
        task.check()
        lines.append(summary_of(column))
    return lines


def condition_on(column: Column, row: int, comparison: str) -> str:
    """A condition to keep rows by, from one cell. Empty if the cell cannot be typed in one."""
    value = column.values[row]
    text = column.describe(value)
    if not np.isfinite(value) or not text.isprintable():
        return ""
    typed = exact(value) if column.kind is Kind.NUMBER else '"{}"'.format(text.replace('"', '""'))
    return f"{quoted(column.name)} {comparison} {typed}"


def row_counts(total: int, left_out: LeftOut) -> str:
    reasons = [f"{np.count_nonzero(rows):,} ({reason})" for reason, rows in left_out]
    ending = f"Left out: {listed(reasons)}." if reasons else "None is left out."
    return f"{counted(total, 'row')}. {ending}"
