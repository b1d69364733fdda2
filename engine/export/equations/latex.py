"""A LaTeX document that holds the equation. TeX breaks its lines, however long it is."""

import unicodedata
from collections.abc import Iterable

from ridgelab.engine.export.equations.choosing import Precision, ProbedModel, choose
from ridgelab.engine.export.equations.notation import Notation
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Bumps, Expression, Number, Spline
from ridgelab.engine.features.printing import ATOM, POWER
from ridgelab.engine.task import Task

_ESCAPES = (
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: sign + "{}" for sign in "<>,!?"}  # Doubled or paired, these would join into one.
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        "−": r"\ensuremath{-}",
        "√": r"\ensuremath{\surd}",
    }
    | {sign: rf"\ensuremath{{_{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_FUNCTIONS = {"log10": r"\log_{10}", "log2": r"\log_{2}", "atan": r"\arctan"}
_FUNCTIONS |= {
    name: "\\" + name for name in ("log", "exp", "sin", "cos", "tan", "tanh", "min", "max")
}
_COMPARISONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath}
\pagestyle{empty}
"""
_FALLBACK = r"""% A character that pdfLaTeX has no glyph for is shown as its code point.
\newcommand\fallback[2]{\ifdefined\DeclareUnicodeCharacter\ifcsname u8:\detokenize{#1}\endcsname
  \else\DeclareUnicodeCharacter{#2}{[U+#2]}\fi\fi}
"""


def _escaped(text: str) -> str:
    def one(character: str) -> str:
        if character in _GREEK:
            name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
            return rf"\ensuremath{{\{name.title() if character.isupper() else name}}}"
        return _ESCAPES.get(character, character) if character.isprintable() else " "

    escaped = "".join(map(one, unicodedata.normalize("NFC", text)))
    return escaped.replace(",{} ", ", ").replace("--", "-{}-{}")


class _LatexPrinter(Notation):
    plus, minus, times = "\n  + ", "\n  - ", r" \cdot "
    pi, cross = r"\pi", r"{\times}"
    comparisons = _COMPARISONS

    def __init__(self) -> None:
        self.tables: list[str] = []
        """The lines that define the smooths printed so far."""
        self._smooths = 0

    def words(self, text: str) -> str:
        return rf"\text{{{_escaped(text)}}}"

    def variable(self, name: str) -> str:
        return rf"\text{{\itshape {_escaped(name)}}}"

    def raised(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def function(self, name: str) -> str:
        return _FUNCTIONS.get(name, rf"\operatorname{{{name}}}")

    def root(self, operand: Expression) -> Printed:
        return rf"\sqrt{{{self.text(operand)}}}", POWER

    def quotient(self, above: Expression, below: Expression) -> Printed:
        return rf"\frac{{{self.text(above)}}}{{{self.text(below)}}}", POWER

    def spline(self, spline: Spline) -> Printed:
        argument, name = self.text(spline.argument), self._new_function()
        beyond = "repeats" if spline.periodic else "is level"
        self.tables.append(
            rf"{name}(u) = a + br + cr^2 + dr^3, \allowbreak\ r = \frac{{u - k}}{{k' - k}}"
            + self.words(f", and {beyond} past its ends. Each piece has ")
            + "k, k', a, b, c, d:"
        )
        ends = zip(spline.knots[:-1], spline.knots[1:], strict=True)
        self.tables += [
            self._row([*pair, *cubic]) for pair, cubic in zip(ends, spline.pieces, strict=True)
        ]
        return f"{name}({argument})", ATOM

    def bumps(self, bumps: Bumps) -> Printed:
        arguments, name = (
            r",\allowbreak ".join(map(self.text, bumps.arguments)),
            self._new_function(),
        )
        self.tables.append(
            rf"{name}(u) = \sum w (1 + \lVert u - c \rVert) \exp(-\lVert u - c \rVert)"
            + self.words(". Each bump has ")
            + "w, c:"
        )
        self.tables += [
            self._row([w, *c]) for w, c in zip(bumps.weights, bumps.centres, strict=True)
        ]
        return f"{name}({arguments})", ATOM

    def _new_function(self) -> str:
        self._smooths += 1
        return f"f_{{{self._smooths}}}"

    def _row(self, values: Iterable[float]) -> str:
        return r",\allowbreak\ ".join(self.text(Number(float(value))) for value in values)


def write_latex(probed: ProbedModel, task: Task) -> Written:
    equation = choose(probed, Precision(range(4, 18)), task)
    printer = _LatexPrinter()
    lines = printer.lines(probed.model, equation.tree) + printer.tables
    body = "\n\n".join(rf"\hangindent=2em $\displaystyle {line}$" for line in lines)
    excerpt = f"\\begin{{flushleft}}\n{body}\n\\end{{flushleft}}\n"
    unusual = sorted(character for character in set(body) if not character.isascii())
    fallbacks = "".join(f"\\fallback{{{one}}}{{{ord(one):04X}}}\n" for one in unusual)
    document = (
        f"{_PREAMBLE}{_FALLBACK if unusual else ''}{fallbacks}\\begin{{document}}\n{excerpt}\n"
        f"\\noindent{{\\small {_escaped(equation.note)}}}\n\\end{{document}}\n"
    )
    return equation.written(document, excerpt)
