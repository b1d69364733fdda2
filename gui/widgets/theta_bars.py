"""Paints each θ as a bar beside its value."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from ridgelab.engine.arrays import Floats
from ridgelab.engine.solvers.solver import Solver
from ridgelab.engine.views.term_bars import bar_lengths
from ridgelab.engine.wording import short
from ridgelab.gui import theme

_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_WIDEST_NUMBER = "−888,888"
_BAR_SHARE = 0.4


class ThetaCell(NamedTuple):
    number: int
    place: QRect
    selected: bool


def column_width(metrics: QFontMetrics) -> int:
    return round(metrics.horizontalAdvance(_WIDEST_NUMBER) / (1 - _BAR_SHARE))


def theta_text(theta: float) -> str:
    size = abs(theta)
    digits = 1 if size < 0.01 else 3 if 1 <= size < 1e6 else 2
    return short(theta, digits, 1e6).replace("-", "−")


def paint_thetas(
    painter: QPainter, cells: Sequence[ThetaCell], theta: Floats, solver: Solver
) -> None:
    """A bar keeps to the left of its cell, so it never meets the digits."""
    thetas = theta[[cell.number for cell in cells]]
    paper, tint, axis = theme.paper(), theme.tint(), theme.line()
    penalised, free = theme.faded(theme.MODEL, 0.8), theme.faded(theme.MUTED, 0.8)
    painter.setPen(theme.muted())
    lengths = bar_lengths(thetas, solver).tolist()
    for cell, value, length in zip(cells, thetas.tolist(), lengths, strict=True):
        place = cell.place
        left, top, width, height = place.x(), place.y(), place.width(), place.height()
        reach, inset = int(width * _BAR_SHARE / 2) - 2, height * 0.28
        painter.fillRect(place, tint if cell.selected else paper)
        painter.fillRect(left + reach, top, 1, height, axis)
        bar = QRectF(left + reach, top + inset, length * reach, height - 2 * inset)
        painter.fillRect(bar, penalised if cell.number else free)
        painter.drawText(left, top, width - theme.TIGHT, height, _RIGHT, theta_text(value))
