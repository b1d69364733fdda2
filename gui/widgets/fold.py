"""A group of settings that folds to one line, which states them."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QWidget

from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import column, described, rule

_ARROW = 12


class FoldHeader(QAbstractButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.summary = ""
        self.setText(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def set_summary(self, summary: str) -> None:
        if summary != self.summary:
            self.summary = summary
            self.setAccessibleDescription(summary)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 2 * theme.GAP + theme.TIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        bold, middle = QFont(self.font()), Qt.AlignmentFlag.AlignVCenter
        bold.setBold(True)
        arrow = QRect(theme.MARGIN - 2, (self.height() - _ARROW) // 2, _ARROW, _ARROW)
        room = self.rect().adjusted(arrow.right() + theme.TIGHT + 1, 0, -theme.MARGIN, 0)
        spare = room.width() - QFontMetrics(bold).horizontalAdvance(self.text()) - theme.GAP
        summary = self.fontMetrics().elidedText(self.summary, Qt.TextElideMode.ElideRight, spare)
        with QPainter(self) as painter:
            if self.underMouse() or self.hasFocus():
                painter.fillRect(self.rect(), self.palette().alternateBase())
            theme.icon("down" if self.isChecked() else "right").paint(painter, arrow)
            painter.setPen(theme.muted())
            painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, summary)
            painter.setPen(theme.ink())
            painter.setFont(bold)
            painter.drawText(room, middle, self.text())


class Fold(QWidget):
    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.header = described(FoldHeader(title), title, tip)
        self._body = QWidget()
        self._body.hide()
        self.header.toggled.connect(self._body.setVisible)
        self.setLayout(column(rule(), self.header, self._body, gap=0))

    def fill(self, contents: QLayout) -> None:
        contents.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.MARGIN)
        self._body.setLayout(contents)

    def unfold(self) -> None:
        self.header.setChecked(True)
