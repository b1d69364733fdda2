"""Parses a stretch of one column both ways, leaving the choice until the whole column is seen."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.importing.cells import (
    GROUPED,
    PLAIN,
    TO_SHAPE,
    Cell,
    Sort,
    Style,
    plain,
    style_of,
    text_of,
)
from ridgelab.engine.tables.table import SECONDS_A_DAY

EXAMPLES = 5
_TO_FLOAT = (str.maketrans("", "", ", '()"), str.maketrans(",", ".", ". '()"))
_WORD, _TYPED = Style(Sort.WORD), Style(Sort.NUMBER, (PLAIN, PLAIN))


class Group(NamedTuple):
    """The cells of a stretch that are written alike."""

    style: Style
    readable: tuple[bool, bool]
    ambiguous: bool
    size: int
    examples: list[tuple[int, str]]
    """The line and text of its first few cells."""
    sizes: tuple[float, float]
    """The least and greatest magnitude among the smaller of each cell's readings."""


@dataclass(frozen=True, eq=False)
class Stretch:
    lines: Indices
    readings: tuple[Floats, Floats]
    """For a word, its position in `words`."""
    groups: list[Group]
    group_of: np.ndarray
    words: list[str]


def days_of(moments: np.ndarray) -> Floats:
    """Days since 1970-01-01, with NaN for NaT."""
    days: Floats = (moments - np.datetime64(0, "s")) / np.timedelta64(SECONDS_A_DAY, "s")
    return days


def parse_cells(texts: list[str], style: Style, reading: int) -> Floats:
    """Plain texts of one style, in one of the two readings. NaN where that is impossible."""
    if (form := style.forms[reading]) is None:
        return np.full(len(texts), np.nan)
    if style.sort is Sort.DATE:
        moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True, cache=False)
        return days_of(moments.tz_localize(None).to_numpy())
    digits = "\n".join(texts).replace(style.unit, "").translate(_TO_FLOAT[reading])
    if style.negated:
        digits = f"{digits}\n".replace("-\n", "\n")[:-1]
    values = np.array(digits.split("\n"), dtype=float)
    if form == GROUPED:
        values[np.abs(values) < 1000] = np.nan  # Nobody writes 435 as 0,435.
    return -values if style.negated else values


def read_stretch(
    cells: Sequence[Cell], lines: Indices, missing: Collection[str], as_text: bool, year_first: bool
) -> Stretch:
    known: dict[Cell, int] = {}
    distinct_of = np.array([known.setdefault(cell, len(known)) for cell in cells], np.intp)
    distinct = list(known)
    texts = [plain(cell) if isinstance(cell, str) else text_of(cell) for cell in distinct]
    members: dict[Style, list[int]] = {}
    for shape, places in _by_shape(distinct, texts, missing).items():
        style = _TYPED if shape is None else style_of(shape)
        if as_text and style.sort not in (Sort.EMPTY, Sort.MISSING):
            style = _WORD
        elif year_first and style.sort is Sort.DATE:
            style = with_year_first(style)
        members.setdefault(style, []).extend(places)

    first, second = np.full((2, len(distinct)), np.nan)
    keys = np.empty(len(distinct), np.intp)
    for number, (style, places) in enumerate(members.items()):
        keys[places] = number
        if style.sort is Sort.WORD:
            first[places] = second[places] = np.arange(len(places))
        elif style.forms != (None, None):
            first[places], second[places] = _both_ways([texts[place] for place in places], style)
    readable = ~np.isnan(first), ~np.isnan(second)
    keys = 8 * keys + 4 * readable[0] + 2 * readable[1] + ((first < second) | (first > second))
    found, group_of = np.unique(keys, return_inverse=True)
    smaller, styles, groups = np.fmin(np.abs(first), np.abs(second)), list(members), []
    cell_groups = group_of.astype(np.min_scalar_type(len(found)))[distinct_of]
    for number, key in enumerate(found.tolist()):
        inside, sizes = np.flatnonzero(cell_groups == number), smaller[group_of == number]
        examples = [(int(lines[i]), text_of(cells[i])) for i in inside[:EXAMPLES]]
        ways = bool(key & 4), bool(key & 2)
        extremes = float(sizes.min()), float(sizes.max())
        groups.append(Group(styles[key // 8], ways, bool(key & 1), len(inside), examples, extremes))
    words = [level_of(text_of(distinct[place])) for place in members.get(_WORD, [])]
    values = first[distinct_of]
    alike = np.array_equal(first, second, equal_nan=True)
    return Stretch(
        lines, (values, values if alike else second[distinct_of]), groups, cell_groups, words
    )


def level_of(text: str) -> str:
    """The same string for texts that look the same."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", text.replace("\xa0", " ")).strip(" \0\ufeff\u200b")


def with_year_first(style: Style) -> Style:
    """24-01-31 as a day in 2024."""
    form = style.forms[1] or ""
    if "%y" in form and "%m" in form:
        form = form.replace("%d", "\0").replace("%y", "%d").replace("\0", "%y")
        return style._replace(forms=(form, form))
    return style


def _by_shape(
    cells: list[Cell], texts: list[str], missing: Collection[str]
) -> dict[str | None, list[int]]:
    """The places of each shape. None is the shape of a number that needs no reading."""
    shapes = "\0".join(texts).translate(TO_SHAPE).split("\0")
    places: dict[str | None, list[int]] = {}
    for place, cell in enumerate(cells):
        shape = (
            "NA" if texts[place] in missing else shapes[place] if isinstance(cell, str) else None
        )
        places.setdefault(shape, []).append(place)
    return places


def _both_ways(texts: list[str], style: Style) -> tuple[Floats, Floats]:
    first = parse_cells(texts, style, 0)
    if style.forms[0] == style.forms[1] and style.forms[0] != GROUPED:
        return first, first
    return first, parse_cells(texts, style, 1)
