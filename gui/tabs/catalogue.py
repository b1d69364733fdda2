"""The companion views, by group. Each is imported and built when it is first opened."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from ridgelab.engine.fit import Fit
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.views.degree_picture import has_degrees
from ridgelab.engine.views.surface import numeric_inputs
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
    ViewGroup.USE: "Predict, solve for an input, see what matters, and read the coefficients",
    ViewGroup.DATA: "The table, which rows were left out, and a map of two inputs",
}


class Services(NamedTuple):
    """What a view may be built from."""

    store: Store
    lanes: Lanes
    controller: Controller
    pinboard: Pinboard
    predict_file: Callable[[], None]
    solve_file: Callable[[Input, Mapping[str, float], int], None]


class ViewEntry(NamedTuple):
    group: ViewGroup
    title: str
    """On its tab."""
    build: Callable[[Services], QWidget]
    applies: Callable[[Fit], bool] = lambda _: True
    """Its tab is absent for any other fit. Asked once for each new solver."""


def _contours(services: Services) -> QWidget:
    from ridgelab.gui.tabs.contours_tab import ContoursTab

    return ContoursTab(services.store, services.lanes, services.controller)


def _descent(services: Services) -> QWidget:
    from ridgelab.gui.tabs.descent_tab import DescentTab

    return DescentTab(services.store, services.controller)


def _race(services: Services) -> QWidget:
    from ridgelab.gui.tabs.race_tab import RaceTab

    return RaceTab(services.store, services.lanes, services.controller)


def _paths(services: Services) -> QWidget:
    from ridgelab.gui.tabs.paths_tab import PathsTab

    return PathsTab(services.store, services.lanes)


def _residuals(services: Services) -> QWidget:
    from ridgelab.gui.tabs.residuals_tab import ResidualsTab

    return ResidualsTab(services.store, services.lanes)


def _classes(services: Services) -> QWidget:
    from ridgelab.gui.tabs.classes_tab import ClassesTab

    return ClassesTab(services.store, services.lanes)


def _matters(services: Services) -> QWidget:
    from ridgelab.gui.tabs.matters_tab import MattersTab

    return MattersTab(services.store, services.lanes)


def _learning(services: Services) -> QWidget:
    from ridgelab.gui.tabs.learning_tab import LearningTab

    return LearningTab(services.store, services.lanes)


def _degree_map(services: Services) -> QWidget:
    from ridgelab.gui.tabs.degree_map_tab import DegreeMapTab

    return DegreeMapTab(services.store, services.lanes)


def _profiler(services: Services) -> QWidget:
    from ridgelab.gui.tabs.profiler_tab import ProfilerTab

    return ProfilerTab(services.store, services.lanes)


def _surface(services: Services) -> QWidget:
    from ridgelab.gui.tabs.surface_tab import SurfaceTab

    return SurfaceTab(services.store, services.lanes)


def _coefficients(services: Services) -> QWidget:
    from ridgelab.gui.tabs.coefficients_tab import CoefficientsTab

    return CoefficientsTab(services.store, services.lanes)


def _table(services: Services) -> QWidget:
    from ridgelab.gui.tabs.table_tab import TableTab

    return TableTab(services.store, services.lanes)


def _pins(services: Services) -> QWidget:
    from ridgelab.gui.tabs.pins_tab import PinsTab

    return PinsTab(services.store, services.lanes, services.pinboard)


def _predict(services: Services) -> QWidget:
    from ridgelab.gui.tabs.predict_tab import PredictTab

    tab = PredictTab(services.store, services.lanes)
    tab.file_wanted.connect(services.predict_file)
    tab.readings_wanted.connect(services.solve_file)
    return tab


def _has_classes(fit: Fit) -> bool:
    return fit.design.loss.classes is not None


VIEWS = {
    "Descent": ViewEntry(ViewGroup.DESCENT, "J by step", _descent),
    "Contours": ViewEntry(ViewGroup.DESCENT, "Contours", _contours),
    "Race": ViewEntry(ViewGroup.DESCENT, "Race", _race),
    "Paths": ViewEntry(ViewGroup.DESCENT, "Paths", _paths),
    "Residuals": ViewEntry(
        ViewGroup.DIAGNOSE, "Residuals", _residuals, lambda fit: not _has_classes(fit)
    ),
    "Classes": ViewEntry(ViewGroup.DIAGNOSE, "Classes", _classes, _has_classes),
    "Learning": ViewEntry(ViewGroup.DIAGNOSE, "Learning", _learning),
    "Degree × λ": ViewEntry(ViewGroup.DIAGNOSE, "Degree × λ", _degree_map, has_degrees),
    "Pins": ViewEntry(ViewGroup.DIAGNOSE, "Pins", _pins),
    "Predict": ViewEntry(ViewGroup.USE, "Predict", _predict),
    "What matters": ViewEntry(
        ViewGroup.USE, "Matters", _matters, lambda fit: len(fit.design.inputs) > 1
    ),
    "Profiler": ViewEntry(ViewGroup.USE, "Profiler", _profiler),
    "Coefficients": ViewEntry(ViewGroup.USE, "Coefficients", _coefficients),
    "Data": ViewEntry(ViewGroup.DATA, "Table", _table),
    "Surface": ViewEntry(
        ViewGroup.DATA, "Surface", _surface, lambda fit: len(numeric_inputs(fit)) > 1
    ),
}
"""By the name that lessons and tests use."""
