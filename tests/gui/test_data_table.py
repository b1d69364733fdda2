import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from ridgelab.engine.experiment import Experiment, features_from
from ridgelab.engine.tables.table import Table
from ridgelab.gui.dialogs.import_options import ImportOptions
from tests.driving import click, open_tab, settle, show, type_into, wait_until

TABLE = "shop,id,x,y\nA,7,1,2\nB,3,2,4\nA,9,3,7\nB,4,4,8\nA,1,5,11\nTotal,,15,32\n"


def data_tab(window, tmp_path):
    (path := tmp_path / "shops.csv").write_text(TABLE)
    window.opening.open_path(path)
    settle(window)
    window.store.edit("Model", target="y", features=features_from("x, id"))
    open_tab(window, "Data")
    settle(window)
    return window.views["Data"]


def choose(window, widget, point, title):
    widget.customContextMenuRequested.emit(point)
    (menu,) = (menu for menu in window.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == title).trigger()
    menu.close()
    return settle(window)


def test_a_skipped_row_is_shown_and_restored(window, tmp_path):
    view = data_tab(window, tmp_path)
    assert view.skipped.text() == "1 skipped line…"
    click(view.skipped)
    dialog = window.findChild(ImportOptions)
    wait_until(dialog.skipped.count)
    assert dialog.skipped.item(0).text().startswith("Line 7: Total, 15, 32")
    dialog.skipped.item(0).setCheckState(Qt.CheckState.Checked)
    click(dialog.ok)
    assert settle(window).design.table.column("y").values[-1] == 32


def test_a_column_is_ignored_from_its_header(window, tmp_path):
    view = data_tab(window, tmp_path)
    header = view.cells.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(1) + 5, 5)
    fit = choose(window, header, point, "Ignore this column")
    assert fit.experiment.ignore == ("id",) and list(fit.design.inputs) == ["x"]
    assert "ignored" in view.cells.table_model.headerData(1, Qt.Orientation.Horizontal)
    assert choose(window, header, point, "Ignore this column").experiment.ignore == ()


def test_rows_are_kept_by_typed_and_picked_conditions(window, tmp_path):
    view = data_tab(window, tmp_path)
    type_into(view.condition, "x < 5")
    assert settle(window).design.usable.mask.tolist() == [1, 1, 1, 1, 0]
    point = view.cells.visualRect(view.cells.table_model.index(0, 0)).center()
    fit = choose(window, view.cells, point, 'Keep rows where shop == "A"')
    assert fit.design.usable.mask.tolist() == [1, 0, 1, 0, 0]
    window.store.undo()
    settle(window)
    assert view.condition.text() == "x < 5"


def test_rows_that_a_robust_loss_discounts_are_marked(window, tmp_path):
    model = data_tab(window, tmp_path).cells.table_model
    x = np.arange(20.0)
    table = Table.of({"x": x, "y": 2 * x + 0.1 * (-1) ** x + 30 * (x == 7)})
    show(window, Experiment(table, "y", features_from("x"), loss="huber", lam=0.0))
    wait_until(lambda: model.weight_shares is not None and model.rowCount() == 20)
    tips = [model.data(model.index(row, 0), Qt.ItemDataRole.ToolTipRole) for row in range(20)]
    assert [row for row, tip in enumerate(tips) if tip] == [7]
