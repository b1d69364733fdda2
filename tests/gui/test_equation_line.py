import numpy as np
from PySide6.QtWidgets import QApplication, QTextBrowser

from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.export.formats import EQUATIONS
from ridgelab.engine.task import Task
from tests.driving import settle, show
from tests.equation_cases import fit_for
from tests.support import experiment_of

X = np.arange(1.0, 9)
LINE = {"x": X, "y": 5 + 3 * X}


def test_the_equation_follows_the_model_without_moving_the_layout(window):
    place, line = window.equation.size(), window.equation.text
    show(window, experiment_of(LINE, "x"))
    assert line.shown_text == "y = 5 + 3·x"
    window.store.edit("λ", lam=8.0)
    settle(window)
    assert line.shown_text == "y = 11.75 + 1.5·x"
    show(window, fit_for("2,000 terms").experiment)
    assert line.shown_text[-3:] in ("+ …", "− …")
    assert line.fontMetrics().horizontalAdvance(line.shown_text) <= 1.02 * line.width()
    assert line.isEnabled()
    assert window.equation.size() == place


def test_markup_in_a_name_is_shown_as_typed(window):
    show(window, experiment_of({"<b>x</b>": X, "y": 2 * X}, "`<b>x</b>`"))
    assert window.equation.text.shown_text == "y = 2·<b>x</b>"


def test_each_format_can_be_copied(window):
    fit, said = show(window, experiment_of(LINE, "x")), []
    window.store.announced.connect(said.append)
    for key, action in zip(EQUATIONS, window.equation.menu.actions(), strict=False):
        action.trigger()
        settle(window)
        written = equation_as(key, fit, Task())
        assert QApplication.clipboard().text() == (written.excerpt or written.text)
        assert said[-1] == f"Copied. {written.note}"


def test_the_whole_equation_can_be_read(window):
    show(window, fit_for("2,000 terms").experiment)
    window.equation.menu.actions()[-1].trigger()
    settle(window)
    assert "x2000" in window.equation.findChild(QTextBrowser).toPlainText()
