"""What the printers for people share: mathematical notation, in the user's own names."""

import math
from abc import abstractmethod
from collections.abc import Sequence

from ridgelab.engine.design.design import Design
from ridgelab.engine.export.equations.printer import Printed, Printer
from ridgelab.engine.export.equations.tree import Node, Sum, Summand, leaves
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Named,
    Negate,
    Variable,
    walk,
)
from ridgelab.engine.features.printing import ATOM, POWER, PRODUCT, SUM
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.wording import exact, listed


class Notation(Printer):
    pi: str
    cross: str

    @abstractmethod
    def words(self, text: str) -> str:
        """Any text, upright and escaped."""

    @abstractmethod
    def raised(self, base: str, exponent: str) -> str: ...

    @abstractmethod
    def function(self, name: str) -> str: ...

    @abstractmethod
    def root(self, operand: Expression) -> Printed: ...

    def number(self, value: float) -> Printed:
        if value == math.pi:
            return self.pi, ATOM
        digits, _, exponent = exact(value).partition("e")
        if not exponent:
            return digits, ATOM
        decade = self.raised("10", str(int(exponent)).replace("-", self.negative))
        return (decade, POWER) if digits == "1" else (digits + self.cross + decade, PRODUCT)

    def named(self, named: Named) -> Printed:
        return self.variable(named.name), ATOM

    def indicator(self, indicator: Indicator) -> str:
        return f"[{self.variable(indicator.column)}{self.words(' = ' + indicator.level)}]"

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return self.raised(self.text(base, ATOM), self.text(exponent)), POWER

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        if function == "sqrt":
            return self.root(arguments[0])
        inside = ", ".join(map(self.text, arguments))
        return f"|{inside}|" if function == "abs" else f"{self.function(function)}({inside})", ATOM

    def omits_one(self, part: Summand) -> bool:
        return abs(part.coefficient) == 1

    def printed(self, node: Node) -> Printed:
        match node:
            case Negate(Binary("^") | Call() as operand):
                return self.negative + self.text(operand), SUM
        return super().printed(node)

    def lines(self, design: Design, tree: Sum) -> list[str]:
        """The equation, then what its named terms mean and how to undo a transformed target."""
        target = design.target
        lines = [f"{self.text(target)} = {self.text(tree)}"]
        parts = [part for leaf in [target, *self.shown(tree)] for part, _ in walk(leaf)]
        definitions = {part.name: part.body for part in parts if isinstance(part, Named)}
        for name, body in definitions.items():
            lines.append(f"{self.words('where ')}{self.variable(name)} = {self.text(body)}")
        if units := design.schema.original_units:
            undone = self.text(units.undo(Variable("ŷ")))
            lines.append(
                f"{self.variable(units.column)} = {undone}{self.words(', where ')}"
                f"{self.variable('ŷ')} = {self.text(target)}"
            )
        by_name = design.table.by_name
        used = (part.name for part in parts if isinstance(part, Variable))
        if dates := [name for name in dict.fromkeys(used) if by_name[name].kind is Kind.DATE]:
            lines.append(self.words(f"with {listed(dates)} in days since 1970-01-01"))
        return lines

    def shown(self, tree: Sum) -> list[Expression]:
        return list(leaves(tree))
