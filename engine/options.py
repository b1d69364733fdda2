"""An option is declared once, as an annotated field of a dataclass.

The command's flags and the Python keywords both follow from those fields, and both have their
values converted here, by the field's type.
"""

import datetime
import functools
import numbers
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from ridgelab.engine.errors import InputError, suggestion

Chosen = TypeVar("Chosen")


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str = ""
    group: str = ""
    """Its heading in --help. The default is that of the field before it."""
    keyword: str = ""
    """The default is the field's name."""
    flag: str = ""
    """The default follows from the keyword."""
    parse: Callable[[str], object] | None = None
    """Applied first, to each value that comes as text or a number."""
    split_at: str = ""
    """A sign that parts several values in one text."""


@dataclass(frozen=True)
class Declared:
    """An option, with the name and type of its field."""

    name: str
    kind: Any
    option: Option

    @property
    def keyword(self) -> str:
        return self.option.keyword or self.name

    @property
    def flag(self) -> str:
        return self.option.flag or "--" + self.keyword.replace("_", "-")

    @property
    def repeatable(self) -> bool:
        return get_origin(self.kind) is tuple

    def convert(self, value: Any) -> Any:
        """Raises ValueError, with a reason for the user."""
        if not self.repeatable:
            return self._one(value, self.kind)
        if isinstance(value, Mapping):
            value = [f"{name}={item}" for name, item in value.items()]
        items = value if _is_several(value) else [value]
        if sign := self.option.split_at:
            items = sign.join(map(str, items)).split(sign) if items else []
        return tuple(self._one(item, get_args(self.kind)[0]) for item in items)

    def _one(self, value: Any, kind: Any) -> Any:
        parse = self.option.parse
        try:
            return _converted(parse(str(value)) if parse and _is_cell(value) else value, kind)
        except (ValueError, TypeError, OverflowError):
            shown = f"“{value}”" if _is_cell(value) else f"this {type(value).__name__}"
            raise ValueError(f"{shown} is not {self._wanted(kind)}") from None

    def _wanted(self, kind: Any) -> str:
        if get_origin(kind) is tuple:
            return f"of the form {self.option.metavar}"
        names = {int: "a whole number", float: "a number", bool: "True or False", str: "text"}
        plain = [name for part, name in (names | {Path: "a path"}).items() if part in _parts(kind)]
        return " or ".join([*plain, *words_of(kind)])


@functools.cache
def options_of(holder: Any) -> tuple[Declared, ...]:
    """Of a dataclass, in the order of its fields."""
    hints = get_type_hints(holder, include_extras=True)
    return tuple(
        Declared(field.name, *get_args(hints[field.name]))
        for field in fields(holder)
        if hasattr(hints[field.name], "__metadata__")
    )


def words_of(kind: Any) -> list[str]:
    """The fixed words that a value of this type can be."""
    words: list[str] = []
    for part in _parts(kind):
        if get_origin(part) is Literal:
            words += get_args(part)
        elif isinstance(part, type) and issubclass(part, Enum):
            words += [member.value for member in part]
    return words


def chosen(holder: type[Chosen], given: Mapping[str, Any], flags: bool = False) -> Chosen:
    """The dataclass, from those of the keywords that are its own. None counts as not given.

    `flags` names an option in a message as the command does.
    """
    values = {}
    for declared in options_of(cast(Any, holder)):
        if (value := given.get(declared.keyword)) is not None:
            try:
                values[declared.name] = declared.convert(value)
            except ValueError as error:
                name = declared.flag if flags else declared.keyword
                raise InputError(f"{name}: {error}.") from None
    return holder(**values)


def check_keywords(given: Iterable[str], *holders: type) -> None:
    declared = [option for holder in holders for option in options_of(holder)]
    known = [option.keyword for option in declared]
    for keyword in given:
        if keyword == "alpha":
            raise InputError("There is no option “alpha”: λ is lam, and α is learning_rate.")
        if keyword not in known:
            raise InputError(f"There is no option “{keyword}”. {suggestion(keyword, known)}")


def _parts(kind: Any) -> tuple[Any, ...]:
    if get_origin(kind) in (Union, UnionType):
        return tuple(part for part in get_args(kind) if part is not NoneType)
    return (kind,)


def _is_cell(value: Any) -> bool:
    return isinstance(value, str | numbers.Real | datetime.date | np.generic)


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _converted(value: Any, kind: Any) -> Any:
    *earlier, last = _parts(kind)
    for part in earlier:
        try:
            return _as(value, part)
        except (ValueError, TypeError):
            continue
    return _as(value, last)


def _as(value: Any, kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is tuple and parts[-1] is ...:
        return tuple(_converted(item, parts[0]) for item in value)
    if origin is tuple:
        pair = [side.strip() for side in value.rsplit("=", 1)] if isinstance(value, str) else value
        return tuple(_converted(item, part) for item, part in zip(pair, parts, strict=True))
    if kind is object:
        return value
    if kind is Path:
        return Path(os.path.expanduser(value))  # A shell leaves ~ alone after “=”.
    is_switch = isinstance(value, bool | np.bool_)
    if not _is_cell(value) or (kind is not str and is_switch != (kind is bool)):
        raise TypeError
    if origin is Literal:
        return parts[parts.index(value)]
    return operator.index(value) if kind is int and not isinstance(value, str) else kind(value)
