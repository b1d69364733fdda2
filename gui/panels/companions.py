"""The views that open beside the plot, one group at a time."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from ridgelab.engine.solvers.solver import Solver
from ridgelab.gui import keys, theme
from ridgelab.gui.tabs.catalogue import VIEWS, Services, ViewGroup
from ridgelab.gui.widgets.controls import column, holder, icon_button, on_paper, row

LEAST_VIEW_SIZE = 348


class Companions(QWidget):
    changed = Signal()
    """Another view is open, or none; or it has been maximised or restored."""

    def __init__(self, services: Services, footers: Mapping[ViewGroup, QWidget]) -> None:
        """A footer holds the controls that all the views of its group share."""
        super().__init__()
        self._services, self._footers = services, footers
        self.current: str | None = None
        self.maximised = False
        self._built: dict[str, QWidget] = {}
        self._last_in: dict[ViewGroup, str] = {}
        self._solver: Solver | None = None
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Views")
        self.tabs.currentChanged.connect(lambda index: self.open(self.tabs.tabData(index)))
        tip = keys.hinted("Fill the window with this view, or put it back", keys.MAXIMISE)
        self.maximise_button = icon_button("maximise", tip, self.toggle_maximised)
        self.close_button = icon_button("close", "Close this view", lambda: self.open(None))
        top = row(self.tabs, self.maximise_button, self.close_button, gap=0)
        top.setContentsMargins(theme.GAP, 0, 0, 0)
        self._stack = column()
        self.pages = holder(self._stack)
        self.footer = holder(column(*footers.values()))
        layout = column(top, self.pages, self.footer, margin=theme.TIGHT, gap=theme.TIGHT)
        layout.setStretchFactor(self.pages, 1)
        on_paper(self).setLayout(layout)
        services.store.frame_changed.connect(self._follow_fit)

    def __getitem__(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = view = VIEWS[name].build(self._services)
            view.hide()
            # A view makes do with the room there is, and never pushes the window off the screen.
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._stack.addWidget(view)
        return self._built[name]

    @property
    def names(self) -> list[str]:
        """The views that apply to the fit on screen."""
        frame = self._services.store.frame
        return [name for name, entry in VIEWS.items() if not frame or entry.applies(frame.fit)]

    @property
    def group(self) -> ViewGroup | None:
        return VIEWS[self.current].group if self.current else None

    def open(self, name: str | None) -> None:
        """None closes the panel."""
        if self.current and self.current != name:
            self[self.current].hide()
        self.current = name
        if name:
            self._last_in[VIEWS[name].group] = name
            self._list_tabs()
            for group, footer in self._footers.items():
                footer.setVisible(group is self.group)
            self[name].show()
        self._set_maximised(self.maximised)

    def open_group(self, group: ViewGroup) -> None:
        names, last = self._names_in(group), self._last_in.get(group)
        self.open(last if last in names else names[0])

    def toggle(self, group: ViewGroup) -> None:
        if group is self.group:
            self.open(None)
        else:
            self.open_group(group)

    def toggle_maximised(self) -> None:
        self._set_maximised(not self.maximised)

    def minimumSizeHint(self) -> QSize:
        return QSize(LEAST_VIEW_SIZE + 2 * theme.TIGHT, LEAST_VIEW_SIZE)

    def _set_maximised(self, maximised: bool) -> None:
        self.maximised = maximised and self.current is not None
        self.maximise_button.setIcon(theme.icon("restore" if self.maximised else "maximise"))
        self.changed.emit()

    def _names_in(self, group: ViewGroup | None) -> list[str]:
        return [name for name in self.names if VIEWS[name].group is group]

    def _list_tabs(self) -> None:
        names = self._names_in(self.group)
        with QSignalBlocker(self.tabs):
            if names != [self.tabs.tabData(index) for index in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for name in names:
                    self.tabs.setTabData(self.tabs.addTab(VIEWS[name].title), name)
            if self.current in names:
                self.tabs.setCurrentIndex(names.index(self.current))

    def _follow_fit(self) -> None:
        frame = self._services.store.frame
        if frame and frame.fit.solver is not self._solver:
            self._solver = frame.fit.solver
            if self.group:
                self.open_group(self.group)
