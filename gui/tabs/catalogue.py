"""The companion views, by group. Each is imported and built when it is first opened."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from ridgelab.engine.fit import Fit
from ridgelab.gui.controller import Controller
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.pinboard import Pinboard
from ridgelab.gui.store import Store


class ViewGroup(StrEnum):
    DESCENT = "Descent"
    DIAGNOSE = "Diagnose"
    USE = "Use"
    DATA = "Data"


PURPOSES = {
    ViewGroup.DESCENT: "Watch gradient descent lower the cost J",
    ViewGroup.DIAGNOSE: "See what the model misses, and compare it with others",
    ViewGroup.USE: "Predict, solve for an input, and read the coefficients",
    ViewGroup.DATA: "The table, and which rows were left out",
}


class Services(NamedTuple):
    """What a view may be built from."""

    store: Store
    lanes: Lanes
    controller: Controller
    pinboard: Pinboard
    predict_file: Callable[[], None]


class ViewEntry(NamedTuple):
    group: ViewGroup
    title: str
    """On its tab."""
    build: Callable[[Services], QWidget]
    applies: Callable[[Fit], bool] = lambda _: True
    """Its tab is absent for any other fit. Asked once for each new solver."""


def _contours(services: Services) -> QWidget:
    from ridgelab.gui.tabs.contours import ContoursTab

    return ContoursTab(services.store, services.controller)


def _descent(services: Services) -> QWidget:
    from ridgelab.gui.tabs.descent import DescentTab

    return DescentTab(services.store, services.lanes, services.controller)


def _paths(services: Services) -> QWidget:
    from ridgelab.gui.tabs.paths import PathsTab

    return PathsTab(services.store, services.lanes)


def _residuals(services: Services) -> QWidget:
    from ridgelab.gui.tabs.residuals import ResidualsTab

    return ResidualsTab(services.store, services.lanes)


def _learning(services: Services) -> QWidget:
    from ridgelab.gui.tabs.learning import LearningTab

    return LearningTab(services.store, services.lanes)


def _degree_map(services: Services) -> QWidget:
    from ridgelab.gui.tabs.degree_map import DegreeMapTab

    return DegreeMapTab(services.store, services.lanes)


def _profiler(services: Services) -> QWidget:
    from ridgelab.gui.tabs.profiler import ProfilerTab

    return ProfilerTab(services.store, services.lanes)


def _surface(services: Services) -> QWidget:
    from ridgelab.gui.tabs.surface import SurfaceTab

    return SurfaceTab(services.store, services.lanes)


def _coefficients(services: Services) -> QWidget:
    from ridgelab.gui.tabs.coefficients import CoefficientsTab

    return CoefficientsTab(services.store, services.lanes)


def _table(services: Services) -> QWidget:
    from ridgelab.gui.tabs.table_tab import TableTab

    return TableTab(services.store, services.lanes)


def _pins(services: Services) -> QWidget:
    from ridgelab.gui.tabs.pins import PinsTab

    return PinsTab(services.pinboard)


def _predict(services: Services) -> QWidget:
    from ridgelab.gui.tabs.predict import PredictTab

    tab = PredictTab(services.store, services.lanes)
    tab.file_wanted.connect(services.predict_file)
    return tab


VIEWS = {
    "Descent": ViewEntry(ViewGroup.DESCENT, "J by step", _descent),
    "Contours": ViewEntry(ViewGroup.DESCENT, "Contours", _contours),
    "Paths": ViewEntry(ViewGroup.DESCENT, "Paths", _paths),
    "Residuals": ViewEntry(ViewGroup.DIAGNOSE, "Residuals", _residuals),
    "Learning": ViewEntry(ViewGroup.DIAGNOSE, "Learning", _learning),
    "Degree × λ": ViewEntry(ViewGroup.DIAGNOSE, "Degree × λ", _degree_map),
    "Pins": ViewEntry(ViewGroup.DIAGNOSE, "Pins", _pins),
    "Predict": ViewEntry(ViewGroup.USE, "Predict", _predict),
    "Profiler": ViewEntry(ViewGroup.USE, "Profiler", _profiler),
    "Surface": ViewEntry(ViewGroup.USE, "Surface", _surface),
    "Coefficients": ViewEntry(ViewGroup.USE, "Coefficients", _coefficients),
    "Data": ViewEntry(ViewGroup.DATA, "Table", _table),
}
"""By the name that lessons and tests use."""
