"""The model as an equation, and the menu that copies it."""

import functools

from PySide6.QtWidgets import QApplication, QFrame, QMenu, QTextEdit, QToolButton

from ridgelab.engine.export.equations import FORMATS, Written, export, typeset
from ridgelab.engine.views.live_fit import Frame
from ridgelab.engine.wording import short
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, described, heading, row, tooltip
from ridgelab.gui.widgets.readout import Readout
from ridgelab.gui.widgets.view import View

_LINES = 4
_MOST_TERMS_SHOWN = 60
# Writing more than these on every refresh would take time from a drag, so they wait for a lull.
_MOST_COLUMNS_LIVE = 24


class EquationPanel(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes, self._html = lanes, ""
        self.text = described(QTextEdit(readOnly=True, undoRedoEnabled=False), "Equation")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setTabChangesFocus(True)
        self.text.document().setDocumentMargin(2)
        self.text.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + 8)
        self.accuracy = Readout("Largest difference between the equation and the model")
        self.copy = described(
            QToolButton(), "Copy the equation", "Copy the equation, with every digit it needs."
        )
        self.copy.setText("Copy  ")
        self.copy.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu = QMenu(self.copy)
        for key, kind in FORMATS.items():
            self.menu.addAction(kind.title, functools.partial(self._copy, key))
        self.copy.setMenu(self.menu)
        layout = column(row(heading("Equation"), self.accuracy, self.copy), self.text)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.setFixedHeight(layout.sizeHint().height())

    def invalidate(self) -> None:
        frame = self.store.frame
        self.live = frame is not None and frame.fit.design.basis.size <= _MOST_COLUMNS_LIVE
        if not self.live:
            self._lanes["equation"].cancel()
            self.text.setEnabled(False)  # Greyed, since it no longer describes the curve.
        super().invalidate()

    def refresh(self, frame: Frame) -> None:
        self._lanes["equation"].run(
            lambda task: typeset(frame.fit, task, _MOST_TERMS_SHOWN),
            lambda written: self._show(written, frame),
            self._show_fault,
        )

    def _show(self, written: Written, frame: Frame) -> None:
        if written.text != self._html:
            self._html, bar = written.text, self.text.verticalScrollBar()
            position = bar.value()
            self.text.setHtml(written.text)
            bar.setValue(position)
        self.text.setEnabled(self.live or frame is self.store.frame)
        self.text.setToolTip(tooltip(written.note))
        step = f"step {frame.fit.run.step:,}, " if frame.fit.caveat else ""
        self.accuracy.set_text(f"{step}within {short(written.difference, 2)}")
        self.accuracy.setToolTip(tooltip(written.note))

    def _show_fault(self, message: str) -> None:
        self._html = ""
        self.text.setPlainText(message)
        self.accuracy.set_text("")

    def _copy(self, key: str) -> None:
        def put(written: Written) -> None:
            QApplication.clipboard().setText(written.excerpt or written.text)
            self.store.announced.emit(f"Copied. {written.note}")

        if frame := self.store.frame:
            self._lanes["copy equation"].run(lambda task: export(frame.fit, key, task), put)
