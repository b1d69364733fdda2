"""Paints each θ as a bar beside its value."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from ridgelab.engine.wording import short
from ridgelab.gui import theme

_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_WIDEST_NUMBER = "−88,888"
_BAR_SHARE = 0.42


def column_width(metrics: QFontMetrics) -> int:
    return round(metrics.horizontalAdvance(_WIDEST_NUMBER) / (1 - _BAR_SHARE)) + theme.TIGHT


def theta_text(theta: float) -> str:
    digits = 3 if 1 <= abs(theta) < 1e5 else 2
    return short(theta, 1 if abs(theta) < 0.01 else digits, 1e5).replace("-", "−")


def paint_theta(painter: QPainter, cell: QRect, theta: float, length: float, colour: str) -> None:
    """`length` is from −1 to 1. The bar keeps to the cell's left, so it never meets the digits."""
    reach, inset = cell.width() * _BAR_SHARE / 2 - 1, cell.height() * 0.27
    zero = cell.left() + reach
    painter.fillRect(QRectF(zero, cell.top(), 1, cell.height()), theme.line())
    bar = QRectF(zero, cell.top() + inset, length * reach, cell.height() - 2 * inset)
    painter.fillRect(bar.normalized(), theme.faded(colour, 0.8))
    painter.drawText(cell.adjusted(0, 0, -theme.TIGHT, 0), _RIGHT, theta_text(theta))
