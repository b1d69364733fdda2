import numpy as np
from PySide6.QtWidgets import QFileDialog

from ridgelab.engine.document.experiment_file import read_experiment, write_experiment
from ridgelab.engine.figure_settings import AxisSettings, LengthUnit
from ridgelab.engine.task import Task
from ridgelab.gui.dialogs.figure import FigureDialog
from tests.driving import click, menu_action, pick, settle, show, type_into, wait_until
from tests.equation_cases import fit_for
from tests.support import experiment_of, wave


def opened(window, experiment):
    show(window, experiment)
    menu_action(window, "Figure…").trigger()
    dialog = window.findChild(FigureDialog)
    wait_until(lambda: not dialog.preview.image.isNull())
    return dialog


def test_the_preview_follows_and_the_settings_are_saved(window, command, tmp_path):
    dialog = opened(window, experiment_of(wave(30), "poly(x, 3)"))
    before = dialog.preview.image
    pick(dialog.preset, "One column")
    type_into(dialog.across.title, "load (N)")
    type_into(dialog.across.high, "20")
    dialog.parts["residuals"].click()
    wait_until(lambda: dialog.preview.image != before)
    image = dialog.preview.image
    assert np.isclose(image.width() / image.height(), 8.5 / 7, atol=0.01)
    pick(dialog.unit, "inches")
    dialog.accept()
    settle(window)
    write_experiment(window.store.experiment, saved := tmp_path / "e.ridgelab", Task())
    figure = read_experiment(saved, Task()).figure
    assert (figure.width, figure.unit, figure.residuals) == (3.35, LengthUnit.INCHES, True)
    assert (figure.x, figure.y) == (AxisSettings("load (N)", high=20.0, key="x"), AxisSettings())
    assert command(saved, "--export", f"figure={tmp_path / 'f.svg'}").status == 0
    assert "load (N)" in (tmp_path / "f.svg").read_text(encoding="utf-8")


def test_it_saves_what_the_preview_shows(window, tmp_path):
    dialog = opened(window, experiment_of(wave(30), "x"))
    type_into(dialog.title, "Hand-in")
    click(dialog.buttons["svg"])
    chooser = dialog.findChild(QFileDialog)
    chooser.fileSelected.emit(str(tmp_path / "f.svg"))
    chooser.reject()
    settle(window)
    assert "Hand-in" in (tmp_path / "f.svg").read_text(encoding="utf-8")


def test_a_bad_range_is_explained_and_cannot_be_saved(window):
    dialog = opened(window, fit_for("dates").experiment)
    type_into(dialog.across.low, "soon")
    assert "must be a date" in dialog.problem.text()
    assert not dialog.buttons["png"].isEnabled()
    type_into(dialog.across.low, "2022-01-10")
    assert dialog.buttons["png"].isEnabled()
    assert dialog.settings.x.low == 19_002
