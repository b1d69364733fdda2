"""J, typeset, with the live value of each part under it."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from ridgelab.engine.fit import Fit
from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.widgets.backdrop import Backdrop
from ridgelab.gui.widgets.controls import described

_CENTRE = Qt.AlignmentFlag.AlignCenter
_EDGES = (0.0, 0.21, 0.62, 1.0)


class CostFormula(Backdrop):
    def __init__(self) -> None:
        super().__init__()
        described(
            self,
            "The cost J",
            "Descent lowers J: the misfit over the m rows, plus λ's penalty on every θ but θ₀",
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.values = ("", "", "")
        """J, its fit and its penalty."""
        self._sums = ("", "")

    def show_fit(self, fit: Fit) -> None:
        weights = "w" if fit.experiment.weights else ""
        sums = (f"Σ{weights}(h − y)²", f"Σ{'pⱼ' if fit.experiment.penalties else ''}θⱼ²")
        if sums != self._sums:
            self._sums = sums
            self.repaint_backdrop()
        self.values = (
            short(fit.cost),
            f"fit {short(fit.fit_cost)}",
            f"penalty {short(fit.penalty_cost, 3)}",
        )
        line = self.fontMetrics().height()
        self.update(0, 2 * line, self.width(), line + 2)

    def sizeHint(self) -> QSize:
        return QSize(200, 3 * self.fontMetrics().height() + 2)

    def _cell(self, index: int, top: int, height: int) -> QRect:
        left, right = (round(edge * self.width()) for edge in _EDGES[index : index + 2])
        return QRect(left, top, right - left, height)

    def paint_backdrop(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        font = QFont(self.font())
        font.setFamilies(["Cambria Math", "STIX Two Text", "DejaVu Serif", "serif"])
        font.setItalic(True)
        painter.setFont(font)
        metrics = QFontMetrics(font)
        painter.drawText(self._cell(0, 0, 2 * line), _CENTRE, "J")
        for index, sign, over, colour in ((1, "=", "1", theme.DATA), (2, "+", "λ", theme.MODEL)):
            cell, total = self._cell(index, 0, 2 * line), self._sums[index - 1]
            below, after = metrics.horizontalAdvance("2m "), metrics.horizontalAdvance(f"{total}  ")
            left = cell.center().x() - (below + after) // 2 + 5
            painter.drawText(QRect(cell.left() - line // 2, 0, line, 2 * line), _CENTRE, sign)
            painter.drawText(QRect(left, 0, below, line), _CENTRE, over)
            painter.drawLine(left, line, left + below, line)
            painter.drawText(QRect(left, line, below, line), _CENTRE, "2m")
            painter.drawText(QRect(left + below, 0, after, 2 * line), _CENTRE, total)
            painter.fillRect(self._cell(index, 2 * line, line + 2), theme.faded(colour, 0.18))

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        with QPainter(self) as painter:
            self.show_backdrop(painter)
            for index, text in enumerate(self.values):
                painter.drawText(self._cell(index, 2 * line, line + 2), _CENTRE, text)
