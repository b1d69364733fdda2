"""Parses typed terms into expression trees."""

import functools
import math
import re
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from ridgelab.engine.errors import FormulaError
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Constant,
    Expression,
    Named,
    Negate,
    Number,
    Text,
    Variable,
    walk,
)
from ridgelab.engine.limits import (
    MAX_FORMULA_LENGTH,
    MAX_FORMULA_PARTS,
    MAX_LEVEL_LENGTH,
    MAX_NESTING,
)

PLAIN_NAME = r"[^\W\d][\w.]*"
QUOTED_NAME = r"`(?:[^`]|``)+`"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME = rf"[^\W\d{SUPERSCRIPTS}](?:[^\W{SUPERSCRIPTS}]|\.)*"
# The bounds keep a search for an unclosed quote or bracket from taking quadratic time.
_FEW = f"{{0,{MAX_LEVEL_LENGTH}}}"
_TEXT = rf""""(?:[^"]|""){_FEW}"|'(?:[^']|''){_FEW}'|“[^”]{_FEW}”"""
# A level may hold brackets of its own, as in band[(0, 5]] or size[large [EU] box].
_LEVEL = rf"\[(?:[^\[\]]|\[[^\[\]]*\]){_FEW}\]+|\[[^\]]{_FEW}\]+"
# A quote opens text only beside a comparison: elsewhere it belongs to a name, as in Owner's age.
LITERAL = rf"`[^`]*`|(?<=[=<>≤≥≠])\s*(?:{_TEXT})|(?<!\w)(?:{_TEXT})(?=\s*[=!<>≤≥≠])|{_LEVEL}"
"""A stretch in which commas, brackets and names mean nothing."""

# 2x is one factor, except after / and ^, where people read it in two ways.
_GRAMMAR = rf"""
?start: either | variable "=" either -> named
?either: both | either OR both -> logical
?both: denial | both AND denial -> logical
?denial: comparison | NOT denial -> denied
?comparison: sum | sum (COMPARE sum)+ -> compared
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary | product OVER tight -> binary
?signed: power | SIGN signed -> signed_value | number worded -> implied
?tight: power | SIGN tight -> signed_value
?power: worded | number | number POWER tight -> binary | number RAISED -> raised
?worded: atom | atom POWER tight -> binary | atom RAISED -> raised | ROOT tight -> root
?atom: subject | subject LEVEL -> level | CONSTANT -> constant | TEXT -> text | "(" either ")"
?subject: variable | NAME "(" either ("," either)* ")" -> call
variable: NAME | QUOTED
number: NUMBER

OR.2: /\|\|?|(?i:or)(?![\w.])/
AND.2: /&&?|(?i:and)(?![\w.])/
NOT.2: /!(?!=)|(?i:not)(?![\w.])/
COMPARE.2: "<=" | ">=" | "==" | "!=" | "<" | ">" | "≤" | "≥" | "≠"
SIGN: "+" | "-" | "−" | "–"
POWER.2: "^" | "**"
TIMES: "*" | "×" | "·" | "⋅"
OVER: "/" | "÷"
ROOT: "√" | "∛"
RAISED: /⁻?[{SUPERSCRIPTS}]+/
NUMBER: /{NUMBER}/
NAME: /{NAME}/
CONSTANT: /\?{NAME}/
QUOTED: /{QUOTED_NAME}/
TEXT: /{_TEXT}/
LEVEL: /{_LEVEL}/
%ignore /\s+/
"""
BRACKET_DEPTHS = {"(": 1, ")": -1}
KEYWORDS = ("and", "or", "not")
_SPELLINGS = {
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "÷": "/",
    "**": "^",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_LOWERED = str.maketrans(SUPERSCRIPTS + "⁻", "0123456789-")
_UNCLOSED = {
    "`": "this backtick is never closed.",
    "[": "this bracket is never closed.",
    "?": "a constant needs a name, as in ?tau.",
    **dict.fromkeys("\"'“", "this quote is never closed."),
}


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def named(self, name: Variable, body: Expression) -> Expression:
        return Named(name.name, body)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Binary(_SPELLINGS.get(operator, str(operator)), left, right)

    def signed_value(self, sign: Token, operand: Expression) -> Expression:
        return operand if sign == "+" else Negate(operand)

    def logical(self, left: Expression, word: Token, right: Expression) -> Expression:
        return Call(word.type.lower(), (left, right), word.start_pos or 0)

    def denied(self, word: Token, operand: Expression) -> Expression:
        return Call("not", (operand,), word.start_pos or 0)

    def compared(self, *parts: Any) -> Expression:
        """In 1 < x < 5, both comparisons must hold."""
        tests = map(self.binary, parts[::2], parts[1::2], parts[2::2])
        return functools.reduce(lambda left, right: Call("and", (left, right)), tests)

    def implied(self, number: Expression, factor: Expression) -> Expression:
        return Binary("*", number, factor)

    def raised(self, base: Expression, digits: Token) -> Expression:
        return Binary("^", base, self.number(digits))

    def root(self, sign: Token, operand: Expression) -> Expression:
        return Call("sqrt" if sign == "√" else "cbrt", (operand,), sign.start_pos or 0)

    def level(self, subject: Expression, level: Token) -> Expression:
        return Binary("==", subject, Text(level[1:-1], level.start_pos or 0))

    def constant(self, name: Token) -> Expression:
        return Constant(name[1:])

    def text(self, quoted: Token) -> Expression:
        quote = quoted[-1]
        return Text(quoted[1:-1].replace(quote + quote, quote), quoted.start_pos or 0)

    def number(self, digits: Token) -> Expression:
        value = float(digits.translate(_LOWERED))
        if math.isinf(value):
            raise OverflowError(digits.start_pos)
        return Number(value)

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
        reason = _UNCLOSED.get(error.char, f"“{error.char}” has no meaning.")
        return FormulaError(reason, text, position)
    token = getattr(error, "token", None)
    if token:
        advice = " To compare, write ==." if token == "=" else ""
        if token.type == "NAME" and re.search(r"[/÷^]\W*[\d.]+$", text[:position]):
            advice = " After / or ^, write * or brackets, as in 1 / (2x)."
        return FormulaError(f"“{token}” was not expected here.{advice}", text, position)
    unclosed = text.count("(") > text.count(")")
    reason = "a closing bracket is missing." if unclosed else "the term is not finished."
    return FormulaError(reason, text, len(text))


def split_terms(text: str) -> list[str]:
    """The terms of a feature list: its parts between commas outside brackets and quotes."""
    terms, depth, start = [], 0, 0
    for mark in re.finditer(rf"{LITERAL}|[(),]", text):
        depth += BRACKET_DEPTHS.get(mark[0], 0)
        if mark[0] == "," and depth == 0:
            terms.append(text[start : mark.start()].strip())
            start = mark.end()
    return [term for term in [*terms, text[start:].strip()] if term]
