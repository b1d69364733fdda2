"""Parses one block of one column both ways, leaving the choice until the whole column is seen."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask
from ridgelab.engine.importing.columns.numbers import parse_cells
from ridgelab.engine.importing.columns.packed import (
    as_lines,
    factorized,
    numbered,
    packed,
    unpacked,
)
from ridgelab.engine.importing.shapes import (
    GROUPED,
    LONGEST_VALUE,
    PLAIN,
    TO_SHAPE,
    VALUES,
    Cell,
    Sort,
    Style,
    are_plain,
    level_of,
    plain,
    style_of,
    text_of,
    with_year_first,
)

EXAMPLES = 5
_EMPTY, _MARK, _WORD = Style(Sort.EMPTY), Style(Sort.MISSING), Style(Sort.WORD)
_TYPED = Style(Sort.NUMBER, (PLAIN, PLAIN), typed=True)
_LONGEST_PACKED = 40
_BARE = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_BARE_DECIMALS = re.compile(rf"{_BARE}(?:\n{_BARE})*")
# 1.234 may be a thousand, and 10.2020 a month.
_ONLY_A_POINT = re.compile(r"\.(?![0-9]{3}\b|(?:18|19|20)[0-9]{2}\b)|\b0\.")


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
    words: np.ndarray
    """Packed if they are short. The marks come last."""
    marks: list[str]
    odd_signs: set[str]

    def where(self, holds: Callable[[Group], bool]) -> Mask:
        chosen: Mask = np.array(list(map(holds, self.groups)))[self.group_of]
        return chosen


def decimals_in(cells: Sequence[Cell] | np.ndarray) -> Floats | None:
    """If all are bare numbers such as -1.25, and some can be read no other way."""
    joined = "" if isinstance(cells, np.ndarray) else "\n".join(map(str, cells))
    one_a_line = joined.count("\n") == len(cells) - 1
    if not (one_a_line and _BARE_DECIMALS.fullmatch(joined) and _ONLY_A_POINT.search(joined)):
        return None
    return np.array(cells, float)


def parse_block(
    cells: Sequence[Cell] | np.ndarray,
    lines: Indices,
    missing: Collection[str],
    as_text: bool,
    year_first: bool,
) -> ParsedCells:
    """Each distinct cell is parsed once, together with all that have its shape."""
    distinct_of, written, texts, typed, odd_signs = _distinct(cells)
    styles, style_at = _styles(texts, typed, missing, as_text, year_first)
    first, second = np.full((2, len(texts)), np.nan)
    for number, style in enumerate(styles):
        if style.sort in VALUES and len(places := np.flatnonzero(style_at == number)):
            first[places], second[places] = _both_ways(as_lines(texts[places]), style)
    plain_words, marks = (np.flatnonzero(style_at == styles.index(s)) for s in (_WORD, _MARK))
    worded = np.concatenate([plain_words, marks])
    first[worded] = second[worded] = np.arange(len(worded))
    words = written[worded] if written is texts else _levels(written[worded].tolist())
    differ = (first < second) | (first > second)
    keys = 8 * style_at + 4 * ~np.isnan(first) + 2 * ~np.isnan(second) + differ
    group_of, found = numbered(keys[distinct_of])
    smaller, groups = np.fmin(np.abs(first), np.abs(second))[distinct_of], []
    for number, key in enumerate(found.tolist()):
        inside = np.flatnonzero(group_of == number)
        few = inside[:EXAMPLES]
        examples = list(zip(lines[few].tolist(), unpacked(written[distinct_of[few]]), strict=True))
        ways, sizes = (bool(key & 4), bool(key & 2)), smaller[inside]
        extremes = float(sizes.min()), float(sizes.max())
        groups.append(Group(styles[key // 8], ways, bool(key & 1), len(inside), examples, extremes))
    values = first[distinct_of]
    alike = np.array_equal(first, second, equal_nan=True)
    readings = values, values if alike else second[distinct_of]
    compact = group_of.astype(np.min_scalar_type(len(found)))
    marked = unpacked(words[len(plain_words) :])
    return ParsedCells(lines, readings, groups, compact, words, marked, odd_signs)


def _distinct(
    cells: Sequence[Cell] | np.ndarray,
) -> tuple[Indices, np.ndarray, np.ndarray, Mask, set[str]]:
    """Each cell's position among the distinct ones; those as written, and packed in plain form;
    which of them are numbers already; and the odd signs in them."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind == "S":
        codes, distinct = factorized(cells)
        if are_plain(joined := as_lines(distinct), len(distinct)):
            return codes, distinct, distinct, np.zeros(len(distinct), bool), _odd_signs(joined)
        distinct = np.array(unpacked(distinct), object)
    else:
        codes, distinct = numbered(np.asarray(cells, dtype=object))
        distinct = np.append(distinct, np.array([""], object))  # For an empty cell's code, −1.
    typed = np.array([type(cell) is not str for cell in distinct.tolist()])
    written = list(map(text_of, distinct.tolist()))
    joined = "\n".join(written)
    texts = written if are_plain(joined, len(written)) else list(map(plain, written))
    short = [text if len(text) <= LONGEST_VALUE else "long" for text in texts]
    every = joined if typed.any() else "".join(distinct.tolist())
    return codes, np.array(written, object), packed(short), typed, _odd_signs(every)


def _odd_signs(text: str) -> set[str]:
    """Those that keep a spreadsheet from reading a number."""
    return {sign for sign in "\xa0\u202f\u2009\u3000−–'(" if sign in text}


def _levels(written: list[str]) -> np.ndarray:
    levels = list(map(level_of, written))
    packable = max(map(len, levels), default=0) <= _LONGEST_PACKED and "\0" not in "".join(levels)
    return packed(levels) if packable else np.array(levels, object)


def _styles(
    texts: np.ndarray, typed: Mask, missing: Collection[str], as_text: bool, year_first: bool
) -> tuple[list[Style], Indices]:
    """The styles that occur, and each text's position among them."""
    numbers = {_WORD: 0, _MARK: 1, _TYPED: 2}

    def number_of(shape: str) -> int:
        style = style_of(shape)
        if as_text and style not in (_EMPTY, _MARK):
            style = _WORD
        return numbers.setdefault(with_year_first(style) if year_first else style, len(numbers))

    shapes = np.frombuffer(texts.tobytes().translate(TO_SHAPE), texts.dtype)
    # Names have as many shapes as cells. No mark or value is a long word without a digit.
    worded = np.strings.isalpha(shapes.astype("S1")) & (np.strings.str_len(shapes) > 8)
    judged = ~worded | (np.strings.find(shapes, b"9") >= 0)
    shape_at, distinct = factorized(shapes[judged])
    style_at = np.zeros(len(texts), np.intp)
    style_at[judged] = np.array(list(map(number_of, unpacked(distinct))), np.intp)[shape_at]
    style_at[typed] = numbers[_WORD if as_text else _TYPED]
    for code in missing:
        style_at[texts == code.encode(errors="replace")] = numbers[_MARK]
    return list(numbers), style_at


def _both_ways(texts: str, style: Style) -> tuple[Floats, Floats]:
    first = parse_cells(texts, style, 0)
    if style.forms[0] == style.forms[1] and style.forms[0] != GROUPED:
        return first, first
    return first, parse_cells(texts, style, 1)
