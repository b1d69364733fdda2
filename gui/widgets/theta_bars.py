"""A bar for each θ, beside its value and the coefficient in the data's units."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from engine.analysis import Fit
from engine.views.terms import bar_lengths
from engine.wording import exact, short, theta_name
from gui import theme
from gui.widgets.controls import tooltip

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ThetaBars(QAbstractScrollArea):
    """Paints only the rows in sight, so 2,000 terms cost no more than ten."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Coefficients")
        self._fit: Fit | None = None

    def show_fit(self, fit: Fit) -> None:
        self._fit = fit
        self._fit_scroll_bar()
        self.viewport().update()

    def cells(self, index: int) -> tuple[str, str, str]:
        """The name, θ and coefficient of θ number `index`."""
        assert self._fit is not None
        fit = self._fit
        name = fit.design.terms[index - 1].label if index else "intercept"
        coefficient = fit.coefficients[index - 1] if index else fit.intercept
        return f"{theta_name(index)} {name}", short(fit.theta[index], 3), short(coefficient)

    def sizeHint(self) -> QSize:
        return QSize(280, 8 * self._line)

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def _indices(self) -> range:
        fit = self._fit
        return range(0 if fit.design.intercept else 1, len(fit.theta)) if fit else range(0)

    def _fit_scroll_bar(self) -> None:
        in_sight = self.viewport().height() // self._line - 1
        self.verticalScrollBar().setRange(0, max(len(self._indices) - in_sight, 0))
        self.verticalScrollBar().setPageStep(in_sight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._fit:
            place = event.pos().y() // self._line - 1
            shown = self._indices[self.verticalScrollBar().value() :]
            text = "θ multiplies the scaled term; the coefficient multiplies the term as named."
            if 0 <= place < len(shown) and (index := shown[place]):
                coefficient = exact(self._fit.coefficients[index - 1])
                text = f"{coefficient} × {self._fit.design.terms[index - 1].name}\n{text}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._fit:
            return
        metrics, line = self.fontMetrics(), self._line
        width, number = self.viewport().width() - 8, metrics.horizontalAdvance("coefficient") + 6
        names = width - 2 * number
        first = self.verticalScrollBar().value()
        shown = self._indices[first : first + self.viewport().height() // line]
        lengths = bar_lengths(self._fit)
        rows = [("Term", "θ", "coefficient"), *map(self.cells, shown)]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, 0, width + 8, line, theme.faded(theme.MUTED, 0.18))
            middle = 4 + names + number / 2
            for place, index in enumerate(shown, 1):
                colour = theme.faded(theme.MODEL if index else theme.MUTED, 0.45)
                bar = QRectF(middle, place * line + 2, lengths[index] * number / 2, line - 4)
                painter.fillRect(bar.normalized(), QColor(colour))
            for place, (name, theta, coefficient) in enumerate(rows):
                name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names)
                top = place * line
                painter.drawText(4, top, names, line, _LEFT, name)
                painter.drawText(4 + names, top, number, line, Qt.AlignmentFlag.AlignCenter, theta)
                painter.drawText(4 + width - 2 * number, top, 2 * number, line, _RIGHT, coefficient)
