"""Suggest features, in the window."""

from dataclasses import replace

from PySide6.QtWidgets import QLabel

from ridgelab.engine.design.split import Split
from ridgelab.engine.wording import short
from tests.driving import click, settle, show
from tests.search_problems import problem


def suggested(window):
    click(window.suggest)
    settle(window)
    return window.suggest.dialog


def words(dialog):
    return "\n".join(label.text() for label in dialog.findChildren(QLabel))


def test_one_click_applies_as_one_undo_step(window):
    before = replace(problem("product", 0), split=Split(test_fraction=0.2))
    show(window, before)
    dialog = suggested(window)
    assert dialog.isVisible() and not dialog.isModal()
    assert window.store.experiment is before

    first = next(iter(dialog.buttons.values()))
    click(first)
    fit = settle(window)
    assert [feature.text for feature in fit.experiment.features] == ["frontage * depth"]
    assert f"{short(fit.test.rmse, 3)} on the test rows" in words(dialog)
    assert "optimistic" in words(dialog)
    assert first.isChecked()

    window.store.undo()
    assert window.store.experiment is before
    assert dialog.isVisible() and not first.isChecked()


def test_a_new_target_withdraws_the_list_and_the_search(window):
    show(window, problem("root", 0))
    dialog = suggested(window)
    assert "on the test rows" not in words(dialog)
    window.store.edit("Change target", target="depth")
    assert not dialog.isVisible()

    click(window.suggest)
    window.store.edit("Change target", target="y")
    settle(window)
    assert window.suggest.dialog is None


def test_a_cancelled_search_can_be_started_again(window):
    show(window, problem("root", 0))
    click(window.suggest)
    window.lanes["search"].on_cancel()
    settle(window)
    assert window.suggest.dialog is None
    assert "sqrt(size)" in words(suggested(window))
