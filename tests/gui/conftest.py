import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from ridgelab.engine.experiment import sample_experiment
from ridgelab.gui.actions import recovery
from ridgelab.gui.window import Window
from tests.driving import settle


@pytest.fixture(autouse=True)
def private_settings(qapp, tmp_path, monkeypatch):
    """No test reads or writes the user's own settings."""
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "recovery")
    qapp.setOrganizationName("Ridgelab tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))


@pytest.fixture
def window(qtbot, qapp):
    gc.disable()  # As in the app: a collection on a worker thread would destroy Qt objects there.
    window = Window(sample_experiment("houses"))
    window.show()
    window.activateWindow()
    settle(window)
    yield window
    window.lanes.close()
    window.hide()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("ridgelab")]
