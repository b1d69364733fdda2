"""Turns a gathered column of text into levels, merging the spellings of each."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.arrays import Selector
from ridgelab.engine.importing.columns.expectations import Expectation
from ridgelab.engine.importing.columns.gathering import Gathered, as_selector
from ridgelab.engine.importing.columns.packed import factorized, unpacked
from ridgelab.engine.importing.shapes import plain
from ridgelab.engine.tables.matching import level_key
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import clipped, listed

_MOST_LEVELS_TO_COMPARE = 5_000
_COULD_BE_A_LEVEL = re.compile(r"NA|na|[-*._—]+|: ?[a-z]*")


def text_column(
    column: Gathered,
    rows: Selector,
    known: Expectation,
    missing: Collection[str],
    marks_among_values: Collection[str],
) -> Column:
    """`missing` has the user's codes. The fitted column's spellings win over this one's."""
    blocks = column.in_order
    marks = {mark for cells in blocks for mark in cells.marks}
    parts = [cells.words for cells in blocks]
    if any(part.dtype == object for part in parts):
        parts = [np.array(unpacked(part), object) for part in parts]
    words = np.concatenate(parts)
    verbatim, fitted = (
        known.carried or known.chosen == Kind.TEXT,
        known.like.levels if known.like else (),
    )
    kept = {mark for mark in marks if plain(mark) not in missing}
    if known.like and not verbatim:
        kept.intersection_update(fitted)
    elif not verbatim:
        others = [word for word in unpacked(words[:200]) if word not in marks]
        kept = {mark for mark in kept if _is_level(mark, others, marks_among_values)}
    levels, codes = _ranked(words, marks - kept)
    start = 0
    for cells in blocks:
        own = np.nan_to_num(cells.readings[0], nan=-1).astype(np.intp)
        end = start + len(cells.words)
        column.values[as_selector(cells.lines)] = np.append(codes[start:end], np.nan)[own]
        start = end
    notes = [
        f"In “{column.name}”, “{mark}” is a level. If it stands for a missing value, name it in "
        f"Import options, or with --missing={mark}."
        for mark in sorted(kept)
        if not (verbatim or known.like)
    ]
    finished = Column(column.name, column.values[rows], Kind.TEXT, tuple(levels), tuple(notes))
    finished = replace(finished, affixes=tuple(sorted(filter(str.isspace, column.odd_signs))))
    if verbatim or len(levels) > _MOST_LEVELS_TO_COMPARE:
        return finished
    return _with_spellings_merged(finished, codes, fitted)


def _is_level(mark: str, words: Sequence[str], marks_among_values: Collection[str]) -> bool:
    """NA is North America beside EU, and - a sign beside +, even where numbers are missing so."""
    if not _COULD_BE_A_LEVEL.fullmatch(mark):
        return False
    if mark not in marks_among_values:
        return True
    if mark.isalpha():
        return all(word.isupper() and 1 < len(word) <= 5 for word in words)
    return any(not word.strip("+-*/ ") for word in words)


def _with_spellings_merged(column: Column, codes: np.ndarray, fitted: Sequence[str]) -> Column:
    """`codes` are in the order of the file."""
    levels, found = column.levels, np.nan_to_num(column.values, nan=-1).astype(np.intp)
    if len({*map(level_key, {*levels, *fitted[:_MOST_LEVELS_TO_COMPARE]})}) == len(
        {*levels, *fitted}
    ):
        return column
    counts = np.bincount(found + 1, minlength=len(levels) + 1)[1:]
    first_seen = np.unique(codes[~np.isnan(codes)], return_index=True)[1]
    respelt = _respellings([levels[code] for code in np.lexsort((first_seen, -counts))], fitted)
    if not respelt:
        return column
    merged, codes = _ranked(np.array([respelt.get(level, level) for level in levels], object), ())
    pairs = [f"“{clipped(word)}” as “{clipped(usual)}”" for word, usual in respelt.items()]
    return replace(
        column,
        values=np.append(codes, np.nan)[found],
        levels=tuple(merged),
        notes=(*column.notes, f"In “{column.name}”, read {listed(pairs)}."),
        respellings=tuple(respelt.items()),
    )


def _ranked(words: np.ndarray, left_out: Collection[str]) -> tuple[list[str], np.ndarray]:
    """The distinct words in order, and each word's position among them, or NaN."""
    codes, distinct = factorized(words)
    is_packed = words.dtype != object
    wanted = np.ones(len(distinct), bool)
    for word in left_out:
        wanted &= distinct != (word.encode() if is_packed else word)
    # NumPy's sort of its own strings lets the window run meanwhile; Python's would not.
    order = np.argsort(distinct if is_packed else distinct.astype(np.dtypes.StringDType()))
    order = order[wanted[order]]
    ranks = np.full(len(distinct), np.nan)
    ranks[order] = np.arange(len(order))
    return unpacked(distinct[order]), ranks[codes]


def _respellings(by_count: list[str], known: Sequence[str]) -> dict[str, str]:
    """East, EAST and "east." are one level, under its commonest spelling."""
    spellings: dict[str, list[str]] = {}
    for word in dict.fromkeys([*known[:_MOST_LEVELS_TO_COMPARE], *by_count]):
        spellings.setdefault(level_key(word), []).append(word)
    new = set(by_count).difference(known)
    return {
        word: alike[0]
        for key, alike in spellings.items()
        if len(alike) > 1 and not _case_matters(key, alike)
        for word in alike[1:]
        if word in new
    }


def _case_matters(key: str, spellings: list[str]) -> bool:
    """As in the codes a and A, mW and MW, or AaBb and AABB."""
    mixed = any(
        text not in (text.lower(), text.upper(), text.title(), text.capitalize())
        for text in spellings
    )
    return mixed or (len(key) < 3 and key != "no") or any(map(str.isdigit, key))
