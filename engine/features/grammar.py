"""Parses typed terms into expression trees."""

import functools
import math
import re
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from ridgelab.engine.errors import FormulaError
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Named,
    Negate,
    Number,
    Variable,
    walk,
)
from ridgelab.engine.limits import MAX_FORMULA_LENGTH, MAX_FORMULA_PARTS, MAX_NESTING

PLAIN_NAME = r"[^\W\d][\w.]*"
QUOTED_NAME = r"`(?:[^`]|``)+`"

_GRAMMAR = rf"""
?start: sum | variable "=" sum -> named
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> signed_value
?power: atom | atom POWER signed -> binary
?atom: variable | NUMBER -> number | NAME "(" sum ("," sum)* ")" -> call | "(" sum ")"
variable: NAME | QUOTED

SIGN: "+" | "-" | "−"
POWER.2: "^" | "**"
TIMES: "*" | "/" | "×" | "·" | "÷"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /{PLAIN_NAME}/
QUOTED: /{QUOTED_NAME}/
%ignore /\s+/
"""
_SPELLINGS = {"−": "-", "×": "*", "·": "*", "÷": "/", "**": "^"}


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def named(self, name: Variable, body: Expression) -> Expression:
        return Named(name.name, body)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Binary(_SPELLINGS.get(operator, str(operator)), left, right)

    def signed_value(self, sign: Token, operand: Expression) -> Expression:
        return operand if sign == "+" else Negate(operand)

    def number(self, digits: Token) -> Expression:
        if math.isinf(float(digits)):
            raise OverflowError(digits.start_pos)
        return Number(float(digits))

    def call(self, name: Token, *arguments: Expression) -> Expression:
        return Call(name.lower(), arguments, name.start_pos or 0)

    def variable(self, name: Token) -> Expression:
        bare = name[1:-1].replace("``", "`") if name.type == "QUOTED" else str(name)
        return Variable(bare, name.start_pos or 0)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """One term, with its names not yet looked up."""
    if len(text) > MAX_FORMULA_LENGTH:
        reason = f"a term can be at most {MAX_FORMULA_LENGTH:,} characters long."
        raise FormulaError(reason, text, MAX_FORMULA_LENGTH)
    try:
        expression = cast(Expression, _parser().parse(text))
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    except OverflowError as error:
        raise FormulaError("this number is too large.", text, error.args[0]) from None
    check_size(expression, text)
    return expression


def check_size(expression: Expression, text: str) -> None:
    for count, (_, depth) in enumerate(walk(expression), 1):
        if depth > MAX_NESTING:
            raise FormulaError(f"a term can nest at most {MAX_NESTING} deep.", text, 0)
        if count > MAX_FORMULA_PARTS:
            raise FormulaError(f"a term can have at most {MAX_FORMULA_PARTS:,} parts.", text, 0)


def _explained(error: UnexpectedInput, text: str) -> FormulaError:
    position = error.pos_in_stream or 0
    if isinstance(error, UnexpectedCharacters):
        unclosed = error.char == "`"
        reason = "this backtick is never closed." if unclosed else f"“{error.char}” has no meaning."
        return FormulaError(reason, text, position)
    token = getattr(error, "token", None)
    if token:
        return FormulaError(f"“{token}” was not expected here.", text, position)
    unclosed = text.count("(") > text.count(")")
    reason = "a closing bracket is missing." if unclosed else "the term is not finished."
    return FormulaError(reason, text, len(text))


def split_terms(text: str) -> list[str]:
    """The terms of a feature list: its parts between commas outside brackets and backticks."""
    terms, depth, start = [], 0, 0
    for mark in re.finditer(r"`[^`]*`|[(),]", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and depth == 0:
            terms.append(text[start : mark.start()].strip())
            start = mark.end()
    return [term for term in [*terms, text[start:].strip()] if term]
