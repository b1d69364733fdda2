"""The names that a term can use: a table's columns, and the terms named before it."""

import functools
import re
from collections.abc import Collection

from ridgelab.engine.features.expression import (
    CATEGORY,
    POLY,
    Binary,
    Call,
    Expression,
    Named,
    Number,
    Variable,
    calls_of,
    walk,
)
from ridgelab.engine.features.grammar import NUMBER, SUPERSCRIPTS
from ridgelab.engine.features.usable_columns import why_unusable
from ridgelab.engine.tables.table import Kind, Table, match_name
from ridgelab.engine.wording import exact


class Names:
    def __init__(self, table: Table, reserved: Collection[str]) -> None:
        self.table, self._reserved = table, reserved
        self.terms: dict[str, Named] = {}

    @property
    def known(self) -> list[str]:
        return [*self.table.by_name, *self.terms]

    def __contains__(self, name: str) -> bool:
        return name in self.terms or name in self.table.by_name

    def find(self, typed: str) -> str | None:
        """The name as it is known, forgiving letter case."""
        name = typed if typed in self else match_name(typed, self.known)
        # Loose matching takes x² for x2, which is another column altogether.
        if name and any(digit in typed and digit not in name for digit in SUPERSCRIPTS):
            return None
        return name

    def meaning(self, name: str) -> Expression:
        if name in self.terms:
            return self.terms[name]
        is_text = self.table.by_name[name].kind is Kind.TEXT
        return Call(CATEGORY, (Variable(name),)) if is_text else Variable(name)

    @functools.cached_property
    def usable(self) -> tuple[Expression, ...]:
        """What `all` stands for."""
        columns = (column for column in self.table.columns if column.name not in self._reserved)
        return tuple(self.meaning(column.name) for column in columns if not why_unusable(column))

    def text_column(self, typed: Expression) -> Variable | None:
        name = self.find(typed.name) if isinstance(typed, Variable) else None
        column = self.table.by_name.get(name or "")
        return Variable(column.name) if column and column.kind is Kind.TEXT else None

    def column_numbered(self, value: float) -> str | None:
        numbers = (name for name in self.table.by_name if re.fullmatch(NUMBER, name))
        return next((name for name in numbers if float(name) == value), None)


def numbers_naming_columns(table: Table, *expressions: Expression) -> list[str]:
    """The columns, such as 2010, whose names stand as numbers. Powers and degrees are no such."""
    parts = [part for expression in expressions for part, _ in walk(expression)]
    powers = [part.right for part in parts if isinstance(part, Binary) and part.operator == "^"]
    degrees = [call.arguments[-1] for call in calls_of(POLY, *expressions)]
    counts = set(map(id, [*powers, *degrees]))
    names = (exact(p.value) for p in parts if isinstance(p, Number) and id(p) not in counts)
    return list(dict.fromkeys(name for name in names if name in table.by_name))
