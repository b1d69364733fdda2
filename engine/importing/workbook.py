"""xlsx, xls and ods workbooks."""

import contextlib
import datetime
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.importing.capacity import MAX_SHEET_CELLS, check_size
from ridgelab.engine.importing.cells import VALUES, Cell, sort_of
from ridgelab.engine.importing.grid import Batch, Grid, Row
from ridgelab.engine.importing.layout import Layout
from ridgelab.engine.importing.workbook_size import DAMAGED, check_workbook
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import match_name
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_HEAD_ROWS, _BLOCK_ROWS = 300, 10_000


@contextlib.contextmanager
def _opened(file: BinaryIO, task: Task) -> Iterator[CalamineWorkbook]:
    check_workbook(file, task)
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            yield book
    except PasswordError:
        raise InputError("It is locked with a password. Save a copy without one.") from None
    except BaseException as error:
        # The library's panics are not Exceptions, and their class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise InputError(DAMAGED) from error
        raise


def sheets_in(file: BinaryIO, task: Task) -> list[str]:
    with _opened(file, task) as book:
        return book.sheet_names


def workbook_grid(
    file: BinaryIO, options: ReadOptions, known: Collection[str] | None, task: Task
) -> Grid:
    with _opened(file, task) as book:
        names = _candidates(book, options.sheet)
        sheets = (_load(book, name, task) for name in names)
        sheet = max(sheets, key=_value_count)
        rows = []
        for row in _rows(sheet):
            if row.line % 1000 == 0:
                task.report(f"Reading sheet {sheet.name}", row.line / (sheet.total_height + 1))
            rows.append(row)
    layout = Layout(rows[: _HEAD_ROWS + (options.header_row or 0)], None, options.header_row, known)

    def read(start: int, end: int, mark: str, unparsed: Collection[int]) -> Batch:
        return layout.batch(rows[start:end], last=end == len(rows))

    starts = range(0, max(len(rows) - _HEAD_ROWS, 1), _BLOCK_ROWS)
    blocks = [partial(read, a, b) for a, b in zip(starts, [*starts[1:], len(rows)], strict=True)]
    others = listed([f"“{name}”" for name in names if name != sheet.name])
    notes = [f"Read sheet “{sheet.name}”. The workbook also has {others}."] if others else []
    _, first_column = sheet.start or (0, 0)
    return Grid(layout.names, len(rows), [*blocks], notes + layout.notes, first_column=first_column)


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    names = book.sheet_names
    if wanted is not None:
        by_position = {str(position): name for position, name in enumerate(names, 1)}
        if name := match_name(wanted, names) or by_position.get(wanted):
            return [name]
        raise InputError(f"It has no sheet “{wanted}”. {suggestion(wanted, names)}")
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not sheets:
        raise InputError("It has no sheet of cells.")
    return [sheet.name for sheet in visible or sheets]


def _load(book: CalamineWorkbook, name: str, task: Task) -> CalamineSheet:
    task.report(f"Reading sheet {name}")
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_size(sheet.height, sheet.width, MAX_SHEET_CELLS)
    return sheet


def _value_count(sheet: CalamineSheet) -> float:
    """Roughly how many numbers and dates a sheet holds."""
    head = list(islice(_rows(sheet), _HEAD_ROWS))
    values = sum(sort_of(cell) in VALUES for row in head for cell in row.cells[:100])
    return (values + 0.5 * bool(head)) * max(sheet.height / _HEAD_ROWS, 1)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, cells in enumerate(rows):
            yield Row(line, [cell if type(cell) is float else _cell(cell) for cell in cells])


def _cell(value: object) -> Cell:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case int():
            return float(value)
        case datetime.timedelta():
            return value.total_seconds()
        case datetime.date() | datetime.time():
            return str(value)
    return "#N/A"
