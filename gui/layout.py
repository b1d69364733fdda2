"""Decides which parts of the window show and how large, and remembers the user's choices."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMainWindow, QSplitter, QWidget

from ridgelab.gui.panels.companions import Companions
from ridgelab.gui.panels.sidebar import Sidebar
from ridgelab.gui.panels.stage import Stage
from ridgelab.gui.panels.toolbar import Toolbar
from ridgelab.gui.widgets.controls import column, holder, rule
from ridgelab.gui.widgets.fold import Fold
from ridgelab.gui.widgets.ring import Ring

_SIDEBAR_CHARACTERS, _DETAILS_CHARACTERS, _PENALTY_CHARACTERS = 36, 30, 9
_SIDEBAR_SHARE, _COMPANION_SHARE = 0.19, 0.43
_PRESENTATION_ZOOM, _VIEW_ZOOM = 1.4, 1.15
_NOT_PRESENTED = {"target", "builder", "cost", "descent", "validation"}
_IN_SIDEBAR = {"builder", "terms", "cost", "descent", "validation"}


class Layout(QObject):
    def __init__(
        self,
        window: QMainWindow,
        toolbar: Toolbar,
        sidebar: Sidebar,
        stage: Stage,
        views: Companions,
        landmarks: Mapping[str, QWidget],
    ) -> None:
        """`landmarks` are further parts that can be highlighted."""
        super().__init__(window)
        self._window, self._sidebar, self._stage, self._views = window, sidebar, stage, views
        self.parts: dict[str, QWidget] = {
            "target": toolbar.target_part,
            "play": toolbar.play,
            "lessons": toolbar.lessons,
            "views": toolbar.groups_part,
            "builder": sidebar.builder.controls,
            "terms": sidebar.builder.terms,
            "cost": sidebar.cost,
            "descent": sidebar.descent,
            "validation": sidebar.validation,
            "verdict": stage.verdict,
            "tools": stage.tools,
            "lambda": stage.lambda_bar,
            "equation": stage.equation_line,
            "footer": views.footer,
        }
        """What `show_only` can hide."""
        self.landmarks = {
            **self.parts,
            **landmarks,
            "open": toolbar.open,
            "degree": sidebar.builder.terms.degree,
            "plot": stage.main,
            "strip": stage.lambda_bar.strip,
            "pin": stage.pin,
            "remedy": stage.verdict.remedy,
            "auto": stage.lambda_bar.auto,
            "view": views,
        }
        """What `highlight` can point out."""
        self.presenting = False
        self._wanted: Collection[str] | None = None
        self._rings: list[Ring] = []
        self._state_before = Qt.WindowState.WindowNoState
        self._left = 0
        self._fitted_for: tuple[object, ...] = ()
        self.splitter = splitter = QSplitter(handleWidth=1)
        for index, area in enumerate((sidebar, stage, views)):
            splitter.addWidget(area)
            splitter.setCollapsible(index, area is sidebar)
        for index, stretch in enumerate((0, 1, 1)):
            splitter.setStretchFactor(index, stretch)
        whole = column(toolbar, rule(), stage.lesson_bar, splitter, gap=0)
        whole.setStretchFactor(splitter, 1)
        window.setCentralWidget(holder(whole))
        window.resize(1280, 720)
        settings = QSettings()
        if isinstance(geometry := settings.value("layout/window"), QByteArray):
            window.restoreGeometry(geometry)
        self._arrange()
        if isinstance(state := settings.value("layout/areas"), QByteArray):
            splitter.restoreState(state)
        window.installEventFilter(self)
        views.changed.connect(self._arrange)
        sidebar.builder.terms.details_changed.connect(self._arrange)

    def save(self) -> None:
        self.present(False)
        self._views.open(None)
        self._sidebar.builder.terms.show_details(False)
        settings = QSettings()
        settings.setValue("layout/window", self._window.saveGeometry())
        settings.setValue("layout/areas", self.splitter.saveState())

    def reset(self) -> None:
        self._share_width(keep_sidebar=False)

    def present(self, presenting: bool) -> None:
        """Full screen, with large type and only the parts that a class follows."""
        if presenting == self.presenting:
            return
        self.presenting, window = presenting, self._window
        if presenting:
            self._state_before = window.windowState()
        window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state_before)
        window.statusBar().setHidden(presenting)
        stage, sidebar = self._stage, self._sidebar
        for widget in (stage, stage.lesson_bar, sidebar.builder.terms, sidebar.cost):
            self._enlarge(widget, _PRESENTATION_ZOOM)
        self._arrange()

    def show_only(self, names: Collection[str] | None) -> None:
        """Hide every one of `parts` but these. None brings all back."""
        self._wanted = names
        self._arrange()

    def highlight(self, names: Collection[str]) -> None:
        """Ring these `landmarks` and no others. A fold among them opens."""
        for ring in self._rings:
            ring.remove()
        self._rings = [Ring(self.landmarks[name]) for name in names]
        for name in names:
            if isinstance(fold := self.landmarks[name], Fold):
                fold.unfold()

    def _enlarge(self, widget: QWidget, zoom: float) -> None:
        # From plain each time: under a style sheet, a child made since would not inherit the font.
        font = QFont()
        widget.setFont(font)
        if self.presenting:
            font.setPointSizeF(self._window.fontInfo().pointSizeF() * zoom)
            widget.setFont(font)

    def _arrange(self) -> None:
        usual = self.parts.keys() - _NOT_PRESENTED if self.presenting else self.parts.keys()
        shown = set(usual if self._wanted is None else self._wanted)
        if self.presenting:
            shown.add("play")
        for name, part in self.parts.items():
            part.setVisible(name in shown)
        views = self._views
        self._sidebar.setVisible(bool(shown & _IN_SIDEBAR) and not views.maximised)
        self._stage.setHidden(views.maximised)
        views.setHidden(views.current is None)
        self._enlarge(views.pages, _PRESENTATION_ZOOM if views.maximised else _VIEW_ZOOM)
        sidebar = (self._sidebar_width, self._sidebar.isHidden())
        before, self._fitted_for = self._fitted_for, (sidebar, views.isHidden())
        if before != self._fitted_for:
            self._share_width(keep_sidebar=before[:1] == (sidebar,))

    @property
    def _sidebar_width(self) -> int:
        terms = self._sidebar.builder.terms
        usual = 29 if self.presenting else _SIDEBAR_CHARACTERS
        characters = usual + (_DETAILS_CHARACTERS if terms.detailed else 0)
        characters += _PENALTY_CHARACTERS if terms.weighted and not terms.detailed else 0
        wanted = characters * terms.fontMetrics().horizontalAdvance("0")
        return min(wanted, self._window.width() // 2)

    def _usual_left(self) -> int:
        self._left = max(self._sidebar_width, round(self._window.width() * _SIDEBAR_SHARE))
        return self._left

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The sidebar grows with the window, unless the user has set its width."""
        if event.type() is QEvent.Type.Resize and self._sidebar.width() == self._left:
            before, (_, middle, right) = self._left, self.splitter.sizes()
            if (left := self._usual_left()) != before:
                self.splitter.setSizes([left, middle + before - left, right])
        return False

    def _share_width(self, keep_sidebar: bool) -> None:
        kept = keep_sidebar and self.splitter.isVisible()
        left = self.splitter.sizes()[0] if kept else self._usual_left()
        rest = self._window.width() - (0 if self._sidebar.isHidden() else left)
        right = 0 if self._views.isHidden() else round(rest * _COMPANION_SHARE)
        self.splitter.setSizes([left, rest - right, right])
