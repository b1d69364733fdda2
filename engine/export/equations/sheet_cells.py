"""Spreadsheet formulas that turn a cell of the user's own file into the value that was fitted.

They use only functions that every spreadsheet has had for decades.
"""

import re
from collections.abc import Iterator

from ridgelab.engine.export.equations.cell_style import CellStyle
from ridgelab.engine.export.equations.tree import SURE_DIGITS
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import SECONDS_A_DAY, Kind, Table
from ridgelab.engine.wording import counted

EPOCH = "DATE(1970,1,1)"
"""Unlike its serial number, this is right in the 1904 date system too."""
_STRING_PIECES = re.compile(r"([\x00-\x1f\x7f])|[^\x00-\x1f\x7f]{1,120}")
_TAKEN_FOR_A_VALUE = re.compile(r"[-+($]?[\d.][-+\d.,:/ eE]*[%)]?")
_DATE = re.compile(
    r"(?P<day>(%[aAdmbByY][-/., ]*){2,4}?)(?P<time>[T ]%[HI]:%M(:%S(\.%f)?)?( ?%p)?)?"
)
_DATES_AS_NUMBERS = {
    "%Y%m%d": "IF({0}<1E7,{0},DATE(INT({0}/10000),MOD(INT({0}/100),100),MOD({0},100)))",
    "%m.%Y": "IF({0}<13,DATE(ROUND(MOD({0},1)*10000,0),INT({0}),1),{0})",
    "serial": "{0}",
}
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_FIELD_WIDTH = 40


def sheet_number(value: float) -> str:
    return f"{value:.{SURE_DIGITS}G}"


def sheet_string(text: str) -> str:
    """Excel takes no control character in a string, and at most 255 characters."""
    pieces = [
        f"CHAR({ord(piece[0])})" if piece[1] else '"' + piece[0].replace('"', '""') + '"'
        for piece in _STRING_PIECES.finditer(text)
    ]
    return "&".join(pieces or ['""'])


def _replaced(text: str, old: str, new: str = "") -> str:
    return f"SUBSTITUTE({text},{sheet_string(old)},{sheet_string(new)})"


