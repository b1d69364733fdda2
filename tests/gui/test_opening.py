import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from ridgelab.engine.experiment import features_from
from ridgelab.engine.tables.edits import with_rows_toggled
from ridgelab.gui.dialogs.import_options import ImportOptions
from tests.driving import LEFT, click, open_tab, pick, settle, wait_until


def opened(window, tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_text(text)
    window.opening.open_path(path)
    settle(window)
    return path


def answer(window, text):
    wait_until(lambda: any(box.isVisible() for box in window.findChildren(QMessageBox)))
    (box,) = (box for box in window.findChildren(QMessageBox) if box.isVisible())
    click(next(button for button in box.buttons() if text in button.text()))
    return settle(window).design.table


def test_the_window_asks_only_about_columns_in_use(window, tmp_path):
    opened(window, tmp_path, "d;x;y\n01/02/2024;1;1,250\n05/02/2024;2;2,250\n03/02/2024;4;3,250\n")
    assert list(answer(window, "comma marks").column("y").values) == [1.25, 2.25, 3.25]
    window.store.edit("Add", features=features_from("d"))
    day = answer(window, "day first").column("d")
    assert day.describe(day.values[0]) == "2024-02-01"
    assert window.store.experiment.features == features_from("d")


def test_reload_keeps_the_model_and_a_failure_keeps_everything(window, tmp_path):
    path = opened(window, tmp_path, "x,y\n1,2\n2,4\n3,7\n")
    window.store.edit("λ", lam=2.0)
    path.write_text("x,y\n1,2\n2,4\n3,7\n4,9\n")
    window.opening.reload()
    before = settle(window).experiment
    assert (before.table.row_count, before.lam) == (4, 2.0)
    path.write_text("")
    window.opening.reload()
    assert settle(window).experiment is before


def test_options_for_pasted_cells(window):
    QApplication.clipboard().setText("x\tk\ty\n1\t1\t2\n2\t2\t-200\n3\t1\t7\n")
    window.opening.paste()
    settle(window)
    window.opening.change_options()
    dialog = window.findChild(ImportOptions)
    settle(window)
    QTest.keyClicks(dialog.missing, "-200")
    pick(dialog.column, "k")
    pick(dialog.type, "Text")
    settle(window)
    assert "1 missing" in dialog.cells.table_model.contents.summaries[2]
    click(dialog.ok)
    table = settle(window).design.table
    np.testing.assert_equal(table.column("y").values, [2, np.nan, 7])
    assert table.column("k").levels == ("1", "2")


def test_the_data_tab_sorts_selects_and_explains(window, tmp_path):
    opened(window, tmp_path, "x,y\n5,2\n2,\n3,7\n4,2\n")
    view = open_tab(window, "Data")
    model = view.cells.table_model
    for order in (["5", "4", "3", "2"], ["3", "5", "4", "2"]):
        view.sort(1)
        settle(window)
        assert [model.index(place, 0).data() for place in range(4)] == order
    assert "y is missing" in model.headerData(3, Qt.Orientation.Vertical)
    QTest.mouseClick(
        view.cells.viewport(), LEFT, pos=view.cells.visualRect(model.index(0, 0)).center()
    )
    assert list(window.store.selection) == [2]
    view.only_left_out.click()
    settle(window)
    assert (model.rowCount(), model.row_at(0)) == (1, 1)


def test_reload_follows_an_excluded_row_and_refuses_a_file_that_breaks_the_model(window, tmp_path):
    path = opened(window, tmp_path, "x,y\n1,2\n2,4\n3,70\n4,8\n5,10\n")
    table = with_rows_toggled(window.store.experiment.table, np.array([2]))
    window.store.edit("Exclude", table=table, features=features_from("x"), lam=0.0)
    path.write_text("x,y\n2,4\n3,70\n4,8\n5,10\n")
    window.opening.reload()
    assert settle(window).coefficients == pytest.approx([2])
    before = window.store.experiment
    path.write_text("xx,y\n2,4\n4,8\n")
    window.opening.reload()
    assert settle(window).experiment is before
    assert "nothing was reloaded" in window.stage.banner.label.text()
