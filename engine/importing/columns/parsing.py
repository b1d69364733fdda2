"""Parses one block of one column both ways, leaving the choice until the whole column is seen."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.importing.columns.numbers import parse_cells
from ridgelab.engine.importing.shapes import (
    GROUPED,
    PLAIN,
    Cell,
    Sort,
    Style,
    level_of,
    plain,
    shape_of,
    style_of,
    text_of,
    with_year_first,
)

EXAMPLES = 5
_EMPTY, _MARK, _WORD = Style(Sort.EMPTY), Style(Sort.MISSING), Style(Sort.WORD)
_TYPED = Style(Sort.NUMBER, (PLAIN, PLAIN), typed=True)
_NOT_PLAINLY_A_WORD = re.compile(r"(?m)^(?:[^\n9]*9.*|.{0,8}|[^\w\n].*|[_E].*)$")


class Group(NamedTuple):
    """The cells of a block that are written alike."""

    style: Style
    readable: tuple[bool, bool]
    ambiguous: bool
    size: int
    examples: list[tuple[int, str]]
    """The line and text of its first few cells."""
    sizes: tuple[float, float]
    """The least and greatest magnitude among the smaller of each cell's readings."""

    @property
    def is_impossible(self) -> bool:
        """Such as 31 February."""
        return self.style.sort in (Sort.DATE, Sort.CLOCK) and not any(self.readable)

    @property
    def has_short_year(self) -> bool:
        return self.style.sort is Sort.DATE and "y" in (self.style.forms[0] or "")


@dataclass(frozen=True, eq=False)
class ParsedCells:
    lines: Indices
    readings: tuple[Floats, Floats]
    """For a word or a mark such as NA, its position in `words`."""
    groups: list[Group]
    group_of: np.ndarray
    words: list[str]
    """The marks come last."""
    marks: list[str]
    odd_spaces: set[str]

    def where(self, holds: Callable[[Group], bool]) -> Mask:
        chosen: Mask = np.array(list(map(holds, self.groups)))[self.group_of]
        return chosen


def parse_block(
    cells: Sequence[Cell] | np.ndarray,
    lines: Indices,
    missing: Collection[str],
    as_text: bool,
    year_first: bool,
) -> ParsedCells:
    """Each distinct cell is parsed once, together with all that have its shape."""
    distinct_of, distinct = pd.factorize(np.asarray(cells, dtype=object))
    distinct = np.append(distinct, np.array([""], object))  # For the code of an empty cell, −1.
    typed = np.zeros(len(distinct), bool)
    if pd.api.types.infer_dtype(distinct) != "string":
        typed = np.array([not isinstance(cell, str) for cell in distinct])
        distinct[typed] = list(map(text_of, distinct[typed]))
    joined = "".join(distinct.tolist())
    odd_spaces = {space for space in "\xa0\u202f\u2009\u3000" if space in joined}
    written = list(map(str.strip, distinct.tolist()))
    texts = np.array(_plain_texts(written), object)
    styles, style_at = _styles(texts, typed, missing, as_text, year_first)

    first, second = np.full((2, len(distinct)), np.nan)
    words: list[str] = []
    for number, style in sorted(enumerate(styles), key=lambda pair: pair[1] == _MARK):
        places = np.flatnonzero(style_at == number)
        if style in (_WORD, _MARK):
            first[places] = second[places] = len(words) + np.arange(len(places))
            words += _levels([written[place] for place in places.tolist()])
        elif style != _EMPTY and len(places):
            first[places], second[places] = _both_ways(texts[places].tolist(), style)
    differ = (first < second) | (first > second)
    keys = 8 * style_at + 4 * ~np.isnan(first) + 2 * ~np.isnan(second) + differ
    group_of, found = pd.factorize(keys[distinct_of])
    smaller, groups = np.fmin(np.abs(first), np.abs(second))[distinct_of], []
    for number, key in enumerate(found.tolist()):
        inside = np.flatnonzero(group_of == number)
        examples = [(int(lines[i]), written[distinct_of[i]]) for i in inside[:EXAMPLES].tolist()]
        ways, sizes = (bool(key & 4), bool(key & 2)), smaller[inside]
        extremes = float(sizes.min()), float(sizes.max())
        groups.append(Group(styles[key // 8], ways, bool(key & 1), len(inside), examples, extremes))
    values = first[distinct_of]
    alike = np.array_equal(first, second, equal_nan=True)
    readings = values, values if alike else second[distinct_of]
    compact = group_of.astype(np.min_scalar_type(len(found)))
    marks = words[len(words) - np.count_nonzero(style_at == styles.index(_MARK)) :]
    return ParsedCells(lines, readings, groups, compact, words, marks, odd_spaces)


def _plain_texts(written: list[str]) -> list[str]:
    joined = "".join(written)
    ordinary = joined.isprintable() and "'" not in joined and '"' not in joined
    return written if ordinary and plain(joined) == joined else list(map(plain, written))


def _levels(written: list[str]) -> list[str]:
    joined = "".join(written)
    return written if joined.isascii() and joined.isprintable() else list(map(level_of, written))


def _styles(
    texts: np.ndarray, typed: np.ndarray, missing: Collection[str], as_text: bool, year_first: bool
) -> tuple[list[Style], Indices]:
    """The styles that occur, and each text's position among them."""
    numbers = {_WORD: 0, _MARK: 1, _TYPED: 2}

    def number_of(shape: str) -> int:
        style = style_of(shape)
        if as_text and style not in (_EMPTY, _MARK):
            style = _WORD
        return numbers.setdefault(with_year_first(style) if year_first else style, len(numbers))

    lines = shape_of("\0".join(texts.tolist())).replace("\n", "\r").replace("\0", "\n")
    shape_at, shapes = pd.factorize(np.array(lines.split("\n"), object))
    # Names are as many shapes as cells, so one search sets most of them aside.
    judged = {shape: number_of(shape) for shape in _NOT_PLAINLY_A_WORD.findall("\n".join(shapes))}
    style_at = np.array([judged.get(shape, 0) for shape in shapes.tolist()], np.intp)[shape_at]
    style_at[typed] = numbers[_WORD if as_text else _TYPED]
    for code in missing:
        style_at[texts == code] = numbers[_MARK]
    return list(numbers), style_at


def _both_ways(texts: list[str], style: Style) -> tuple[Floats, Floats]:
    first = parse_cells(texts, style, 0)
    if style.forms[0] == style.forms[1] and style.forms[0] != GROUPED:
        return first, first
    return first, parse_cells(texts, style, 1)
