"""Texts as NumPy's fixed-width bytes, in UTF-8. A million of them then need no Python objects."""

import numpy as np

from ridgelab.engine.arrays import Indices

_AT_ONCE = 50_000
"""Few enough that no single call keeps the interpreter from the window for long."""
_FEW = 5_000
"""Up to this many values are numbered without pandas, whose import outlasts a small file's fit."""


def packed(texts: list[str]) -> np.ndarray:
    """None of them may hold a NUL."""
    return np.array("\0".join(texts).encode(errors="replace").split(b"\0")[: len(texts)], "S")


def unpacked(texts: np.ndarray) -> list[str]:
    """Also takes an array of strings."""
    if texts.dtype == object:
        return list(texts)
    parts = (texts[start : start + _AT_ONCE].tolist() for start in range(0, len(texts), _AT_ONCE))
    return [text for part in parts for text in b"\0".join(part).decode().split("\0")]


def as_lines(texts: np.ndarray) -> str:
    ended = np.column_stack([bytes_of(texts), np.full(len(texts), ord("\n"), np.uint8)])
    return ended.tobytes().translate(None, b"\0")[:-1].decode()


def bytes_of(texts: np.ndarray) -> np.ndarray:
    """A row for each text, padded with zeros."""
    return np.ascontiguousarray(texts).view(np.uint8).reshape(len(texts), texts.itemsize)


def factorized(texts: np.ndarray) -> tuple[Indices, np.ndarray]:
    """Each text's position among the distinct ones, and those in order of appearance."""
    if texts.dtype != object and len(texts) > _FEW:
        words = texts.astype(f"S{-(-texts.itemsize // 8) * 8}", copy=False)
        parts = bytes_of(words).view(np.uint64)
        keys = np.zeros(len(texts), np.uint64)
        for part in parts.T:
            keys ^= part
            for _ in range(2):  # Each bit must reach all others before the next part comes in.
                keys *= np.uint64(0x9E3779B97F4A7C15)
                keys ^= keys >> np.uint64(32)
        codes, distinct = numbered(keys)
        witnesses = np.empty(len(distinct), np.intp)
        witnesses[codes] = np.arange(len(codes))
        if np.array_equal(parts[witnesses[codes]], parts):  # Unless two texts share a key.
            return codes, texts[witnesses]
    codes, distinct = numbered(texts.astype(object))
    return codes, distinct.astype(texts.dtype)


def numbered(values: np.ndarray) -> tuple[Indices, np.ndarray]:
    """As `pandas.factorize`: NaN has the position −1."""
    if len(values) > _FEW:
        import pandas as pd

        return pd.factorize(values)
    places: dict[object, int] = {}
    codes = [places.setdefault(v, len(places)) if v == v else -1 for v in values.tolist()]
    return np.array(codes, np.intp), np.array(list(places), values.dtype)
