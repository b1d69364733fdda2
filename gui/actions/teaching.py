"""The Lessons menu, and the window set as each step of a lesson asks."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from ridgelab.engine.lesson import Lesson, Staging
from ridgelab.engine.lessons import lesson_titles, read_lesson_file, read_lessons
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.ranges import Span
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.layout import Layout
from ridgelab.gui.panels.companions import Companions
from ridgelab.gui.panels.sidebar import Sidebar
from ridgelab.gui.panels.stage import Stage
from ridgelab.gui.store import Overlay, Store
from ridgelab.gui.tabs.catalogue import VIEWS
from ridgelab.gui.widgets.menus import add_action, literal


class Teaching(QObject):
    def __init__(
        self,
        window: QWidget,
        store: Store,
        lanes: Lanes,
        stage: Stage,
        sidebar: Sidebar,
        views: Companions,
        areas: Layout,
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._lane = window, store, lanes["lessons"]
        self._bar, self._plot = stage.lesson_bar, stage.plot
        self._sidebar, self._views, self._areas = sidebar, views, areas
        self._own_staging = Staging()
        self._own_folds: list[bool] = []
        self._awaiting_frame = False
        self.names: dict[str, Collection[str]] = {
            "parts": areas.parts,
            "highlight": areas.landmarks,
            "tab": VIEWS,
            "show": [overlay.value for overlay in Overlay],
        }
        """What a lesson can name, by key."""
        self._bar.started.connect(self._remember)
        self._bar.step_shown.connect(self._follow_step)
        self._bar.ended.connect(self._restore)
        self._bar.everything.toggled.connect(self._show_parts)
        store.frame_changed.connect(self._frame_plot)

    def fill(self, menu: QMenu) -> None:
        for index, title in enumerate(lesson_titles()):
            mark = "&" if index < 9 else ""
            add_action(menu, f"{mark}{index + 1}. {title}", partial(self._start_built_in, index))
        menu.addSeparator()
        add_action(menu, "&Open a lesson file…", self._choose_file)
        self._from_file = menu.addMenu("")
        self._from_file.menuAction().setVisible(False)

    def open_file(self, path: Path) -> None:
        """A bad file leaves the window as it was."""
        self._lane.run(partial(read_lesson_file, path, self.names), partial(self._offer, path))

    def _start_built_in(self, index: int) -> None:
        self._lane.cancel()
        self._bar.start(*read_lessons()[index:])

    def _choose_file(self) -> None:
        filters = "Lesson files (*.toml);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a lesson file", filter=filters)
        if name:
            self.open_file(Path(name))

    def _offer(self, path: Path, lessons: list[Lesson]) -> None:
        menu = self._from_file
        menu.clear()
        menu.setTitle(literal(path.name))
        menu.menuAction().setVisible(True)
        for index, lesson in enumerate(lessons):
            add_action(menu, literal(lesson.title), partial(self._bar.start, *lessons[index:]))
        self._bar.start(*lessons)

    def _remember(self) -> None:
        self._own_folds = [fold.header.isChecked() for fold in self._sidebar.folds]
        self._own_staging = Staging(
            tab=self._views.current or "",
            maximise=self._views.maximised,
            show=tuple(self._store.overlays),
            details=self._sidebar.builder.terms.detailed,
        )

    def _restore(self) -> None:
        self._bar.everything.setChecked(False)
        self._set_window(self._own_staging, self._own_folds)

    def _follow_step(self) -> None:
        assert self._bar.step is not None
        self._awaiting_frame = True
        self._set_window(self._bar.step.staging, [False for _ in self._sidebar.folds])

    def _set_window(self, staging: Staging, unfolded: list[bool]) -> None:
        for fold, is_open in zip(self._sidebar.folds, unfolded, strict=True):
            fold.header.setChecked(is_open)
        self._store.set_overlays(frozenset(map(Overlay, staging.show)))
        self._sidebar.builder.terms.show_details(staging.details)
        self._show_parts()
        self._views.open(staging.tab or None)
        if self._views.maximised != staging.maximise:
            self._views.toggle_maximised()
        self._areas.highlight(staging.highlight)

    def _show_parts(self) -> None:
        step, areas = self._bar.step, self._areas
        if step is None or self._bar.everything.isChecked():
            areas.show_only(None)
            return
        ringed = [areas.landmarks[name] for name in step.staging.highlight]
        holding = [n for n, part in areas.parts.items() if any(map(part.isAncestorOf, ringed))]
        areas.show_only({"lessons", *step.staging.parts, *holding})

    def _frame_plot(self) -> None:
        """Once for each step, so that the user can still pan and zoom."""
        step, frame = self._bar.step, self._store.frame
        if self._awaiting_frame and step and frame and self._store.current:
            self._awaiting_frame = False
            scene, staging = frame.scene, step.staging
            self._plot.set_home(
                _span(scene.x_axis, staging.x_range) or scene.home.x,
                _span(scene.y_axis, staging.y_range) or scene.home.y,
            )


def _span(axis: Axis, ends: tuple[float, ...]) -> Span | None:
    """None if there are no ends, or a log axis has no place for one."""
    places = axis.place(np.array(ends))
    return (float(places[0]), float(places[1])) if ends and np.isfinite(places).all() else None
