import numpy as np

from tests.driving import pick, settle, show, type_into
from tests.equation_cases import fit_for
from tests.support import experiment_of

X = np.arange(1.0, 9)
LINE = {"x": X, "y": 5 + 3 * X}


def predicting(window, experiment):
    window.views.open("Predict")
    show(window, experiment)
    return window.views["Predict"]


def test_typing_an_input_gives_its_prediction(window):
    view = predicting(window, experiment_of(LINE, "x"))
    for typed, shown in {
        "2": "y = 11\n95% for a new row: 11 to 11",
        "20": "y = 65\n⚠ Extrapolation: x is outside",
        "<b>": "x must be a number, not “<b>”.",
        "": "y = 20\n",
    }.items():
        type_into(view.form.cellWidget(0, 1), typed)
        settle(window)
        assert view.prediction.toPlainText().startswith(shown)


def test_solving_uses_the_chosen_level_and_units(window):
    kind = np.resize(["a", "b"], 8)
    columns = {"x": X, "kind": kind, "y": 2.0 ** (X + 3 * (kind == "b"))}
    view = predicting(window, experiment_of(columns, "x, kind", "log2(y)"))
    type_into(view.goal, "32")
    settle(window)
    assert view.solutions.toPlainText() == "y = 32 at x = 5."
    pick(view.form.cellWidget(1, 1), "b")
    settle(window)
    assert view.solutions.toPlainText() == "y = 32 at x = 2."
    pick(view.goal_name, "log2(y)")
    settle(window)
    assert view.solutions.toPlainText().startswith("No x from -0.75 to 9.75 gives log2(y) = 32")


def test_typed_inputs_outlive_a_change_of_terms(window):
    view = predicting(window, experiment_of(LINE, "x"))
    type_into(view.form.cellWidget(0, 1), "2")
    show(window, experiment_of(LINE, ""))
    assert view.prediction.toPlainText().startswith("y = 18.5\n")
    assert not view.goal.isEnabled()
    show(window, experiment_of(LINE, "poly(x, 2)"))
    assert view.prediction.toPlainText().startswith("y = 11\n")


def test_the_last_of_many_inputs_can_be_reached(window):
    view = predicting(window, fit_for("2,000 terms").experiment)
    view.form.scrollToBottom()
    type_into(view.form.cellWidget(1999, 1), "0")
    settle(window)
    assert "x2000 is outside the fitted range" in view.prediction.toPlainText()
