"""Training and validation error over λ, drawn on the slider's own axis."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.views.error_curve import ErrorCurve, error_curve
from ridgelab.engine.views.lambda_scale import LambdaScale
from ridgelab.gui import theme
from ridgelab.gui.plots import legend
from ridgelab.gui.plots.legend import Entry, paint_entries
from ridgelab.gui.plots.polygons import polyline, ribbon
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.backdrop import Backdrop
from ridgelab.gui.widgets.controls import described
from ridgelab.gui.widgets.slider import Slider

_ENTRIES = [
    Entry("", theme.MUTED, "MSE over λ:"),
    Entry(legend.SOLID, theme.DATA, "training"),
    Entry(legend.SOLID, theme.HELD_OUT, "validation ± 1 SE"),
    Entry(legend.DOT, theme.HELD_OUT, "best"),
    Entry(legend.RING, theme.HELD_OUT, "within 1 SE"),
]


class ErrorStrip(Backdrop):
    def __init__(self, store: Store, slider: Slider) -> None:
        super().__init__()
        described(
            self, "Error over λ", "Validation error is the error on rows that the fit did not see"
        )
        self.setProperty("exportable", True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store, self._slider = store, slider
        self._validation: Validation | None = None
        self.curve: ErrorCurve | None = None
        self._message = ""
        self._fraction = 0.0
        store.assessment_changed.connect(self._show)

    @property
    def marker_x(self) -> float:
        start, length = self._slider.travel()
        return start + self._fraction * length

    def sizeHint(self) -> QSize:
        return QSize(200, 5 * self.fontMetrics().height() + 8)

    def _show(self) -> None:
        assessment, frame = self._store.assessment, self._store.frame
        assert frame is not None
        validation = assessment.validation if assessment else None
        message = "Too few rows to validate." if assessment else "Validating…"
        if (validation, message) != (self._validation, self._message):
            self._validation, self._message = validation, message
            self.curve = error_curve(validation) if validation else None
            self.repaint_backdrop()
        self.update(self._marker_rect())
        scale = self.curve.scale if self.curve else LambdaScale()
        self._fraction = scale.fraction(frame.fit.lam)
        self.update(self._marker_rect())

    def _marker_rect(self) -> QRect:
        top = self.fontMetrics().height() + 4
        return QRect(round(self.marker_x) - 1, top, 2, self.height() - top)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._slider.mousePressEvent(event)
        self._slider.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._slider.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._slider.mouseReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.show_backdrop(painter)
            if self.curve:
                painter.fillRect(self._marker_rect(), QColor(theme.MODEL))

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.paper())
        paint_entries(painter, _ENTRIES, self.width())
        curve, top = self.curve, self.fontMetrics().height() + 4
        area = QRectF(0, top, self.width(), self.height() - top)
        if curve is None:
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._message)
            return
        start, length = self._slider.travel()
        x = start + curve.x * length
        train, validation, upper, lower = (
            area.bottom() - heights * area.height()
            for heights in (curve.train, curve.validation, curve.upper, curve.lower)
        )
        painter.setClipRect(area)
        painter.setPen(QColor(theme.MUTED))
        for height, text in curve.ticks:
            y = round(area.bottom() - height * area.height())
            painter.fillRect(0, y, self.width(), 1, theme.faded(theme.MUTED, 0.2))
            label = QRectF(
                top + start, min(max(y - top / 2, top), area.bottom() - top), length, top
            )
            painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(theme.HELD_OUT, 0.18))
        painter.drawPolygon(ribbon(x, upper, lower))
        # The thinner line goes on top, so both show where they coincide.
        for colour, width, y_values in ((theme.DATA, 3, train), (theme.HELD_OUT, 1.6, validation)):
            painter.setPen(QPen(theme.faded(colour, 1 if width < 2 else 0.7), width))
            painter.drawPolyline(polyline(x, y_values))
        for index, fill in ((curve.one_se, theme.paper()), (curve.best, QColor(theme.HELD_OUT))):
            painter.setBrush(fill)
            painter.drawEllipse(QPointF(x[index], validation[index]), 4, 4)
