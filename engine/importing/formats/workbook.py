"""xlsx, xls and ods workbooks."""

import contextlib
import datetime
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.importing.capacity import MAX_SHEET_CELLS, check_size, check_unpacked
from ridgelab.engine.importing.formats.grid import Grid, Row
from ridgelab.engine.importing.formats.ods_survey import survey_ods
from ridgelab.engine.importing.formats.sheet_survey import Merge, Survey
from ridgelab.engine.importing.formats.xls_survey import survey_xls
from ridgelab.engine.importing.formats.xlsx_survey import survey_xlsx
from ridgelab.engine.importing.shapes import VALUES, Cell, sort_of
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import clock_text, match_name
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_HEAD_ROWS, _BLOCK_ROWS = 300, 10_000
_DAMAGED = "It is damaged, or is not an xlsx, xls or ods workbook. If it is an archive, unpack it."
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")


def _surveys(file: BinaryIO, task: Task) -> dict[str, Survey]:
    """By sheet. An xls workbook is surveyed later, as its size needs no check."""
    check_unpacked(file.seek(0, 2))
    file.seek(0)
    if file.read(2) != b"PK":
        return {}
    task.report("Checking the workbook's size")
    try:
        with zipfile.ZipFile(file) as archive:
            check_unpacked(sum(part.file_size for part in archive.infolist()))
            # The library tries each format in turn, whatever the archive claims to be.
            surveys = survey_xlsx(archive, task)
            return survey_ods(archive, task) if "content.xml" in archive.namelist() else surveys
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError, EOFError, ValueError):
        raise InputError(_DAMAGED) from None


@contextlib.contextmanager
def _opened(file: BinaryIO) -> Iterator[CalamineWorkbook]:
    """Only after its survey."""
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            yield book
    except PasswordError:
        raise InputError("It is locked with a password. Save a copy without one.") from None
    except BaseException as error:
        # The library's panics are not Exceptions, and their class cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise InputError(_DAMAGED) from error
        raise


def sheets_in(file: BinaryIO, task: Task) -> list[str]:
    _surveys(file, task)
    with _opened(file) as book:
        return book.sheet_names


class SheetGrid(Grid):
    def __init__(self, file: BinaryIO, options: ReadOptions, task: Task) -> None:
        surveys = _surveys(file, task)
        is_ods = any(survey.lists_merges for survey in surveys.values())
        self._rows: list[Row] = []
        with _opened(file) as book:
            names = _candidates(book, options.sheet)
            sheet = max((_load(book, name, is_ods, task) for name in names), key=_value_count)
            for row in _rows(sheet):
                if row.line % 1000 == 0:
                    task.report(f"Reading sheet {sheet.name}", row.line / (sheet.total_height + 1))
                self._rows.append(row)
            if not surveys:
                file.seek(0)
                surveys = survey_xls(file.read(), [one.name for one in _worksheets(book)])
        survey, count = surveys.get(sheet.name, Survey()), len(self._rows)
        self._merges = (
            survey.merges
            if is_ods
            else [
                Merge(range(top, bottom + 1), left)
                for (top, left), (bottom, _) in sheet.merged_cell_ranges
            ]
        )
        self.head = self._rows[: _HEAD_ROWS + (options.header_row or 0)]
        starts = range(0, max(count - _HEAD_ROWS, 1), _BLOCK_ROWS)
        self.blocks = list(map(range, starts, [*starts[1:], count]))
        _, self.first_column = sheet.start or (0, 0)
        self.percent_columns = {place - self.first_column for place in +survey.percent_votes}
        others = listed([f"“{name}”" for name in names if name != sheet.name])
        chosen = [f"Read sheet “{sheet.name}”. The workbook also has {others}."] if others else []
        self.notes = [*chosen, *survey.notes()]

    def rows(self, block: int) -> list[Row]:
        return self._rows[self.blocks[block].start : self.blocks[block].stop]

    def fill_merged_cells(self, first_line: int) -> Counter[int]:
        counts = Counter[int]()
        room = len(self._rows) * len(self._rows[0].cells)  # Only merges that overlap need more.
        for lines, column in self._merges:
            rows, place = self._rows[lines.start : lines.stop], column - self.first_column
            if (room := room - len(rows)) < 0:
                raise InputError(_DAMAGED)
            if rows and lines.start >= first_line and 0 <= place < len(rows[0].cells):
                for row in rows[1:]:
                    row.cells[place] = rows[0].cells[place]
                counts[place] += len(rows) - 1
        return counts


def _worksheets(book: CalamineWorkbook) -> list[SheetMetadata]:
    return [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    names = book.sheet_names
    if wanted is not None:
        by_position = {str(position): name for position, name in enumerate(names, 1)}
        if name := match_name(wanted, names) or by_position.get(wanted):
            return [name]
        raise InputError(f"It has no sheet “{wanted}”. {suggestion(wanted, names)}")
    sheets = _worksheets(book)
    visible = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not sheets:
        raise InputError("It has no sheet of cells.")
    return [sheet.name for sheet in visible or sheets]


def _load(book: CalamineWorkbook, name: str, is_ods: bool, task: Task) -> CalamineSheet:
    task.report(f"Reading sheet {name}")
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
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
        case str() if "PT" in value[:3] and (parts := _DURATION.fullmatch(value)):
            # The library leaves an ods duration of a day or more as it is stored.
            return f"{parts[1]}{parts[2]}:{parts[3]:0>2}:{parts[4]}"
        case str():
            return value
        case bool():
            return str(value).upper()
        case int():
            return float(value)
        case datetime.timedelta():
            return clock_text(value.total_seconds())
        case datetime.date() | datetime.time():
            return str(value)
    return "#N/A"
