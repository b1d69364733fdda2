"""The model as a line of equation, and the menu that copies it."""

import functools

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QSizePolicy, QTextBrowser, QWidget

from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.export.formats import EQUATIONS
from ridgelab.engine.fit import Fit
from ridgelab.engine.task import Task
from ridgelab.engine.views.live_fit import Frame
from ridgelab.gui import theme
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import column, described, menu_button, plain_label, row, tooltip
from ridgelab.gui.widgets.view import View

_MOST_TERMS_IN_LINE = 24
_MOST_TERMS_IN_FULL = 2_500
# Writing more than these on every refresh would take time from a drag, so they wait for a lull.
_MOST_COLUMNS_LIVE = 24


def _typeset(fit: Fit, most_terms: int, task: Task) -> Written:
    """The writers are imported here, on a worker thread, to keep the launch quick."""
    from ridgelab.engine.export.equations.rich_text import typeset
    from ridgelab.engine.export.probing import probed

    return typeset(probed(fit), task, most_terms)


class EquationLine(QWidget):
    """One line of rich text. What does not fit gives way to an ellipsis, a whole term at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._html = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.setAccessibleDescription(self.shown_text)
            self.update()

    @property
    def shown_text(self) -> str:
        return self._document().toPlainText()

    def paintEvent(self, event: QPaintEvent) -> None:
        document, context = self._document(), QAbstractTextDocumentLayout.PaintContext()
        colour = theme.ink() if self.isEnabled() else theme.muted()
        context.palette.setColor(QPalette.ColorRole.Text, colour)
        with QPainter(self) as painter:
            painter.translate(0, (self.height() - document.size().height()) / 2)
            document.documentLayout().draw(painter, context)

    def _document(self) -> QTextDocument:
        document = QTextDocument(documentMargin=0, defaultFont=self.font())
        document.setHtml(self._html)
        if document.idealWidth() > self.width():
            room = QPointF(self.width() - self.fontMetrics().horizontalAdvance(" + … "), 1)
            end = document.documentLayout().hitTest(room, Qt.HitTestAccuracy.FuzzyHit)
            cursor = QTextCursor(document)
            cursor.setPosition(max(end, 0))
            signs = (
                document.find(sign, cursor, QTextDocument.FindFlag.FindBackward)
                for sign in (" + ", " − ")
            )
            last_sign = max(found.position() for found in signs)
            cursor.setPosition(last_sign if last_sign > end / 2 else cursor.position())
            cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText("…", QTextCharFormat())
        return document


class EquationPanel(View):
    def __init__(self, store: Store, lanes: Lanes) -> None:
        super().__init__(store)
        self._lanes = lanes
        self.text = described(EquationLine(), "Equation")
        self.menu = QMenu(self)
        for key, form in EQUATIONS.items():
            self.menu.addAction(form.title, functools.partial(self._copy, key))
        self.menu.addSeparator()
        self.menu.addAction("Show in full…", self._show_in_full)
        self.copy = menu_button("Copy", "Copy the equation, with every digit it needs.", self.menu)
        self.setLayout(row(self.text, self.copy))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def invalidate(self) -> None:
        frame = self.store.frame
        self.live = frame is not None and frame.fit.design.basis.size <= _MOST_COLUMNS_LIVE
        if not self.live:
            self._lanes["equation"].cancel()
            self.text.setEnabled(False)  # Greyed, since it no longer describes the curve.
        super().invalidate()

    def refresh(self, frame: Frame) -> None:
        self._lanes["equation"].run(
            functools.partial(_typeset, frame.fit, _MOST_TERMS_IN_LINE),
            lambda written: self._show(written, frame),
            self._show_fault,
        )

    def _show(self, written: Written, frame: Frame) -> None:
        step = f"At step {frame.fit.run.step:,}: " if frame.fit.caveat else ""
        self.text.show_html(step + written.excerpt)
        self.text.setEnabled(self.live or frame is self.store.frame)
        self.text.setToolTip(f"<p>{written.text}</p>{tooltip(written.note)}")

    def _show_fault(self, message: str) -> None:
        self.text.show_html(tooltip(message))
        self.text.setToolTip(tooltip(message))

    def _copy(self, key: str) -> None:
        def write(fit: Fit, task: Task) -> Written:
            from ridgelab.engine.export.equation_files import equation_as

            return equation_as(key, fit, task)

        def put(written: Written) -> None:
            QApplication.clipboard().setText(written.excerpt or written.text)
            self.store.announced.emit(f"Copied. {written.note}")

        if frame := self.store.frame:
            self._lanes["copy equation"].run(functools.partial(write, frame.fit), put)

    def _show_in_full(self) -> None:
        def open_dialog(written: Written) -> None:
            dialog, text = QDialog(self), described(QTextBrowser(), "The whole equation")
            dialog.setWindowTitle("Equation")
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            text.setHtml(written.text)
            dialog.setLayout(column(text, plain_label(written.note, wrap=True), margin=12))
            dialog.resize(640, 320)
            dialog.open()

        if frame := self.store.frame:
            work = functools.partial(_typeset, frame.fit, _MOST_TERMS_IN_FULL)
            self._lanes["copy equation"].run(work, open_dialog)