class SheetInput:
    """One input's cell. A spreadsheet may hold it as a number, a truth value or text."""

    def __init__(self, given: Input, table: Table, cell: str) -> None:
        self.given, self.cell = given, cell
        self._column, self._style = given.column, CellStyle.of(given.column, table)

    @property
    def value(self) -> str:
        """The number that was fitted. Right only where `present` holds."""
        column, held = self._column, self.held
        if column.kind is Kind.DATE:
            return f"({held}-{EPOCH})"
        if column.clock:
            # A sheet reads 12:30 as hours and minutes, in days.
            seconds = SECONDS_A_DAY // 60 if self._style.minutes_first else SECONDS_A_DAY
            return f"ROUND({held}*{seconds},6)"
        factor = column.scale * (100 if column.unit == "%" else 1)
        return held if factor == 1 else f"({held}*{sheet_number(factor)})"

    @property
    def held(self) -> str:
        """The cell as the number that a sheet would hold for it."""
        forms = self._column.date_formats
        if forms and forms[0] in _DATES_AS_NUMBERS:
            return _DATES_AS_NUMBERS[forms[0]].format(f"VALUE(TRIM({self.cell}))")
        parsed = self._parsed_text()
        return f"IF(ISNUMBER({self.cell}),{self.cell},{parsed})" if parsed else self.cell

    @property
    def present(self) -> str:
        """Without this test, a blank would count as 0, and a code for a missing value as itself."""
        if self._column.kind is Kind.TEXT:
            return "1"
        test = f"ISNUMBER({self.held})"
        if self._column.kind is Kind.NUMBER and self._style.missing:
            codes = "*".join(f"({self.value}<>{sheet_number(c)})" for c in self._style.missing)
            return f"IF({test},{codes},0)"
        return test

    def tests_for(self, level: float) -> list[str]:
        """The cell holds the level if any of these is true."""
        column = self._column
        if column.kind is Kind.TEXT:
            return list(dict.fromkeys(map(self._reads, column.spellings(level))))
        if column.unit == "%" or (column.kind is Kind.DATE and level % 1):
            return [f"(ABS({self.value}-({sheet_number(level)}))<1E-9)"]
        return [f"({self.value}={sheet_number(level)})"]

    def cautions(self) -> Iterator[str]:
        """What the formula cannot read, or a spreadsheet may read in its own way."""
        column, name = self._column, f"“{self._column.name}”"
        if column.merged_cells:
            yield (
                f"{name} is blank in {counted(column.merged_cells, 'row')} under a shared label. "
                "The formula cannot read those, and gives #N/A until the label is filled down."
            )
        if self._style.decimal_comma:
            yield (
                f"{name} has decimal commas: open the file with a language that uses them, "
                "or 1,234 and 1.234 will be misread."
            )
        if self._style.minutes_first:
            yield (
                f"{name} is minutes and seconds, which a spreadsheet opens as hours and minutes. "
                "The formula allows for that, but cannot read cells with hours or decimals."
            )
        if column.clock and column.text_cells:
            yield (
                f"{name} has times that a spreadsheet holds as text. The formula reads only those "
                "written like 10:05:00, and not 1h 30m or a count of days."
            )
        forms = [form for form in column.date_formats if form not in _DATES_AS_NUMBERS]
        if any(re.match(r"%[dy][-/.]%m", form) for form in forms):
            yield f"Check that the spreadsheet has not swapped day and month in {name}."
        if any(re.fullmatch("%[bB].%y", form) for form in forms):
            yield f"A spreadsheet takes Jan-24 for a day of this year: open {name} as text."
        if any("%y" in form for form in forms):
            yield f"Check the century that the spreadsheet has given to the years in {name}."
        if forms[1:] or (forms and not _DATE.fullmatch(forms[0])):
            yield (
                f"The formula cannot read every way in which {name} writes its dates. "
                "Where it gives #N/A, enter the cell as a date."
            )

    def _parsed_text(self) -> str:
        """Reads a cell of text. Empty if the file has none in this column."""
        column, style, text = self._column, self._style, self.cell
        if column.kind is Kind.DATE:
            return self._parsed_date() if column.date_formats else ""
        if not (
            column.text_cells
            or column.clock
            or style.marks
            or style.minus_signs
            or style.decimal_comma
        ):
            return ""
        for mark in style.marks:
            text = _replaced(text, mark)
        for sign in style.minus_signs:
            text = _replaced(text, sign, "-")
        if style.decimal_comma:
            text = _replaced(_replaced(text, "."), ",", ".")
        # Joined to "", a blank cell is an error and not 0.
        number = f'VALUE({text}&"")' if text == self.cell else f"VALUE({text})"
        return f"{number}/100" if column.unit == "%" else number

    def _parsed_date(self) -> str:
        """VALUE would read 03/02/2024 as the spreadsheet's language has it."""
        form, text = _DATE.fullmatch(self._column.date_formats[0]), f"TRIM({self.cell})"
        if not form:
            return ""
        if form["time"] and form["time"].startswith("T"):
            text = _replaced(text, "T", " ")
        if form["day"] == "%Y-%m-%d":
            return f"VALUE({text})"
        for separator in sorted(set(form["day"]) & set("-/.,")):
            text = _replaced(text, separator, " ")
        # With the fields far apart, MID finds each one whatever its length.
        spread = f'SUBSTITUTE(TRIM({text})," ",REPT(" ",{_FIELD_WIDTH}))'
        codes = re.findall("%(.)", form["day"].lower())
        fields = {
            code: f"TRIM(MID({spread},{place * _FIELD_WIDTH + 1},{_FIELD_WIDTH}))"
            for place, code in enumerate(codes)
        }
        year, day = f"VALUE({fields['y']})", f"VALUE({fields['d']})" if "d" in fields else "1"
        if "%y" in form["day"]:
            year = f"{self._column.years_from}+MOD({year}-{self._column.years_from},100)"
        if "b" in fields:
            month = f'(SEARCH(LEFT({fields["b"]},3),"{_MONTHS}")+2)/3'
        else:
            month = f"VALUE({fields['m']})"
        time = f"+VALUE(TRIM(MID({spread},{len(codes) * _FIELD_WIDTH + 1},999)))"
        return f"DATE({year},{month},{day}){time if form['time'] else ''}"

    def _reads(self, level: str) -> str:
        """The = sign would ignore letter case. TRIM also closes up spaces inside a text."""
        cell = text = self.cell
        for space in self._style.marks:
            text = _replaced(text, space, " ")
        if all(level.split(" ")):
            text = f"TRIM({text})"
        same = f"EXACT({text},{sheet_string(level)})"
        if level.upper() in ("TRUE", "FALSE"):
            return f"IF(ISLOGICAL({cell}),{cell}={level.upper()}(),{same})"
        if _TAKEN_FOR_A_VALUE.fullmatch(level):  # A sheet turns 007 into 7, and 1-2 into a date.
            return f"IF(ISNUMBER({cell}),IFERROR({cell}=VALUE({sheet_string(level)}),0),{same})"
        return same
