"""Turns a gathered column of text into levels, merging the spellings of each."""

import heapq
import unicodedata
from collections.abc import Sequence

import numpy as np

from ridgelab.engine.arrays import Indices, Selector
from ridgelab.engine.importing.gathering import Gathered
from ridgelab.engine.importing.profile import clipped
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.wording import listed

_MOST_LEVELS_TO_COMPARE = 5_000


def text_column(column: Gathered, rows: Selector, known: Sequence[str], verbatim: bool) -> Column:
    """`known` are the levels of the fitted table, whose spellings win."""
    stretches = column.in_order
    levels, codes = _ranked([word for stretch in stretches for word in stretch.words])
    start = 0
    for stretch in stretches:
        own = np.nan_to_num(stretch.readings[0], nan=-1).astype(np.intp)
        end = start + len(stretch.words)
        column.values[stretch.lines] = np.append(codes[start:end], np.nan)[own]
        start = end
    finished = Column(column.name, column.values[rows], Kind.TEXT, tuple(levels))
    if verbatim or len(levels) > _MOST_LEVELS_TO_COMPARE:
        return finished
    found = np.nan_to_num(finished.values, nan=-1).astype(np.intp)
    counts = np.bincount(found + 1, minlength=len(levels) + 1)[1:]
    first_seen = np.unique(codes, return_index=True)[1]
    respelt = _respellings([levels[code] for code in np.lexsort((first_seen, -counts))], known)
    if not respelt:
        return finished
    merged, codes = _ranked([respelt.get(level, level) for level in levels])
    pairs = [f"“{clipped(word)}” as “{clipped(usual)}”" for word, usual in respelt.items()]
    notes = (f"In “{column.name}”, read {listed(pairs)}.",)
    values = np.append(codes, np.nan)[found]
    return Column(
        column.name, values, Kind.TEXT, (*merged,), notes, respellings=(*respelt.items(),)
    )


def _ranked(words: list[str]) -> tuple[list[str], Indices]:
    """The distinct words in order, and each word's position among them.

    One long sort, or a growing dict of a million words, would keep the interpreter from the
    window. Merging short runs in Python does not.
    """
    places, word_at = range(len(words)), words.__getitem__
    runs = [sorted(places[start : start + 20_000], key=word_at) for start in places[::20_000]]
    levels: list[str] = []
    codes = np.empty(len(words), np.intp)
    for place in heapq.merge(*runs, key=word_at):
        if not levels or words[place] != levels[-1]:
            levels.append(words[place])
        codes[place] = len(levels) - 1
    return levels, codes


def _respellings(by_count: list[str], known: Sequence[str]) -> dict[str, str]:
    """East, EAST and "east." are one level, under its commonest spelling."""
    spellings: dict[str, list[str]] = {}
    for word in dict.fromkeys([*known[:_MOST_LEVELS_TO_COMPARE], *by_count]):
        key = " ".join(unicodedata.normalize("NFKC", word).casefold().split()).removesuffix(".")
        spellings.setdefault(key, []).append(word)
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
