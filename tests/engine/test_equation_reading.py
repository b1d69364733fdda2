"""The equations that people read: on screen and in LaTeX."""

import html
import re

import numpy as np
import pytest

from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.export.equations.rich_text import typeset
from ridgelab.engine.export.formats import EQUATIONS
from ridgelab.engine.export.probing import probed
from ridgelab.engine.task import Task
from tests.equation_cases import HOSTILE_LEVELS, HOSTILE_NAMES, YEARS, fit_for, wiggle
from tests.support import fit_of, predictions

X = np.arange(1.0, 6)
ONE_INPUT = ["years, poly", "years, literal", "years, no intercept", "timestamps", "dates"]
ONE_INPUT += ["years, literal, λ 1", "degree 40", "tiny inputs"]


def as_text(markup):
    text = re.sub(r"<sup>(.*?)</sup>", r"^\1", markup.replace("<br>", "\n"))
    return html.unescape(re.sub(r"</?i>", "", text)).replace("\xa0", " ")


def copied_by_hand(equation, x):
    """The right-hand side, typed into Python sign for sign."""
    typed = equation.split("=")[1].translate(str.maketrans("·×−", "**-")).replace("^", "**")
    return eval(" ".join(typed.split()), {"x": x})  # noqa: S307


def from_latex(text):
    text = re.sub(r"\\text\{\\itshape (\w+)\}", r"\1", re.search(r"\$(.*?)\$", text, re.S)[1])
    text = text.replace(r"{\times}", "×").replace(r"\cdot", "·").replace("}{", ")/(")
    return text.replace(r"\frac", "").replace("{", "(").replace("}", ")")


@pytest.mark.parametrize(
    ("y", "features", "expected"),
    [
        (5 + 3 * X, "x", "y = 5 + 3·x"),
        (3 + 2 * X**2, "x^2", "y = 3 + 2·x^2"),
        (1 - X + 0.5 * X**2, "poly(x, 2)", "y = 1 − x + 0.5·x^2"),
        (2 * (X - 273.15) ** 2, "(x - 273.15)^2", "y = 2·(x − 273.15)^2"),
        (7 + 2 / X, "speed = 1 / x", "y = 7 + 2·speed\nwhere speed = 1/x"),
        (X, "", "y = 3"),
    ],
)
def test_plain_equations_read_plainly(y, features, expected):
    assert as_text(typeset(probed(fit_of({"x": X, "y": y}, features)), Task()).text) == expected


@pytest.mark.parametrize(
    ("case", "start"),
    [
        (
            "smooth",
            r"y = \S+ \+ smooth\(x\)\nwhere smooth\(x\) = a cubic spline of \d+ pieces in x$",
        ),
        ("logistic", r"P\(dear = 1\) = 1/\(1 \+ exp\(−h\)\), with h = "),
        ("logistic on text", r"P\(sale = quick\) = 1/"),
        ("logistic on a test", r"P\(y > 290\) = 1/"),
    ],
)
def test_smooths_and_probabilities_read_briefly(case, start):
    assert re.match(start, as_text(typeset(probed(fit_for(case)), Task()).text))


@pytest.mark.parametrize("key", ["excel", "python", "c", "latex"])
def test_a_term_that_the_lasso_removed_is_left_out(key):
    noise = np.array([1, -1, 0, -1, 1])
    columns = {"x": X, "z": noise + 9, "y": 3 * X + noise}
    kept, removed = (fit_of(columns, "x, tanh(z - 9)", lam=lam, l1=1.0) for lam in (0.1, 9.0))
    assert "tanh" in equation_as(key, kept, Task()).text.lower()
    assert "tanh" not in equation_as(key, removed, Task()).text.lower()


def test_the_rounded_equation_still_gives_the_last_point():
    fit = fit_of({"x": 100 * X, "y": [35, 185, 575, 1325, 2555]}, "poly(x, 3)")
    formula = equation_as("excel", fit, Task()).text
    copies = [
        as_text(typeset(probed(fit), Task()).text),
        from_latex(equation_as("latex", fit, Task()).text),
        "=" + formula.split(",")[1].replace("A2", "x"),
    ]
    assert [copied_by_hand(copy, 500) for copy in copies] == pytest.approx([2555] * 3, abs=1e-8)


@pytest.mark.parametrize("case", ONE_INPUT)
def test_what_is_shown_reproduces_the_curve_as_closely_as_it_says(case):
    fit = fit_for(case)
    x, y = (column.values for column in fit.design.table.columns)
    screen, latex = typeset(probed(fit), Task()), equation_as("latex", fit, Task())
    for written, text, share in (
        (screen, as_text(screen.text).splitlines()[0], 1e-4),
        (latex, from_latex(latex.text), 1e-8),
    ):
        largest = np.abs(copied_by_hand(text, x) - predictions(fit)).max()
        assert largest <= share * y.std()
        assert largest <= 1.01 * written.difference + 1e-11


def test_plain_powers_give_way_only_when_they_must():
    forms = [
        equation_as("python", fit_of(wiggle(YEARS), f"poly(x, {degree})"), Task()).note.split(":")[
            0
        ]
        for degree in (2, 9)
    ]
    assert forms == ["Plain form", "Centred, nested form"]


@pytest.mark.parametrize("key", EQUATIONS)
def test_a_fit_that_stopped_short_says_so(key):
    fit = fit_for("stopped short")
    assert "θ at step 5, not the minimum" in equation_as(key, fit, Task()).note


def test_names_and_levels_stay_text_in_html():
    markup = typeset(probed(fit_for("hostile")), Task()).text
    assert set(re.findall(r"</?(\w+)", markup)) <= {"i", "sup", "br"}
    assert all(text in as_text(markup) for text in HOSTILE_NAMES + sorted(HOSTILE_LEVELS)[1:])


def test_a_long_equation_is_cut_short_only_on_request():
    fit = fit_for("2,000 terms")
    assert "x2000" in typeset(probed(fit), Task()).text
    start = typeset(probed(fit), Task(), most_terms=10)
    assert start.text.count("<i>x") == 9
    assert start.text.endswith("…")
