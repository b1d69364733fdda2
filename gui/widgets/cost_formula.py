"""J, typeset, and a bar that divides its value between the fit and the penalty."""

import math

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described

_CENTRE = Qt.AlignmentFlag.AlignCenter
_TIP = "Descent lowers J: the misfit over the m rows, plus λ's penalty on every θ but θ₀"


class CostFormula(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        described(self, "The cost J", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store = store
        self.pieces: list[str | tuple[str, str]] = []
        """Text, and fractions as their two lines."""
        store.frame_changed.connect(self._show)

    def _show(self) -> None:
        assert self._store.frame is not None
        experiment = self._store.frame.fit.experiment
        pieces: list[str | tuple[str, str]] = [
            "J = ",
            ("1", "2m"),
            f" Σ{'w' if experiment.weights else ''}(h − y)² + ",
            ("λ", "2m"),
            f" Σ{'pⱼ' if experiment.penalties else ''}θⱼ²",
        ]
        if pieces != self.pieces:
            self.pieces = pieces
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 2 * self.fontMetrics().height() + theme.TIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = QFont(self.font())
        font.setFamilies(["Cambria Math", "STIX Two Text", "DejaVu Serif", "serif"])
        font.setItalic(True)
        metrics, half, left = QFontMetrics(font), self.height() // 2, 0
        with QPainter(self) as painter:
            painter.setFont(font)
            for piece in self.pieces:
                if isinstance(piece, str):
                    width = metrics.horizontalAdvance(piece)
                    painter.drawText(left, half + metrics.xHeight() // 2 + 1, piece)
                else:
                    width = max(map(metrics.horizontalAdvance, piece)) + theme.TIGHT
                    painter.drawText(QRect(left, 0, width, half), _CENTRE, piece[0])
                    painter.drawLine(left, half, left + width, half)
                    painter.drawText(QRect(left, half, width, half), _CENTRE, piece[1])
                left += width


class CostBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        described(self, "The value of J", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store = store
        store.frame_changed.connect(self.update)

    @property
    def text(self) -> str:
        if not self._store.frame:
            return ""
        fit = self._store.frame.fit
        total, misfit, penalty = (short(c, 3) for c in (fit.cost, fit.fit_cost, fit.penalty_cost))
        return f"J = {total} = fit {misfit} + penalty {penalty}"

    @property
    def fit_share(self) -> float:
        fit = self._store.frame.fit if self._store.frame else None
        return fit.fit_cost / fit.cost if fit and 0 < fit.cost < math.inf else 1.0

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + theme.TIGHT + theme.GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRectF(0, self.height() - theme.GAP, self.width(), theme.GAP)
        text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignTop, text)
            painter.fillRect(bar, QColor(theme.MODEL))
            bar.setWidth(self.fit_share * self.width())
            painter.fillRect(bar, QColor(theme.DATA))
