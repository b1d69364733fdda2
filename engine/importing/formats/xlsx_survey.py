"""Looks through the markup of an xlsx workbook."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from zipfile import ZipFile

from ridgelab.engine.importing.capacity import MAX_SHEET_CELLS, check_size, check_unpacked
from ridgelab.engine.importing.formats.sheet_survey import Survey, chunks, elements
from ridgelab.engine.task import Task

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})""")
_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_HIDDEN_ROW = re.compile(rb"""row\s[^<>]{0,300}hidden=["'](?:1|true)["'][^<>]{0,300}(?<!/)>""")
_NO_VALUE = re.compile(rb"""(?:</f>|<f [^<>]{0,300}/>)\s*(?:<v ?/>|<v></v>)?\s*</c>""")
_EMPTY_TEXT = re.compile(rb"""t="str"[^<>]{0,300}>\s*<f[^<]{0,9000}(?:</f>)?(?:<v ?/>|<v></v>)""")
_NUMBER_CELL = re.compile(rb"""\sr="([A-Z]{1,3})\d+"(?: s="(\d{1,9})")?(?: t="n")?>""")
_PERCENT_FORMATS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')


def survey_xlsx(archive: ZipFile, task: Task) -> dict[str, Survey]:
    """Every part is read to its end, which exposes one that is longer than it claims to be."""
    texts = [name for name in archive.namelist() if "sharedstrings" in name.lower()]
    lengths: list[int] = []
    for name in texts:
        lengths = _text_lengths(chunks(archive, name, task))
    percent_styles = _percent_styles(archive, task)
    by_file = {
        PurePosixPath(name).name: _survey(chunks(archive, name, task), lengths, percent_styles)
        for name in archive.namelist()
        if name not in texts
    }
    files = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for tag, link in elements(archive, "xl/_rels/workbook.xml.rels", task)
    }
    return {
        sheet.get("name", ""): by_file.get(files.get(sheet.get("id"), ""), Survey())
        for tag, sheet in elements(archive, "xl/workbook.xml", task)
        if tag == "sheet"
    }


def _percent_styles(archive: ZipFile, task: Task) -> set[int]:
    formats, styles, in_cell_styles = set(_PERCENT_FORMATS), [], False
    for tag, attributes in elements(archive, "xl/styles.xml", task):
        if tag == "numFmt" and "%" in _LITERAL.sub("", attributes.get("formatCode", "")):
            formats.add(attributes.get("numFmtId", ""))
        elif tag in ("cellXfs", "cellStyleXfs"):
            in_cell_styles = tag == "cellXfs"
        elif tag == "xf" and in_cell_styles:
            styles.append(attributes.get("numFmtId"))
    return {place for place, style in enumerate(styles) if style in formats}


def _text_lengths(parts: Iterable[bytes]) -> list[int]:
    lengths = [0]
    for chunk in parts:
        first, *others = map(len, _TEXT_END.split(chunk))
        lengths[-1] += first
        lengths += others
        check_size(len(lengths), 1, MAX_SHEET_CELLS)
    return lengths


def _survey(parts: Iterable[bytes], lengths: list[int], percent_styles: set[int]) -> Survey:
    survey = Survey()
    rows = columns = text = 0
    for chunk in parts:
        if percent_styles and not rows:
            for (column, style), count in Counter(_NUMBER_CELL.findall(chunk)).items():
                percent = int(style or 0) in percent_styles
                survey.percent_votes[_column_number(column) - 1] += count if percent else -count
        if cells := _FILLED_CELL.findall(chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            check_size(rows, columns, MAX_SHEET_CELLS)
        # Each cell gets its own copy of a shared text.
        places = map(int, _SHARED_TEXT.findall(chunk))
        text += sum(lengths[place] for place in places if place < len(lengths))
        check_unpacked(text)
        if b"hidden=" in chunk:
            survey.hidden_rows += len(_HIDDEN_ROW.findall(chunk))
        if b"<f" in chunk and (empty := len(_NO_VALUE.findall(chunk))):
            survey.unsolved_formulas += empty - len(_EMPTY_TEXT.findall(chunk))
    return survey


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters.upper())))
