"""A LaTeX document that holds the equation. TeX breaks its lines, however long it is."""

import unicodedata

from ridgelab.engine.export.equations.choosing import Precision, choose
from ridgelab.engine.export.equations.notation import Notation
from ridgelab.engine.export.equations.printer import Printed
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.expression import Expression
from ridgelab.engine.features.printing import POWER
from ridgelab.engine.fit import Fit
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
    }
)
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_FUNCTIONS = {"log10": r"\log_{10}", "log2": r"\log_{2}"}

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

    def words(self, text: str) -> str:
        return rf"\text{{{_escaped(text)}}}"

    def variable(self, name: str) -> str:
        return rf"\text{{\itshape {_escaped(name)}}}"

    def raised(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def function(self, name: str) -> str:
        return _FUNCTIONS.get(name, "\\" + name)

    def root(self, operand: Expression) -> Printed:
        return rf"\sqrt{{{self.text(operand)}}}", POWER

    def quotient(self, above: Expression, below: Expression) -> Printed:
        return rf"\frac{{{self.text(above)}}}{{{self.text(below)}}}", POWER


def write(fit: Fit, task: Task) -> Written:
    equation = choose(fit, Precision(range(4, 18)), task)
    lines = _LatexPrinter().lines(fit.design, equation.tree)
    body = "\n\n".join(rf"\hangindent=2em $\displaystyle {line}$" for line in lines)
    excerpt = f"\\begin{{flushleft}}\n{body}\n\\end{{flushleft}}\n"
    unusual = sorted(character for character in set(body) if not character.isascii())
    fallbacks = "".join(f"\\fallback{{{one}}}{{{ord(one):04X}}}\n" for one in unusual)
    document = (
        f"{_PREAMBLE}{_FALLBACK * bool(unusual)}{fallbacks}\\begin{{document}}\n{excerpt}\n"
        f"\\noindent{{\\small {_escaped(equation.note)}}}\n\\end{{document}}\n"
    )
    return equation.written(document, excerpt)
