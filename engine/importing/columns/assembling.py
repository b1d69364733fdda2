"""From the body of a file to a table's columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.capacity import check_size
from ridgelab.engine.importing.columns.deciding import Decision, decide
from ridgelab.engine.importing.columns.expectations import Expectation, Precedent, expectations
from ridgelab.engine.importing.columns.gathering import Gathered, Gatherer, as_selector
from ridgelab.engine.importing.columns.group_labels import with_labels_filled_down
from ridgelab.engine.importing.columns.levels import text_column
from ridgelab.engine.importing.columns.totals import summary_rows
from ridgelab.engine.importing.columns.values import value_column
from ridgelab.engine.importing.layout.body import SECOND_TABLE, Body, TableEnds
from ridgelab.engine.importing.shapes import VALUES, Sort, plain
from ridgelab.engine.tables.frames import unique_names
from ridgelab.engine.tables.read_options import COMMA, POINT, YEAR_FIRST, ReadOptions
from ridgelab.engine.tables.skipped import SkippedLines, in_few_runs, skipped_note
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task
from ridgelab.engine.wording import clipped


def assemble(
    body: Body, options: ReadOptions, fitted: Precedent | None, task: Task
) -> tuple[Table, ReadOptions]:
    """The table, still without a name, and the options with what was found."""
    check_size(body.grid.line_count, len(body.names))
    names = unique_names(body.names)
    expected = expectations(names, options, fitted)
    while True:
        gatherer = Gatherer(body, names, set(map(plain, options.missing)), task)
        try:
            decisions = _gather(gatherer, body, expected, options)
            break
        except TableEnds as ending:
            body.end = ending.line
    lines = np.flatnonzero(gatherer.kept)
    if not len(lines):
        raise InputError("It has column names but no rows of data.")
    table = Table("", _finished(gatherer, body, lines, expected, decisions, options, task))
    skipped = [run for block in sorted(gatherer.skipped) for run in gatherer.skipped[block]]
    notes = [*body.notes, *body.closing_notes()]
    if body.grid.names is None:
        totals, about_totals = ([], []) if fitted else summary_rows(table.columns)
        totals = [row for row in totals if not options.keeps(lines[row] + 1)]
        skipped += [_as_skipped(table, row, int(lines[row]) + 1) for row in totals]
        notes += about_totals
        table = _placed(_without(table, totals), body, int(np.delete(lines, totals)[0]), names)
    skipped = _joined(sorted(skipped, key=lambda run: run.first))
    notes += skipped_note(skipped, restorable=fitted is None)
    settled = zip(names, decisions, strict=True)
    found = tuple((name, d.setting) for name, d in settled if d.setting and not d.doubt)
    table = replace(table, notes=tuple(notes), skipped=in_few_runs(skipped))
    return table, replace(options, found=found)


def _gather(
    gatherer: Gatherer, body: Body, expected: Sequence[Expectation], options: ReadOptions
) -> list[Decision]:
    """Parses the bulk in the style of the first block, then again where the whole disagrees."""
    columns, grid = gatherer.columns, body.grid
    for column, known in zip(columns, expected, strict=True):
        column.as_text = Kind.TEXT in (known.chosen, known.kind)
        column.year_first = YEAR_FIRST in (known.chosen, known.setting) or (
            known.chosen in ("", "date") and options.dates == YEAR_FIRST
        )
    gatherer.read(range(len(grid.blocks))[:1], ".")
    decided = decide(columns, expected, options, grid.separator)
    if len(grid.blocks) > 1:
        votes = Counter(decision.setting for decision in decided)
        mark = COMMA if votes[COMMA] > votes[POINT] else POINT
        unparsed = [place for place, column in enumerate(columns) if _is_dressed(column)]
        gatherer.read(range(1, len(grid.blocks)), "," if mark == COMMA else ".", unparsed)
        decided = decide(columns, expected, options, grid.separator)
        misread = {
            place: blocks
            for place, column in enumerate(columns)
            if grid.separator
            and (blocks := _misread_blocks(column, decided[place], mark, grid.separator))
        }
        if misread:
            gatherer.read_again(misread)
            decided = decide(columns, expected, options, grid.separator)
    texts = [place for place, decision in enumerate(decided) if decision.sort is Sort.WORD]
    for place in texts:
        columns[place].as_text = True
    gatherer.read_again({place: _blocks_with_values(columns[place]) for place in texts})
    return decided


def _is_dressed(column: Gathered) -> bool:
    """Whether it holds more than the bare numbers that a library would parse."""
    return any(
        style.sort in (Sort.WORD, Sort.DATE, Sort.CLOCK) or style.unit or style.flag
        for style in (group.style for group in column.groups)
    )


def _misread_blocks(column: Gathered, decision: Decision, mark: str, separator: str) -> set[int]:
    parsed = {block: letter for block, (letter, count) in column.arrays.items() if count}
    if decision.sort is Sort.WORD:
        return set()
    if decision.sort is not Sort.NUMBER or any(group.style.unit for group in column.groups):
        return set(parsed)
    fractional = {block for block, letter in parsed.items() if letter == "f"}
    if decision.doubt or (decision.setting or POINT) != mark:
        return fractional
    # The careful blocks hold whole numbers alone, so a 1.017 in the others has yet to be judged.
    return set() if decision.setting or separator == "," else fractional & column.with_fractions


def _blocks_with_values(column: Gathered) -> set[int]:
    return set(column.arrays) | {
        block
        for block, cells in column.texts.items()
        if any(group.style.sort in VALUES for group in cells.groups)
    }


def _finished(
    gatherer: Gatherer,
    body: Body,
    lines: np.ndarray,
    expected: Sequence[Expectation],
    decisions: Sequence[Decision],
    options: ReadOptions,
    task: Task,
) -> tuple[Column, ...]:
    rows, missing = as_selector(lines), set(map(plain, options.missing))
    valued = [c for c, d in zip(gatherer.columns, decisions, strict=True) if d.sort in VALUES]
    marks = {mark for column in valued for cells in column.in_order for mark in cells.marks}
    del valued
    columns: list[Column] = []
    for place, (known, decision) in enumerate(zip(expected, decisions, strict=True)):
        task.report("Finishing columns", place / len(decisions))
        column = gatherer.columns.pop(0)  # Its memory is freed as we go.
        if not body.names[place] and not any(column.counts()[s] for s in (*VALUES, Sort.WORD)):
            continue
        if decision.sort is Sort.WORD:
            finished = text_column(column, rows, known, missing, marks)
            leads = all(c.kind is Kind.TEXT or c.merged_cells for c in columns)
        else:
            finished = value_column(column, decision, lines, options.missing, body.grid, place)
            leads = not known.like and all(c.merged_cells for c in columns)
        as_fitted = bool(known.like and known.like.merged_cells)
        in_file = body.grid.names is None and len(decisions) > 1
        if in_file and (leads or as_fitted) and not (known.chosen or known.carried):
            unfilled = {group.style.sort for group in column.groups} - {decision.sort}
            if unfilled <= {Sort.EMPTY}:
                finished = with_labels_filled_down(finished, as_fitted)
        columns.append(finished)
    if not columns:
        raise InputError("It holds no values.")
    return tuple(columns)


def _as_skipped(table: Table, row: int, line: int) -> SkippedLines:
    cells = filter(None, (column.describe(column.values[row]) for column in table.columns[:20]))
    return SkippedLines(line, line, 1, "summing up other rows", clipped(", ".join(cells)))


def _without(table: Table, rows: list[int]) -> Table:
    """Nor the levels that only those rows have."""
    if not rows:
        return table
    columns = []
    for column in table.part(np.delete(np.arange(table.row_count), rows)).columns:
        if column.levels:
            used = np.unique(column.values[~np.isnan(column.values)])
            codes = np.where(np.isnan(column.values), np.nan, used.searchsorted(column.values))
            column = replace(
                column, values=codes, levels=tuple(column.levels[int(c)] for c in used)
            )
        columns.append(column)
    return replace(table, columns=tuple(columns))


def _placed(table: Table, body: Body, first_line: int, names: list[str]) -> Table:
    """With each column's first cell in a spreadsheet, where a wrapped cell is on one row."""
    head, places = body.grid.head, {name: place for place, name in enumerate(names)}
    row = sum(row.line < first_line for row in head) + max(first_line - head[-1].line - 1, 0)
    columns = (
        replace(
            column,
            first_cell=(row, body.grid.first_column + places[column.name]),
            merged_cells=column.merged_cells + body.merged_cells[places[column.name]],
        )
        for column in table.columns
    )
    return replace(table, columns=tuple(columns))


def _joined(skipped: list[SkippedLines]) -> list[SkippedLines]:
    """With all that follows the table's end as one run."""
    own = [run for run in skipped if run.why != SECOND_TABLE]
    if not (others := [run for run in skipped if run.why == SECOND_TABLE]):
        return own
    return [*own, replace(others[0], last=others[-1].last, rows=sum(run.rows for run in others))]
