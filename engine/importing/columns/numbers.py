"""Turns texts of one style into numbers, days or seconds. Nothing here depends on the locale."""

import re

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.importing.shapes import GROUPED, MONTHS, Sort, Style
from ridgelab.engine.tables.table import SECONDS_A_DAY, USUAL_FIRST_YEAR, days_of

_TO_FLOAT = (str.maketrans("", "", ", '()"), str.maketrans(",", ".", ". '()"))
_ONLY_DIGITS = bytes(code if chr(code) in "0123456789" else 32 for code in range(256))


def parse_cells(joined: str, style: Style, reading: int) -> Floats:
    """Plain texts, one on each line, in one of the two readings. NaN where that is impossible."""
    if (form := style.forms[reading]) is None:
        return np.full(joined.count("\n") + 1, np.nan)
    if style.sort is Sort.NUMBER:
        values = _amounts(joined, style, reading)
    else:
        runs = np.fromstring(joined.encode().translate(_ONLY_DIGITS), np.int64, sep=" ")
        fields = dict(zip(form, runs.reshape(-1, len(form)).T, strict=True))
        values = _seconds(fields, form, style)
        if style.sort is Sort.DATE:
            values = (_days(fields, style) * SECONDS_A_DAY + values) / SECONDS_A_DAY
    return -values if style.negated else values


def _amounts(joined: str, style: Style, reading: int) -> Floats:
    lines = f"{joined}\n".replace(f"{style.flag}\n", "\n") if style.flag else f"{joined}\n"
    digits = (lines.replace(style.unit, "") if style.unit else lines).translate(_TO_FLOAT[reading])
    if style.negated:
        digits = digits.replace("-\n", "\n")
    # By its exponent, 12.3% becomes the very number that a workbook holds.
    shifted = style.unit == "%" and "e" not in digits.lower()
    values = np.array((digits.replace("\n", "e-2\n") if shifted else digits).split(), dtype=float)
    if style.unit == "%" and not shifted:
        values /= 100
    if style.forms[reading] == GROUPED:
        # Nobody writes 435 as 0,435.
        values[np.abs(values) < (10 if style.unit == "%" else 1000)] = np.nan
    return values


def _seconds(fields: dict[str, np.ndarray], form: str, style: Style) -> Floats:
    hours, minutes, seconds = (fields.get(code, 0) for code in "HMS")
    possible = ((seconds < 61) | form.startswith("S")) & ((minutes < 60) | form.startswith("M"))
    if style.half_of_day:
        possible &= (hours >= 1) & (hours <= 12)
        hours = hours % 12 + (12 if style.half_of_day == "p" else 0)
    elif style.sort is Sort.DATE:
        possible &= hours * 60 + minutes <= 24 * 60
    zone_hours, zone_minutes = divmod(fields.get("z", 0), 100)
    zone = 60 * (zone_hours + fields.get("Z", 0)) + zone_minutes + fields.get("N", 0)
    hours = hours + 24 * fields.get("D", 0)
    whole = (hours * 60 + minutes - style.zone_sign * zone) * 60 + seconds
    unit = 10**style.decimals
    return np.where(possible, (whole * float(unit) + fields.get("f", 0)) / unit, np.nan)


def _days(fields: dict[str, np.ndarray], style: Style) -> Floats:
    years = fields["Y"] if "Y" in fields else _in_century(fields["y"], USUAL_FIRST_YEAR)
    months, days = fields.get("m", style.month), fields.get("d", 1)
    month = ((years - 1970) * 12 + months - 1).astype("datetime64[M]")
    start, end = days_of(month), days_of(month + 1)
    possible = (months >= 1) & (months <= 12) & (days >= 1) & (days <= end - start)
    return np.where(possible, start + days - 1, np.nan)


def _in_century(years: np.ndarray, first_year: int) -> np.ndarray:
    moved: np.ndarray = first_year + (years - first_year) % 100
    return moved


def strptime_format(text: str, style: Style, reading: int) -> str:
    """With which exported code can read dates like this one."""
    letters = (style.forms[reading] or "").replace("H", "I" if style.half_of_day else "H")
    codes = iter(letters)
    if "z" in letters.lower():
        text = re.sub(r"[-+][\d:]+$", "\0", text)

    def code_of(part: re.Match[str]) -> str:
        word = part[0].lower()
        if word.isdigit():
            return f"%{next(codes)}"
        if word in MONTHS:
            return "%B" if len(word) > 4 or word in ("june", "july") else "%b"
        if word in ("am", "pm"):
            return "%p"
        return part[0] if part.start() else "%A" if word.endswith("day") else "%a"

    return re.sub(r"[0-9]+|[A-Za-z]+", code_of, text).replace("\0", "%z")


def years_of(days: Floats) -> np.ndarray:
    years: np.ndarray = np.floor(days).astype("datetime64[D]").astype("datetime64[Y]").astype(int)
    years += 1970
    return years


def moved_to_century(days: Floats, first_year: int) -> Floats:
    """The same days of the same two-digit years, in the hundred years from `first_year`."""
    known = np.nan_to_num(days)
    years, months = years_of(known), np.floor(known).astype("datetime64[D]").astype("datetime64[M]")
    moved = months + 12 * (_in_century(years, first_year) - years)
    return days + (days_of(moved) - days_of(months))
