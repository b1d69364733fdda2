"""The foot of the window: passing messages, work in progress, and where the rows go."""

from PySide6.QtWidgets import QStatusBar

from ridgelab.engine.design.design import Design
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.banner import Banner
from ridgelab.gui.widgets.controls import described, muted_label
from ridgelab.gui.widgets.progress import Progress

_MESSAGE_MS = 8000


class StatusLine(QStatusBar):
    def __init__(self, store: Store, lanes: Lanes, banner: Banner) -> None:
        """A message too long for the line goes to the `banner`."""
        super().__init__(sizeGripEnabled=False)
        self._store, self._banner = store, banner
        self._design: Design | None = None
        self.progress = Progress(lanes)
        self.rows = described(
            muted_label(), "Rows", "Validation sets these. Data lists the rows left out, and why"
        )
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.rows)
        self.setContentsMargins(theme.GAP, 0, theme.MARGIN, 0)
        # Progress must not change the height, or the plot would jump when work starts.
        self.setFixedHeight(self.fontMetrics().height() + theme.MARGIN)
        self.showMessage("New here? Drag λ, start a lesson, or open a table of your own.")
        store.experiment_changed.connect(self._drop_greeting)
        store.announced.connect(self._announce)
        store.frame_changed.connect(self._show_rows)

    def _announce(self, text: str) -> None:
        room = self.width() - self.rows.width() - 4 * theme.MARGIN
        if self.fontMetrics().horizontalAdvance(text) < room and not self.isHidden():
            self.showMessage(text, _MESSAGE_MS)
        else:
            self.clearMessage()
            self._banner.say(text)

    def _drop_greeting(self) -> None:
        self._store.experiment_changed.disconnect(self._drop_greeting)
        self.clearMessage()

    def _show_rows(self) -> None:
        assert self._store.frame is not None
        if (design := self._store.frame.fit.design) is self._design:
            return
        self._design, rows = design, design.partition
        unused = design.table.rows_read - rows.count - len(rows.validation) - len(rows.test)
        self.rows.setText(f"{rows.counts}, {unused:,} left out" if unused > 0 else rows.counts)
