"""The window as the command and Python start it."""

import gc
import locale
import signal
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import ridgelab
from ridgelab.command import main
from ridgelab.engine.experiment import LambdaRule, features_from
from ridgelab.gui.window import Window
from tests.driving import settle
from tests.support import wave


@pytest.fixture
def once_open(qapp):
    """Calls a function with the settled window, closes it, and lists what the function gave."""
    names = qapp.organizationName(), qapp.applicationName()

    def arrange(act):
        results = []

        def visit():
            (window,) = (w for w in qapp.topLevelWidgets() if type(w) is Window and w.isVisible())
            try:
                settle(window)
                results.append(act(window))
            finally:
                QTimer.singleShot(300, window, window.close)

        QTimer.singleShot(0, visit)
        return results

    yield arrange
    gc.enable()
    gc.unfreeze()
    QApplication.setOrganizationName(names[0])
    QApplication.setApplicationName(names[1])


@pytest.mark.parametrize(
    ("options", "lam"),
    [
        ([], LambdaRule.AUTO),
        (["--missing", "-1"], LambdaRule.AUTO),
        (["--method", "plain"], 0),
        (["--features", "poly(x, 9)"], 0),
        (["--features", "smooth(x)"], LambdaRule.AUTO),
        (["--features", "smooth(x)", "--lambda", "2"], 2),
    ],
)
def test_given_model_options_the_window_starts_with_the_lambda_of_fit(
    once_open, write_csv, options, lam
):
    seen = once_open(lambda window: window.store.experiment)
    assert main([str(write_csv(**wave(40))), *options]) == 0
    assert (seen[0].table.row_count, seen[0].lam) == (40, lam)


def test_the_window_shows_the_courses_answer(once_open, reference):
    seen = once_open(lambda window: window.store.frame.fit.theta)
    options = "--method plain --scaling none --alpha 0.01 --steps 1500"
    main([str(reference / "course/ex1data1.txt"), *options.split()])
    assert seen[0] == pytest.approx([-3.6303, 1.1664], abs=5e-5)


def test_explore_returns_the_last_fitted_model_and_leaves_python_as_it_was(once_open):
    def work(window):
        window.store.edit("Features", features=features_from("x^2"), lam=0.0)
        settle(window)
        window.store.edit("Features", features=features_from("nothing"))
        window.close()

    def state():
        return (
            gc.isenabled(),
            sys.excepthook,
            sys.getswitchinterval(),
            signal.getsignal(signal.SIGINT),
        )

    before = state()
    once_open(work)
    model = ridgelab.explore({"x": [1, 2, 3, 4], "y": [5, 11, 21, 35]}, target="y")
    assert model.predict({"x": [5]}) == pytest.approx([53])
    assert state() == before


def test_explore_raises_for_bad_input():
    with pytest.raises(ridgelab.InputError, match="no column “z”"):
        ridgelab.explore(wave(9), features="z")


def test_ctrl_c_closes_the_window(once_open):
    seen = once_open(lambda window: signal.raise_signal(signal.SIGINT) or window)
    assert main([]) == 130
    assert not seen[0].isVisible()


def test_month_names_are_english_whatever_locale_qt_adopted(once_open):
    usual = locale.setlocale(locale.LC_TIME)
    try:
        locale.setlocale(locale.LC_TIME, "C.UTF-8")
    except locale.Error:
        pytest.skip("needs a locale other than C")
    seen = once_open(lambda _: locale.setlocale(locale.LC_TIME))
    main([])
    locale.setlocale(locale.LC_TIME, usual)
    assert seen == ["C"]
