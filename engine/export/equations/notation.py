"""What the printers for people share: mathematical notation, in the user's own names."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence

from ridgelab.engine.export.equations.printer import Printed, Printer
from ridgelab.engine.export.equations.tree import Node, Sum, Summand, leaves
from ridgelab.engine.features.expression import (
    Binary,
    Bumps,
    Call,
    Expression,
    Indicator,
    Named,
    Negate,
    Number,
    Spline,
    Variable,
    columns_of,
    is_condition,
    walk,
)
from ridgelab.engine.features.printing import ATOM, POWER, PRODUCT, SUM
from ridgelab.engine.model.model import Model
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.wording import counted, exact, listed


class Notation(Printer):
    pi: str
    cross: str
    comparisons: Mapping[str, str]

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

    def comparison(self, operator: str, left: Expression, right: Expression) -> str:
        return f"[{self.text(left)} {self.comparisons[operator]} {self.text(right)}]"

    def spline(self, spline: Spline) -> Printed:
        kind = "a repeating" if spline.periodic else "a"
        curve = f"{kind} cubic spline of {counted(len(spline.pieces), 'piece')} in "
        return self.words(curve) + self.text(spline.argument), SUM

    def bumps(self, bumps: Bumps) -> Printed:
        surface = f"a sum of {counted(len(bumps.weights), 'bump')} in "
        return self.words(surface + listed(columns_of(bumps), 8)), SUM

    def power(self, base: Expression, exponent: Expression) -> Printed:
        return self.raised(self.text(base, ATOM), self.text(exponent)), POWER

    def call(self, function: str, arguments: Sequence[Expression]) -> Printed:
        if function == "sqrt":
            return self.root(arguments[0])
        inside = ", ".join(map(self.text, arguments))
        return f"|{inside}|" if function == "abs" else f"{self.function(function)}({inside})", ATOM

    def omits_one(self, part: Summand) -> bool:
        return abs(part.coefficient) == 1

    def unsigned(self, part: Summand) -> str:
        match part.factors:
            case (Binary("/", Number(1.0), below),):
                return self.quotient(Number(abs(part.coefficient)), below)[0]
        return super().unsigned(part)

    def printed(self, node: Node) -> Printed:
        match node:
            case Number(_, word) if word:
                return self.words(word), ATOM
            case Negate(Binary("^") | Call() as operand):
                return self.negative + self.text(operand), SUM
        return super().printed(node)

    def lines(self, model: Model, tree: Sum) -> list[str]:
        """The equation, then what its named terms mean and how to undo a transformed target."""
        schema, target = model.schema, model.schema.target
        lines = [self.headline(model, tree)]
        parts = [part for leaf in [target, *self.shown(tree)] for part, _ in walk(leaf)]
        definitions = {part.name: part.body for part in parts if isinstance(part, Named)}
        for name, body in definitions.items():
            lines.append(f"{self.words('where ')}{self.variable(name)} = {self.text(body)}")
        if units := schema.original_units:
            undone = self.text(units.undo(Variable("ŷ")))
            lines.append(
                f"{self.variable(units.column)} = {undone}{self.words(', where ')}"
                f"{self.variable('ŷ')} = {self.text(target)}"
            )
        used = dict.fromkeys(part.name for part in parts if isinstance(part, Variable))
        columns = [schema.table.by_name[name] for name in used]
        measures = {
            "in days since 1970-01-01": [c.name for c in columns if c.kind is Kind.DATE],
            "in seconds": [c.name for c in columns if c.clock],
            "as a fraction, 0.12 for 12%": [
                c.name for c in columns if c.unit == "%" and c.scale < 1
            ],
        }
        lines += [
            self.words(f"with {listed(names)} {how}") for how, names in measures.items() if names
        ]
        return lines

    def headline(self, model: Model, tree: Sum) -> str:
        target, classes = model.schema.target, model.loss.classes
        if not classes:
            return f"{self.text(target)} = {self.text(tree)}"
        event = self.text(target)
        # A test is printed in square brackets, which P( ) replaces.
        event = event[1:-1] if is_condition(target) else event + self.words(f" = {classes[1]}")
        return (
            f"{self.words('P')}({event}) = {self.text(model.loss.inverse_link_of(Variable('h')))}"
            f"{self.words(', with ')}{self.variable('h')} = {self.text(tree)}"
        )

    def shown(self, tree: Sum) -> list[Expression]:
        return list(leaves(tree))
