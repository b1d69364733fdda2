"""The error on new rows and on the model's own, over λ, drawn on the slider's axis."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from ridgelab.engine.lambda_path import Validation
from ridgelab.engine.views.error_curve import ErrorCurve, error_curve
from ridgelab.engine.views.lambda_scale import LambdaScale
from ridgelab.gui import theme
from ridgelab.gui.plots.polygons import polyline, ribbon
from ridgelab.gui.store import Store
from ridgelab.gui.widgets.backdrop import Backdrop
from ridgelab.gui.widgets.controls import described
from ridgelab.gui.widgets.slider import Slider

_TIP = (
    "The error at each λ. Green is on new rows, which the fit did not see; its "
    "shading is one standard error, and its dot the best λ. Blue is on the fit's own rows"
)


class ErrorStrip(Backdrop):
    """It reaches further left than the slider, to have room for its labels."""

    def __init__(self, store: Store, slider: Slider) -> None:
        super().__init__()
        described(self, "Error over λ", _TIP)
        self.setProperty("exportable", True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._store, self._slider = store, slider
        self._validation: Validation | None = None
        self.curve: ErrorCurve | None = None
        self._message = ""
        self._fraction = 0.0
        store.assessment_changed.connect(self._show)
        slider.valueChanged.connect(lambda value: self._move_marker(value / slider.maximum()))

    @property
    def _gutter(self) -> int:
        return self._slider.x() - self.x()

    @property
    def marker_x(self) -> float:
        start, length = self._slider.travel()
        return self._gutter + start + self._fraction * length

    def sizeHint(self) -> QSize:
        return QSize(200, 4 * self.fontMetrics().ascent() + 10)

    def _show(self) -> None:
        assessment, frame = self._store.assessment, self._store.frame
        assert frame is not None
        validation = assessment.validation if assessment else None
        message = "Too few rows to try the model on new ones." if assessment else ""
        if (validation, message) != (self._validation, self._message):
            self._validation, self._message = validation, message
            self.curve = error_curve(validation) if validation else None
            self.repaint_backdrop()
        if self._store.current:
            scale = self.curve.scale if self.curve else LambdaScale()
            self._move_marker(scale.fraction(frame.fit.lam))

    def _move_marker(self, fraction: float) -> None:
        self.update(self._marker_rect())
        self._fraction = fraction
        self.update(self._marker_rect())

    def _marker_rect(self) -> QRect:
        return QRect(round(self.marker_x) - 1, 0, 2, self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self._slider.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._slider.isSliderDown():
            self._slider.setValue(self._slider.position_at(event.position().x() - self._gutter))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._slider.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.show_backdrop(painter)
            if self.curve:
                painter.fillRect(self._marker_rect(), theme.faded(theme.MODEL, 0.8))

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.paper())
        curve, area = self.curve, QRectF(self.rect())
        if curve is None:
            painter.setPen(theme.muted())
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._message)
            return
        self._write_labels(painter)
        start, length = self._slider.travel()
        x = self._gutter + start + curve.x * length
        train, validation, upper, lower = (
            area.bottom() - heights * area.height()
            for heights in (curve.train, curve.validation, curve.upper, curve.lower)
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(theme.HELD_OUT, 0.12))
        painter.drawPolygon(ribbon(x, upper, lower))
        # The thinner line goes on top, so both show where they coincide.
        for colour, width, y in ((theme.DATA, 2.4, train), (theme.HELD_OUT, 1.6, validation)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawPolyline(polyline(x, y))
        painter.setBrush(QColor(theme.HELD_OUT))
        painter.drawEllipse(QPointF(x[curve.best], validation[curve.best]), 2.5, 2.5)

    def _write_labels(self, painter: QPainter) -> None:
        line = self.fontMetrics().ascent()
        for colour, top, words in (
            (theme.HELD_OUT, 0, ("new", "rows")),
            (theme.DATA, self.height() - 2 * line - 3, ("own", "rows")),
        ):
            painter.setPen(QColor(colour))
            for number, word in enumerate(words, 1):
                painter.drawText(0, top + number * line, word)
