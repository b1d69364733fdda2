"""Data frames, dicts of columns and arrays, as plain NumPy columns. Floats are not copied."""

import datetime
import numbers
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.errors import InputError
from ridgelab.engine.wording import exact


class Coded(NamedTuple):
    """A column of text: each row's position in the sorted levels, or NaN."""

    codes: Floats
    levels: tuple[str, ...]


def unique_names(titles: Sequence[str]) -> list[str]:
    """A column with no name is x1, x2, … by position, and a repeated name becomes size_2."""
    names: dict[str, None] = {}
    reserved, copies = set(titles), Counter[str]()
    for position, title in enumerate(titles, 1):
        name = stem = title or f"x{position}"
        while name in names or (name != title and name in reserved):
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        names[name] = None
    return list(names)


def named_columns(data: Any) -> dict[str, Any]:
    """Each column as it came, under a name that is text."""
    if hasattr(data, "to_frame"):
        data = data.to_frame()
    if isinstance(data, Mapping) or hasattr(data, "items"):
        pairs = list(data.items())
    elif names := getattr(data, "column_names", None) or getattr(data, "columns", None):
        pairs = [(name, data[name]) for name in names]  # Arrow and Polars.
    elif isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        pairs = [(name, [row.get(name) for row in data]) for name in names]
    else:
        rows = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
        if rows.dtype.names:
            pairs = [(name, rows[name]) for name in rows.dtype.names]
        elif rows.ndim == 2:
            pairs = [
                ("", cells) for cells in (np.asarray(rows) if type(rows) is np.matrix else rows).T
            ]
        else:
            raise InputError("A table is a data frame, a dict of columns or a 2-D array.")
    titles = [_title(name) for name, _ in pairs]
    return dict(zip(unique_names(titles), (cells for _, cells in pairs), strict=True))


def with_index(data: Any, wanted: Callable[[str], bool]) -> Any:
    """A data frame, with those levels of its index that are wanted by name as columns too."""
    if not hasattr(data, "iloc"):
        return data
    frame = data.to_frame() if data.ndim == 1 else data
    names = [n for n in frame.index.names if n is not None and n not in frame and wanted(str(n))]
    return frame.reset_index(names) if names else frame


def rows_for(inputs: Collection[str], data: Any) -> Any:
    """New rows may also be one row of a data frame, or bare values of a model's only input."""
    if hasattr(data, "iloc") and data.ndim == 1 and data.name not in inputs:
        if inputs and all(name in data.index for name in inputs):
            return data.to_dict()
        if len(inputs) == 1 and data.name is None and not set(inputs) & set(data.index.names):
            return dict.fromkeys(inputs, data)
    bare = isinstance(data, list | tuple | range | np.ndarray | numbers.Real | datetime.date)
    if bare and len(inputs) == 1:
        cells = np.atleast_1d(data if isinstance(data, np.ndarray) else np.array(data, object))
        is_column = cells.shape[1:] in ((), (1,)) and not cells.dtype.names
        if is_column and not any(isinstance(cell, Mapping) for cell in cells[:1]):
            return dict.fromkeys(inputs, cells)
    return with_index(data, inputs.__contains__)


def _title(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(map(str, parts)).strip()


def plain_column(name: str, cells: Any) -> np.ndarray | Coded:
    """Numbers, datetime64 in UTC, timedelta64, or text. Booleans are text, as in a file."""
    dtype = getattr(cells, "dtype", None)
    if getattr(dtype, "name", "") == "category":
        return _coded(cells)
    if getattr(dtype, "name", "").startswith("period"):
        return np.asarray(getattr(cells, "dt", cells).to_timestamp())
    if getattr(dtype, "tz", None):
        return _from_objects(name, cells)
    if isinstance(cells, np.ma.MaskedArray):
        cells = np.where(np.ma.getmaskarray(cells), np.array(None), cells.data.astype(object))
    try:
        values = np.atleast_1d(cells)
    except ValueError:
        raise InputError(f"“{name}” must hold one value in each row.") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim > 1 or values.dtype.kind in "cV":
        raise InputError(f"“{name}” must hold one real number, date or text in each row.")
    if values.dtype.kind in "iufMm":
        return values
    if values.dtype.kind in "US" and isinstance(cells, list | tuple):
        values = np.array(cells, dtype=object).ravel()  # NumPy has written NaN as "nan".
    return _from_objects(name, values) if values.dtype.kind == "O" else _coded(values)


def _from_objects(name: str, cells: Any) -> np.ndarray | Coded:
    import pandas as pd  # Slow to import, and columns of numbers do without it.

    column = pd.Series(cells)
    kinds = set(map(type, column.dropna())) if column.dtype == object else {column.dtype.type}

    def all_are(*wanted: type) -> bool:
        return all(issubclass(kind, wanted) for kind in kinds)

    if not kinds:
        return np.full(len(column), np.nan)
    if all_are(datetime.date, np.datetime64):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy()
    if all_are(datetime.timedelta, np.timedelta64):
        return pd.to_timedelta(column).to_numpy()
    if all_are(datetime.time):
        texts = column.map(lambda time: str(time.replace(tzinfo=None)), na_action="ignore")
        return pd.to_timedelta(texts).to_numpy()
    if all_are(numbers.Real, Decimal) and not all_are(bool):
        return column.where(column.notna(), np.nan).to_numpy(float)
    try:
        return _coded(column)
    except TypeError:
        raise InputError(f"“{name}” must hold one value in each row.") from None


def _coded(cells: Any) -> Coded:
    import pandas as pd

    codes, distinct = pd.factorize(cells)
    texts = list(map(_level, distinct))
    levels = sorted(set(filter(str.strip, texts)))
    places = {level: place for place, level in enumerate(levels)}
    # The code of a missing cell is −1.
    recoded = np.array([*(places.get(text, np.nan) for text in texts), np.nan])
    return Coded(recoded[codes], tuple(levels))


def _level(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return exact(value) if isinstance(value, float) else str(value)
