import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMenu, QMessageBox

from ridgelab.engine.document.experiment_file import read_experiment, write_experiment
from ridgelab.engine.experiment import features_from, sample_experiment
from ridgelab.engine.lessons import read_lessons
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.task import Task
from ridgelab.gui import theme
from ridgelab.gui.actions import recovery
from ridgelab.gui.actions.recovery import RecoveryCopy, claim_orphan
from tests.driving import menu_action, settle, show, spin, wait_until
from tests.experiments import contents
from tests.support import experiment_of, wave

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    """Lists the recovery copies, which are kept apart from any other test's."""
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "recovery")
    monkeypatch.setattr("ridgelab.gui.actions.autosave._DELAY_MS", 20)
    return lambda: [*tmp_path.glob("recovery/*/*.ridgelab")]


@pytest.fixture
def failures(window):
    messages = []
    window.store.failed.connect(messages.append)
    return messages


def showing(window, kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def answer(window, text):
    (box,) = showing(window, QMessageBox)
    next(button for button in box.buttons() if button.text().replace("&", "") == text).click()


def choose(window, path):
    (dialog,) = showing(window, QFileDialog)
    dialog.setDirectory(str(path.parent))
    dialog.focusWidget().setText(path.name)
    dialog.accept()
    settle(window)


def edit(window, feature="poly(size, 3)"):
    window.store.edit("Features", features=features_from(feature))
    settle(window)


def saved_feature(path):
    return read_experiment(path, Task()).features[0].text


def test_save_then_open_from_recent(window, tmp_path):
    edit(window)
    work, path = window.store.experiment, tmp_path / "a&b.ridgelab"
    assert window.isWindowModified()
    menu_action(window, "Save").trigger()
    choose(window, path.with_suffix(""))
    assert not window.isWindowModified()
    assert window.windowTitle().startswith("a&b.ridgelab")
    window.opening.open_sample("wave")
    window.saving.recent.menu.aboutToShow.emit()
    window.saving.recent.menu.actions()[0].trigger()
    settle(window)
    assert contents(window.store.experiment) == contents(work)
    window.store.edit("λ", lam=3.0)
    menu_action(window, "Save").trigger()
    settle(window)
    assert read_experiment(path, Task()).lam == 3


def test_playing_with_a_sample_is_not_unsaved_work(window):
    window.store.edit("λ", lam=3.0, x_axis="")
    assert window.close()


def test_a_table_just_opened_closes_and_an_undone_edit_is_no_edit(window, write_csv):
    window.opening.open_path(write_csv(**wave(9)))
    settle(window)
    window.store.edit("λ", lam=3.0)
    settle(window)
    assert window.isWindowModified()
    window.store.undo()
    assert window.close()


def test_closing_asks(window, copies):
    edit(window)
    wait_until(copies)
    assert not window.close()
    answer(window, "Cancel")
    assert window.isVisible() and copies()
    window.close()
    answer(window, "Don't save")
    assert not window.isVisible() and not copies()


def test_closing_waits_for_the_save_and_stays_if_it_fails(window, tmp_path, failures):
    edit(window)
    window.saving.save_to(path := tmp_path / "gone" / "work.ridgelab")
    settle(window)
    assert "Cannot write" in failures.pop()
    assert window.isWindowModified()
    path.parent.mkdir()
    window.saving.save_to(path)
    settle(window)
    edit(window, "size")
    shutil.rmtree(path.parent)
    window.close()
    answer(window, "Save")
    settle(window)
    assert failures and window.isVisible()
    path.parent.mkdir()
    window.close()
    answer(window, "Save")
    wait_until(lambda: not window.isVisible())
    assert saved_feature(path) == "size"


def test_opening_asks(window, tmp_path):
    edit(window)
    window.opening.open_sample("wave")
    answer(window, "Cancel")
    assert window.store.experiment.target == "price"
    window.opening.open_sample("wave")
    answer(window, "Save")
    choose(window, path := tmp_path / "work.ridgelab")
    assert (window.store.experiment.target, saved_feature(path)) == ("y", "poly(size, 3)")


def test_undoing_an_open_returns_to_the_earlier_file(window, tmp_path):
    first, second = tmp_path / "first.ridgelab", tmp_path / "second.ridgelab"
    write_experiment(sample_experiment("wave"), second, Task())
    window.saving.save_to(first)
    settle(window)
    window.opening.open_path(second)
    settle(window)
    window.store.undo()
    edit(window)
    window.saving.save()
    settle(window)
    assert [*map(saved_feature, (first, second))] == ["poly(size, 3)", "poly(x, 12)"]


def test_a_lesson_protects_the_users_work_and_not_its_own(window, copies):
    lessons = window.stage.lesson_bar
    lessons.start(read_lessons()[0])
    edit(window, "size")
    assert not window.isWindowModified()
    lessons.leave()
    edit(window)
    lessons.start(read_lessons()[0])
    edit(window, "size")
    wait_until(copies)
    assert saved_feature(*copies()) == "poly(size, 3)"
    assert not window.close()


def test_saving_in_a_lesson_saves_what_is_on_screen(window, tmp_path):
    edit(window)
    window.stage.lesson_bar.start(read_lessons()[1])
    menu_action(window, "Save").trigger()
    choose(window, tmp_path / "lesson.ridgelab")
    assert saved_feature(tmp_path / "lesson.ridgelab") == "size"
    assert window.saving.unsaved


def test_a_file_that_another_window_has_saved_is_not_overwritten_unasked(window, tmp_path):
    path, other = tmp_path / "shared.ridgelab", sample_experiment("wave")
    write_experiment(sample_experiment("houses"), path, Task())
    window.opening.open_path(path)
    settle(window)
    for feature in ("size", "size^2"):  # Its own saves raise no question.
        edit(window, feature)
        window.saving.save()
        settle(window)
        assert saved_feature(path) == feature
    write_experiment(other, path, Task())
    for reply, kept in (("Cancel", other.features[0].text), ("Overwrite", "size^2")):
        window.saving.save()
        answer(window, reply)
        settle(window)
        assert saved_feature(path) == kept


@pytest.mark.parametrize(("typed", "kept"), [("size^2", "size^2"), ("exp(size^2)", "size")])
def test_a_save_waits_for_the_edit_to_be_fitted_or_refused(window, tmp_path, typed, kept):
    edit(window, "size")
    window.store.edit("Features", features=features_from(typed))
    window.saving.save_to(path := tmp_path / "work.ridgelab")
    settle(window)
    assert saved_feature(path) == kept
    assert not window.isWindowModified()


@pytest.mark.parametrize(
    ("fault", "enabled", "said"),
    [
        ({}, [True, False, True], "with exp(1000 * x + 999) switched off"),
        ({"weights": "y"}, [True, False, True], "no weights and exp"),
        ({"target": "gone"}, [True, False, True], "y as the target"),
    ],
)
def test_an_experiment_whose_model_fails_still_opens(window, tmp_path, fault, enabled, said):
    path, news = tmp_path / "broken.ridgelab", []
    write_experiment(experiment_of(wave(20), "x, exp(1000 * x + 999), x^2", **fault), path, Task())
    window.store.announced.connect(news.append)
    window.opening.open_path(path)
    opened = settle(window).experiment
    assert (opened.table.row_count, [f.enabled for f in opened.features]) == (20, enabled)
    assert said in news[-1]
    assert window.windowTitle().startswith("broken.ridgelab")


@pytest.mark.parametrize(("reply", "target"), [("Cancel", "price"), ("Don't save", "y")])
def test_an_edit_made_while_a_file_loads_is_asked_about(window, write_csv, reply, target):
    window.opening.open_path(write_csv(**wave(9)))
    edit(window)  # The file's result can only arrive once the event loop runs.
    answer(window, reply)
    assert settle(window).experiment.target == target


def test_cancelling_takes_back_every_edit_that_has_no_result(window, monkeypatch):
    edit(window, "size")
    shown, started = window.store.timeline, threading.Event()

    def endless(_specification, task):
        started.set()
        task.rest(60)

    with monkeypatch.context() as patch:
        patch.setattr("ridgelab.engine.analysis.build_design", endless)
        for feature in ("size^2", "size^3"):
            window.store.edit("Features", features=features_from(feature))
        assert started.wait(10)
        window.lanes["descent"].on_cancel()
    assert settle(window).experiment is shown.present
    assert window.store.timeline is shown


def test_an_interrupt_leaves_unsaved_work_to_be_recovered(window, copies):
    edit(window)
    window.saving.close_unasked()
    assert not window.isVisible()
    assert saved_feature(claim_orphan().path) == "poly(size, 3)"


CRASH = """
import os, sys
from pathlib import Path
from ridgelab.engine.experiment import sample_experiment
from ridgelab.engine.task import Task
from ridgelab.gui.actions.recovery import RecoveryCopy

copy = RecoveryCopy(Path(sys.argv[1]))
copy.write(sample_experiment("wave"), Task())
print("written", flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("in_lesson", [False, True])
def test_work_is_recovered_once_its_window_has_died(window, copies, tmp_path, in_lesson):
    command = [sys.executable, "-c", CRASH, tmp_path / "recovery" / "other"]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        assert other.stdout.readline().strip() == b"written"
        window.saving.offer_recovery()
        assert not showing(window, QMessageBox)
        other.kill()
    if in_lesson:
        window.stage.lesson_bar.start(read_lessons()[0])
    window.saving.offer_recovery()
    assert claim_orphan() is None
    answer(window, "Recover")
    settle(window)
    assert contents(window.store.experiment) == contents(sample_experiment("wave"))
    assert window.isWindowModified() and len(copies()) == 1
    window.saving.save_to(tmp_path / "work.ridgelab")
    settle(window)
    assert not copies()


@pytest.mark.parametrize(("reply", "left"), [("Later", 1), ("Discard", 0), ("Recover", 1)])
def test_only_discard_removes_a_copy_that_was_not_recovered(window, copies, reply, left):
    copy = RecoveryCopy.new()
    copy.write(replace(sample_experiment("wave"), target="no such column"), Task())
    copy.release()
    window.saving.offer_recovery()
    answer(window, reply)
    settle(window)
    spin(50)
    assert window.close()
    assert len(copies()) == left


def test_nothing_overwrites_an_input(window, write_csv, failures):
    table, new = write_csv(**wave(9)), write_csv("new.csv", x=[1])
    before = table.read_bytes(), new.read_bytes()
    window.opening.open_path(table)
    settle(window)
    window.saving.save_to(table)
    window.exporting.export("residuals", table)
    window.exporting.pictures.save_svg(window.stage.plot, table)
    window.exporting.predict(new, new)
    settle(window)
    assert ["would overwrite" in message for message in failures] == [True] * 4
    assert (table.read_bytes(), new.read_bytes()) == before


def test_exports_follow_the_latest_edit_and_all_get_written(window, write_csv, tmp_path):
    show(window, experiment_of({"x": [1, 2, 3], "y": [2, 5, 10]}, "x"))
    window.store.edit("Features", features=features_from("x^2"))
    window.exporting.predict(write_csv(x=[4, 5]), tmp_path / "predicted.csv")
    window.exporting.menu.aboutToShow.emit()
    menu_action(window, "Report (.html)…").trigger()
    choose(window, tmp_path / "report")
    assert list(pd.read_csv(tmp_path / "predicted.csv").prediction) == pytest.approx([17, 26])
    assert "y from x^2" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_closing_waits_for_an_export(window, tmp_path):
    window.exporting.export("html", tmp_path / "report.html")
    window.close()
    wait_until(lambda: not window.isVisible())
    assert (tmp_path / "report.html").exists()


def test_a_diverged_fit_exports_nothing(window, tmp_path, failures):
    show(window, experiment_of(wave(9), "x", method=Method.PLAIN, alpha=50.0))
    window.exporting.export("python", tmp_path / "model.py")
    settle(window)
    assert "diverged" in failures[0]
    assert not (tmp_path / "model.py").exists()


def places_of(colour, image):
    """The share of the picture that has this colour, and where its middle is."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    near = np.abs(pixels - np.array(QColor(colour).getRgb())).max(axis=2) < 60
    return near.mean(), np.argwhere(near).mean(axis=0) / near.shape


@pytest.mark.parametrize("rows", [30, 1_000, 50_000])
def test_pictures_look_like_the_screen(window, tmp_path, rows):
    show(window, experiment_of(wave(rows), "poly(x, 5)"))
    plot, pictures = window.stage.plot, window.exporting.pictures
    screen = plot.grab().toImage()
    pictures.save_png(plot, 4, tmp_path / "plot.png")
    pictures.save_svg(plot, tmp_path / "plot.svg")
    pictures.copy(plot)
    settle(window)
    fine, drawn = QImage(tmp_path / "plot.png"), QImage(screen.size(), screen.format())
    with QPainter(drawn) as painter:
        QSvgRenderer(str(tmp_path / "plot.svg")).render(painter)
    assert fine.size() == plot.size() * 4
    for picture in (fine, drawn, QApplication.clipboard().image()):
        # At the screen's size, since a finer picture blurs fewer of a small dot's pixels.
        image = picture.scaled(screen.size(), mode=Qt.TransformationMode.SmoothTransformation)
        for colour in (theme.MODEL, theme.DATA):
            (share, middle), (on_screen, its_middle) = (
                places_of(colour, i) for i in (image, screen)
            )
            assert 0.6 < share / on_screen < 1.7
            assert middle == pytest.approx(its_middle, abs=0.03)
    assert plot.grab().toImage() == screen


def test_plots_are_offered_by_name_and_by_right_click(window, tmp_path):
    late = QLabel("drawn by hand", window.stage, accessibleName="A late plot")
    late.setProperty("exportable", True)
    late.show()
    menu = window.exporting.pictures.menu
    menu.aboutToShow.emit()
    assert {"Data and curve", "A late plot"} <= {action.text() for action in menu.actions()}
    viewport, place = window.stage.plot.view.viewport(), QPoint(100, 50)
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, viewport.mapToGlobal(place))
    QApplication.sendEvent(viewport, click)
    (popup,) = showing(window, QMenu)
    popup.actions()[1].trigger()
    popup.hide()
    choose(window, tmp_path / "plot")
    assert QImage(tmp_path / "plot.png").size() == window.stage.plot.size()
