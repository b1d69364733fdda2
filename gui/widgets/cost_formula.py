"""J, typeset, and a bar that divides its value between the fit and the penalty."""

import math
import re

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ridgelab.engine.wording import short
from ridgelab.gui import theme
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.controls import described

_CENTRE = Qt.AlignmentFlag.AlignCenter
_FRACTION = re.compile(r"\(([−\w]+)/(\w+)\)·")
_ONE_LINE = 48
_TIP = "Descent lowers J: the misfit over the m rows, plus λ's penalty on every θ but θ₀"


class CostFormula(QWidget):
    """Typesets "(1/2m)·" as a fraction. A long formula takes a second line for its penalty."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The cost J", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.lines = [""]

    def set_formula(self, formula: str) -> None:
        misfit, plus, penalty = formula.partition(" + (λ")
        self.lines = [formula] if len(formula) <= _ONE_LINE else [misfit, f"  {plus}{penalty}"]
        self.setAccessibleDescription(formula)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.lines) * (2 * self.fontMetrics().height() + theme.TIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        font = QFont(self.font())
        font.setFamilies(["Cambria Math", "STIX Two Text", "DejaVu Serif", "serif"])
        font.setItalic(True)
        metrics, half = QFontMetrics(font), self.height() // (2 * len(self.lines))
        widths = (metrics.horizontalAdvance(_FRACTION.sub(r" \2 ", line)) for line in self.lines)
        shrink = min(self.width() / max(*widths, 1), 1.0)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.scale(shrink, shrink)
            for line in self.lines:
                _paint_line(painter, line, half)
                painter.translate(0, 2 * half)


def _paint_line(painter: QPainter, line: str, half: int) -> None:
    metrics, left, done = painter.fontMetrics(), 0, 0
    baseline = half + metrics.xHeight() // 2 + 1
    for fraction in _FRACTION.finditer(line):
        text, done = line[done : fraction.start()], fraction.end()
        painter.drawText(left, baseline, text)
        left += metrics.horizontalAdvance(text)
        width = metrics.horizontalAdvance(f"{fraction[2]} ")
        painter.drawText(QRect(left, 0, width, half), _CENTRE, fraction[1])
        painter.drawLine(left, half, left + width, half)
        painter.drawText(QRect(left, half, width, half), _CENTRE, fraction[2])
        left += width + metrics.horizontalAdvance(" ")
    painter.drawText(left, baseline, line[done:])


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
