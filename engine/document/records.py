"""Dataclasses to JSON values and back. Annotations decide what is built; the file never does."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Any, TypeAlias, Union, get_args, get_origin, get_type_hints

import numpy as np

Converters: TypeAlias = Mapping[str, Callable[[Any], Any]]
"""By field name: for values that are kept elsewhere, and stand in the record as a number."""


def to_plain(value: Any, converters: Converters) -> Any:
    if is_dataclass(value):
        items = ((name, getattr(value, name)) for name in _annotations(value.__class__))
        return {
            name: converters[name](item) if name in converters else to_plain(item, converters)
            for name, item in items
        }
    if isinstance(value, tuple):
        return [to_plain(item, converters) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def from_plain(plain: Any, wanted: Any, converters: Converters) -> Any:
    """Raises ValueError or TypeError unless `plain` is just what the annotation `wanted` says."""
    origin, parts = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        for part in parts:
            try:
                return from_plain(plain, part, converters)
            except (ValueError, TypeError):
                continue
    elif origin is tuple and isinstance(plain, list):
        kinds = parts[:1] * len(plain) if parts[-1] is ... else parts
        return tuple(from_plain(*pair, converters) for pair in zip(plain, kinds, strict=True))
    elif is_dataclass(wanted) and isinstance(plain, dict):
        return _record(plain, wanted, converters)
    elif isinstance(wanted, type) and issubclass(wanted, Enum):
        return wanted(plain)
    elif wanted is float:
        if type(plain) in (int, float) and math.isfinite(plain):
            return float(plain)
    elif wanted in (NoneType, bool, int, str) and type(plain) is wanted:
        return plain
    raise ValueError("a setting has the wrong type")


def _record(plain: dict[str, Any], kind: Any, converters: Converters) -> Any:
    """A field that is left out takes its default, so that earlier files keep opening."""
    annotations, values = _annotations(kind), {}
    for name, item in plain.items():
        if name not in annotations:
            raise ValueError(f"“{name}” is not a setting that this version knows")
        convert = converters.get(name)
        values[name] = convert(item) if convert else from_plain(item, annotations[name], converters)
    return kind(**values)


@functools.cache
def _annotations(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.init}
