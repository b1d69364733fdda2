"""Looks through the records of an xls workbook."""

import re
from collections.abc import Sequence

from ridgelab.engine.importing.formats.sheet_survey import Survey

_SHEET_START = b"\x09\x08\x10\x00\x00\x06\x10\x00"
# A ROW record: its number, its first and last columns, its height, four spare bytes and its flags.
_ROW = re.compile(rb"\x08\x02\x10\x00..(..)(..)..\x00\x00..(.)\x01", re.DOTALL)
_HIDDEN = 0x20


def survey_xls(data: bytes, worksheets: Sequence[str]) -> dict[str, Survey]:
    """It serves only a note, so a record that the container has cut in two may go uncounted."""
    parts = data.split(_SHEET_START)[1:]
    if len(parts) != len(worksheets):
        return {}
    return {name: Survey(_hidden_rows(part)) for name, part in zip(worksheets, parts, strict=True)}


def _hidden_rows(sheet: bytes) -> int:
    return sum(
        first != end and bool(flags[0] & _HIDDEN) for first, end, flags in _ROW.findall(sheet)
    )
