"""Puts a column of new rows in the terms of the column that a model was fitted to."""

import unicodedata

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.tables.table import Column, Kind

_TRUTHS = {"false": "0", "true": "1"}


def values_like(given: Column, known: Column, fitted_range: tuple[float, float]) -> Floats:
    """NaN for a level that `known` lacks. Of `known`, the values are not needed."""
    if known.kind is Kind.TEXT:
        return _codes_like(given, known)
    given.check_settled()
    if np.isnan(given.values).all():
        return given.values
    if given.levels and all(level.lower() in _TRUTHS for level in given.levels):
        truths = [float(_TRUTHS[level.lower()]) for level in given.levels]
        return np.take([*truths, np.nan], np.nan_to_num(given.values, nan=-1).astype(int))
    if given.kind is not known.kind:
        raise InputError(
            f"“{given.name}” holds {given.kind} values in the new rows, "
            f"but {known.kind} values in the fitted table."
        )
    if given.unit and known.unit and given.unit != known.unit:
        raise InputError(
            f"“{given.name}” is in {given.unit} in the new rows, "
            f"but in {known.unit} in the fitted table."
        )
    if given.clock and known.clock and given.taken_as_hours != known.taken_as_hours:
        _check_times(given, known, fitted_range)
    if given.unit != known.unit and "%" in (given.unit, known.unit):
        _check_percentages(given, known, fitted_range)
    elif given.scale != known.scale and given.unit == known.unit:
        return np.round(given.values * (known.scale / given.scale), 13)
    return given.values


def level_key(level: str) -> str:
    """The same for East, EAST and "east."."""
    return " ".join(unicodedata.normalize("NFKC", level).casefold().split()).removesuffix(".")


def _codes_like(given: Column, known: Column) -> Floats:
    codes = {level: float(code) for code, level in enumerate(known.levels)}
    codes |= {other: codes[usual] for other, usual in known.respellings if usual in codes}
    for level in known.levels[:2]:
        if level.lower() in _TRUTHS:
            codes.setdefault(_TRUTHS[level.lower()], codes[level])
            codes.setdefault(level.title(), codes[level])  # As a data frame's booleans are spelt.
    distinct, which = np.unique(given.values, return_inverse=True)
    recoded: Floats = np.array([codes.get(given.describe(v), np.nan) for v in distinct])[which]
    return recoded


def _check_times(given: Column, known: Column, fitted_range: tuple[float, float]) -> None:
    """Only one of the two writes 10:05, which may have been minutes and seconds all along."""
    (low, high), middle = fitted_range, np.nanmedian(given.values)
    if given.taken_as_hours and middle > 5 * high and low / 2 <= middle / 60 <= 2 * high:
        advice = "If the new rows hold minutes and seconds, write 10:05 as 0:10:05."
    elif known.taken_as_hours and 5 * np.nanmax(given.values) < low <= 120 * middle:
        advice = f'If the fitted table holds minutes and seconds, give --type "{known.name}=mm:ss".'
    else:
        return
    raise InputError(
        f"“{given.name}” seems to be 60 times larger in one of the two tables. {advice}"
    )


def _check_percentages(given: Column, known: Column, fitted_range: tuple[float, float]) -> None:
    """Only one of the two has percent signs, so the other's 25 may mean 25%, or its 0.25 may."""
    largest, fitted = np.nanmax(np.abs(given.values)), max(map(abs, fitted_range))
    if given.unit:
        suspect = 10 * largest < fitted_range[0] or fitted > max(2, 10 * largest)
    elif known.scale == 1:
        suspect = largest <= 1 < fitted
    else:
        suspect = largest > max(3 * fitted, min(1, 10 * fitted))
    if suspect:
        raise InputError(
            f"“{given.name}” has percent signs in only one of the two tables, and seems to be "
            f"100 times larger in one. Write the new rows {'with' if known.unit else 'without'} "
            "percent signs, as in the fitted table."
        )
