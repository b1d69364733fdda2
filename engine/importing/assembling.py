"""From a grid of cells to a table's columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Selector
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.importing.capacity import check_size
from ridgelab.engine.importing.cells import TO_SHAPE, VALUES, Sort, plain, style_of
from ridgelab.engine.importing.finishing import value_column
from ridgelab.engine.importing.gathering import Gathered, Gatherer
from ridgelab.engine.importing.grid import Grid
from ridgelab.engine.importing.levels import text_column
from ridgelab.engine.importing.profile import skipped_note
from ridgelab.engine.importing.readings import parse_cells
from ridgelab.engine.importing.styles import Decision, Expectation, decide
from ridgelab.engine.importing.totals import without_totals
from ridgelab.engine.tables.read_options import COMMA, POINT, YEAR_FIRST, ReadOptions
from ridgelab.engine.tables.source import Source
from ridgelab.engine.tables.table import Column, Kind, Table, match_name
from ridgelab.engine.task import Task


class Fitted(NamedTuple):
    """The table that a model was fitted to, and the columns that the model needs."""

    table: Table
    inputs: Collection[str]


class Assembled(NamedTuple):
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    found: tuple[tuple[str, str], ...]


def assemble(grid: Grid, options: ReadOptions, fitted: Fitted | None, task: Task) -> Assembled:
    check_size(grid.line_count, len(grid.names))
    names = _unique(grid.names)
    expected = _expectations(names, options, fitted)
    gatherer = Gatherer(grid, names, set(map(plain, options.missing)), task)
    for column, known in zip(gatherer.columns, expected, strict=True):
        column.as_text = Kind.TEXT in (known.chosen, known.kind)
        column.year_first = (known.chosen in ("", "date") and options.dates == YEAR_FIRST) or (
            YEAR_FIRST in (known.chosen, known.setting)
        )
    decisions = _gather(gatherer, grid, expected, options)
    kept = gatherer.kept
    if not kept.any():
        raise InputError("It has column names but no rows of data.")
    first, count = int(kept.argmax()), int(np.count_nonzero(kept))
    together = kept[first : first + count].all()
    rows: Selector = slice(first, first + count) if together else np.flatnonzero(kept)
    codes = _numbers_among(options.missing)
    columns: list[Column] = []
    for place, (known, decision) in enumerate(zip(expected, decisions, strict=True)):
        task.report("Finishing columns", len(columns) / len(names))
        column = gatherer.columns.pop(0)  # Its memory is freed as we go.
        if not grid.names[place] and not any(column.counts()[s] for s in (*VALUES, Sort.WORD)):
            continue
        if decision.kind is Kind.TEXT:
            like = fitted.table.find(column.name) if fitted else None
            verbatim = known.carried or known.chosen == Kind.TEXT
            finished = text_column(column, rows, like.levels if like else (), verbatim)
        else:
            finished = value_column(column, decision, kept, rows, codes)
        cell = None if grid.typed else (first, grid.first_column + place)
        columns.append(replace(finished, first_cell=cell))
    if not columns:
        raise InputError("It holds no values.")
    skipped = [row for block in sorted(gatherer.skipped) for row in gatherer.skipped[block]]
    notes = [*grid.notes, *skipped_note(skipped, "of totals, comments or notes")]
    if fitted is None and not grid.typed:
        columns, about_totals = without_totals(columns)
        notes += about_totals
    settled = zip(names, decisions, strict=True)
    found = [(name, d.setting) for name, d in settled if d.setting and not d.doubt]
    return Assembled(tuple(columns), tuple(notes), tuple(found))


def _gather(
    gatherer: Gatherer, grid: Grid, expected: Sequence[Expectation], options: ReadOptions
) -> list[Decision]:
    """Parses the bulk in the style of the first block, then again where the whole disagrees."""

    def decisions() -> list[Decision]:
        return decide(gatherer.columns, expected, options, grid.separator)

    def read_again(blocks_by_column: dict[int, set[int]]) -> None:
        wanted: dict[int, list[int]] = {}
        for place, blocks in blocks_by_column.items():
            for block in blocks:
                wanted.setdefault(block, []).append(place)
        gatherer.read_again(wanted)

    gatherer.read(range(len(grid.blocks))[:1], ".")
    decided = decisions()
    if len(grid.blocks) > 1:
        votes = Counter(decision.setting for decision in decided)
        mark = COMMA if votes[COMMA] > votes[POINT] else POINT
        gatherer.read(range(1, len(grid.blocks)), "," if mark == COMMA else ".")
        decided = decisions()
        misread = {
            place: blocks
            for place, column in enumerate(gatherer.columns)
            if (blocks := _misread_blocks(column, decided[place], mark, grid.typed))
        }
        if misread:
            read_again(misread)
            decided = decisions()
    texts = {}
    for place, column in enumerate(gatherer.columns):
        if decided[place].kind is Kind.TEXT:
            column.as_text = True
            texts[place] = _blocks_with_values(column)
    read_again(texts)
    return decided


def _misread_blocks(column: Gathered, decision: Decision, mark: str, typed: bool) -> set[int]:
    parsed = {block: letter for block, (letter, count) in column.parsed.items() if count}
    if decision.kind is Kind.TEXT or typed:
        return set()
    if decision.kind is Kind.DATE or any(group.style.unit for group in column.groups):
        return set(parsed)
    agrees = not decision.doubt and (decision.setting or POINT) == mark
    return set() if agrees else {block for block, letter in parsed.items() if letter == "f"}


def _blocks_with_values(column: Gathered) -> set[int]:
    return {block for block, (_, count) in column.parsed.items() if count} | {
        block
        for block, stretches in column.stretches.items()
        if any(group.style.sort in VALUES for stretch in stretches for group in stretch.groups)
    }


def _unique(titles: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    reserved, copies = set(titles), Counter[str]()
    for position, title in enumerate(titles, 1):
        name = stem = title or f"x{position}"
        while name in names or (name != title and name in reserved):
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        names[name] = None
    return list(names)


def _expectations(
    names: list[str], options: ReadOptions, fitted: Fitted | None
) -> list[Expectation]:
    if fitted is None:
        chosen = {}
        for typed, kind in options.types:
            if not (name := match_name(typed, names)):
                raise InputError(f"--type names no column “{typed}”. {suggestion(typed, names)}")
            chosen[name] = kind
        return [Expectation(chosen.get(name, "")) for name in names]
    table = fitted.table
    before = table.origin.options if isinstance(table.origin, Source) else ReadOptions()
    found = dict(before.found)
    dated = {table.find(name) for name, kind in before.types if kind == Kind.DATE}
    return [
        Expectation(
            "date" if like in dated else "",
            like.kind,
            found.get(like.name, ""),
            carried=like.name not in fitted.inputs,
        )
        if like
        else Expectation(carried=True)
        for like in map(table.find, names)
    ]


def _numbers_among(codes: Sequence[str]) -> list[float]:
    numbers = []
    for code in map(plain, codes):
        if (style := style_of(code.translate(TO_SHAPE))).sort is Sort.NUMBER:
            numbers.append(float(parse_cells([code], style, int(style.forms[0] is None))[0]))
    return numbers
