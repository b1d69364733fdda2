"""Whole jobs, from a file to a conclusion, in a few clicks each."""

import re

from PySide6.QtWidgets import QFileDialog
from pytest import approx

from ridgelab.gui.dialogs.figure import FigureDialog
from tests.driving import click, menu_action, open_tab, pick, pick_columns, settle, type_into


def test_a_load_cell_is_calibrated_read_and_drawn(window, reference, tmp_path):
    window.opening.open_path(reference / "curves/load-cell.csv")
    assert settle(window).experiment.target == "output_mV_V"
    click(window.builder.weigh)
    assert settle(window).experiment.weights == "sigma"
    assert window.stage.verdict.badge.text == "Outliers"
    click(window.stage.verdict.remedy)
    assert settle(window).solver.loss.name == "huber"

    predict = open_tab(window, "Predict")
    type_into(predict.goal, "1.2")
    settle(window)
    answer = predict.solutions.toPlainText().partition("load_N")[2].replace("95%", "")
    load, low, high = map(float, re.findall(r"\d+\.\d+", answer)[:3])
    true_load = 300.858  # The root of 0.002 + 0.004·load − 6e-8·load² = 1.2.
    assert low < true_load < high and high - low < 2
    assert load == approx(true_load, abs=0.2)

    menu_action(window, "Figure for paper…").trigger()
    dialog = window.findChild(FigureDialog)
    pick(dialog.preset, "One column")
    assert dialog.parts["error_bars"].isChecked()
    click(dialog.buttons["svg"])
    chooser = dialog.findChild(QFileDialog)
    chooser.fileSelected.emit(str(tmp_path / "cell.svg"))
    chooser.reject()
    settle(window)
    assert "load_N" in (tmp_path / "cell.svg").read_text(encoding="utf-8")


def test_ames_gives_its_chief_inputs_and_a_test_error_in_dollars(window, reference):
    window.opening.open_path(reference / "books/AmesHousing.txt")
    assert settle(window).experiment.target == "SalePrice"
    open_tab(window, "Data")
    click(window.table_footer.ignore)
    pick_columns(window, "Order", "PID")
    pick(window.sidebar.validation.test, "20% of the rows")
    click(window.suggest)
    settle(window)
    click(next(iter(window.suggest.dialog.buttons.values())))
    fit = settle(window)
    assert not {"Order", "PID"} & set(fit.design.inputs)

    ranking = open_tab(window, "What matters").list
    assert "Overall Qual" in [ranking.item(row).text() for row in range(5)]
    name, rmse, _ = window.sidebar.validation.scores.rows[-1]
    assert (name, rmse) == ("test", f"{fit.test.rmse:,.0f}")
    assert 15_000 < fit.test.rmse < 35_000
