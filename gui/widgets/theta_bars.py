"""Paints each θ as a bar beside its value."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from ridgelab.engine.wording import short
from ridgelab.gui import theme

_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_WIDEST_NUMBER = "−0.0888"


def column_width(metrics: QFontMetrics) -> int:
    return 2 * metrics.horizontalAdvance(_WIDEST_NUMBER)


def theta_text(theta: float) -> str:
    digits = 3 if 1 <= abs(theta) < 1e5 else 2
    return short(theta, 1 if abs(theta) < 0.01 else digits, 1e5).replace("-", "−")


def paint_theta(painter: QPainter, cell: QRect, theta: float, length: float, colour: str) -> None:
    """`length` is from −1 to 1. The bar has the cell's left half, so it never meets the digits."""
    reach, inset = cell.width() / 4 - 1, cell.height() * 0.27
    zero = cell.left() + reach
    painter.fillRect(QRectF(zero, cell.top(), 1, cell.height()), theme.line())
    bar = QRectF(zero, cell.top() + inset, length * reach, cell.height() - 2 * inset)
    painter.fillRect(bar.normalized(), theme.faded(colour, 0.8))
    painter.drawText(cell.adjusted(0, 0, -theme.TIGHT, 0), _RIGHT, theta_text(theta))
