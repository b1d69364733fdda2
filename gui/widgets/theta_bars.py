"""A bar for each θ, beside its value and the coefficient in the data's units."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from ridgelab.engine.fit import Fit
from ridgelab.engine.views.term_bars import BarScale
from ridgelab.engine.wording import exact, short, theta_name
from ridgelab.gui import theme
from ridgelab.gui.widgets.controls import tooltip

_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class ThetaBars(QAbstractScrollArea):
    """Paints only the rows in sight, so 2,000 terms cost no more than ten."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Coefficients")
        self._fit: Fit | None = None

    def show_fit(self, fit: Fit) -> None:
        before, self._fit = self._fit, fit
        if before and before.solver is fit.solver:
            self.viewport().update(self._numbers)
        else:
            self._scale = BarScale(fit.solver)
            self._fit_scroll_bar()
            self.viewport().update()

    @property
    def _numbers(self) -> QRect:
        """The two columns of numbers, below their headings."""
        width = 2 * (self.fontMetrics().horizontalAdvance("coefficient") + 6)
        return QRect(self.viewport().width() - 4 - width, self._line, width, self.height())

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
        fit, line, numbers = self._fit, self._line, self._numbers
        if not fit:
            return
        first, left, half = self.verticalScrollBar().value(), numbers.left(), numbers.width() // 2
        shown = self._indices[first : first + self.viewport().height() // line]
        tops = range(line, self.height(), line)
        colours = theme.faded(theme.MUTED, 0.45), theme.faded(theme.MODEL, 0.45)
        with QPainter(self.viewport()) as painter:
            if not numbers.contains(event.rect()):
                self._paint_names(painter, fit, zip(tops, shown, strict=False))
            for top, index in zip(tops, shown, strict=False):
                theta = float(fit.theta[index])
                coefficient = float(fit.coefficients[index - 1]) if index else fit.intercept
                bar = QRectF(
                    left + half / 2, top + 2, self._scale.length(theta) * half / 2, line - 4
                )
                painter.fillRect(bar.normalized(), colours[index > 0])
                painter.drawText(left, top, half, line, _CENTRE, short(theta, 3))
                painter.drawText(left, top, 2 * half, line, _RIGHT, short(coefficient))

    def _paint_names(self, painter: QPainter, fit: Fit, rows: Iterable[tuple[int, int]]) -> None:
        line, left, half = self._line, self._numbers.left(), self._numbers.width() // 2
        painter.fillRect(0, 0, self.width(), line, theme.faded(theme.MUTED, 0.18))
        painter.drawText(4, 0, left, line, _LEFT, "Term")
        painter.drawText(left, 0, half, line, _CENTRE, "θ")
        painter.drawText(left, 0, 2 * half, line, _RIGHT, "coefficient")
        for top, index in rows:
            name = (
                f"{theta_name(index)} {fit.design.terms[index - 1].label if index else 'intercept'}"
            )
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, left - 4)
            painter.drawText(4, top, left - 4, line, _LEFT, name)
