"""The dialog that shapes a figure for paper, with a preview that follows every change."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRect, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDoubleSpinBox,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from ridgelab.engine.errors import InputError
from ridgelab.engine.export.formats import FIGURE_KINDS
from ridgelab.engine.figure_settings import SIZES_IN_INCHES, TYPE_SIZES, LengthUnit
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Task
from ridgelab.engine.views.pins import Pin, fitted_pins
from ridgelab.engine.views.scene import PlotKind, Scene
from ridgelab.gui import theme
from ridgelab.gui.dialogs.figure_axis import AxisControls, text_box
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.widgets.controls import (
    Chooser,
    check_box,
    column,
    described,
    form,
    holder,
    plain_label,
    row,
)

_PAUSE_MS = 120
# Centimetres across and up, and points of type.
_PRESETS = {
    "One column": (8.5, 7.0, 8.0),
    "Page width": (16.0, 10.0, 9.0),
    "Slide": (24.0, 13.5, 16.0),
}
_PARTS = {
    "error_bars": ("Error bars", "Each row's σ. Name a σ column under Cost to have them."),
    "confidence_band": ("95% band of the curve", "Where the true curve is likely to lie."),
    "prediction_band": ("95% band of new rows", "Where a new row is likely to lie."),
    "equation": ("Equation", "Above the plot. A long one is cut short."),
    "residuals": ("Residual strip", "Each point's distance from the model, beneath the plot."),
    "legend": ("Legend", "Beneath the plot."),
}


class Preview(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setMinimumSize(420, 320)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRect(0, 0, size.width(), size.height())
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.image)
            painter.setPen(theme.line())
            painter.drawRect(place.adjusted(0, 0, -1, -1))


class FigureDialog(QDialog):
    """`settings` are always the last that were valid. `save` takes png, svg or pdf."""

    def __init__(
        self, parent: QWidget, fit: Fit, scene: Scene, lanes: Lanes, save: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Figure")
        self._fit, self._lanes = fit, lanes
        self._pins: list[Pin] = []
        self.settings = settings = fit.experiment.figure
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self.preview, self.problem = described(Preview(), "Preview"), plain_label(wrap=True)
        self.preview.resized.connect(self._pause.start)
        self.title = text_box("Title", "Above the figure.", settings.title, self._edited)
        sides = zip("xy", (scene.x_axis, scene.y_axis), (scene.key, scene.y_axis.key), strict=True)
        self.across, self.up = (
            AxisControls(side, axis, key, can_be_log, getattr(settings, side), self._edited)
            for (side, axis, key), can_be_log in zip(sides, scene.log_choices, strict=True)
        )
        fields = form(self.title, *self.across.rows, *self.up.rows, *self._size_controls())
        self.parts = {name: check_box(*_PARTS[name], lambda _: self._edited()) for name in _PARTS}
        for name, box in self.parts.items():
            box.setEnabled(_applies(name, fit, scene))
            box.setChecked(box.isEnabled() and getattr(settings, name))
        self.buttons = {kind: QPushButton(f"Save {kind.upper()}…") for kind in FIGURE_KINDS}
        for kind, button in self.buttons.items():
            button.clicked.connect(lambda _=False, kind=kind: save(kind))
        self.buttons["copy"], close = QPushButton("Copy"), QPushButton("Close")
        self.buttons["copy"].clicked.connect(self._copy)
        close.clicked.connect(self.accept)
        for button in (*self.buttons.values(), close):
            button.setAutoDefault(False)
        controls = holder(column(fields, *self.parts.values(), None))
        controls.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 44)
        bottom = row(self.problem, *self.buttons.values(), close)
        bottom.setStretch(0, 1)
        self.setLayout(column(row(controls, self.preview, gap=2 * theme.GAP), bottom, margin=14))
        self.resize(980, 540)
        self.finished.connect(self._stop)

    def rendered(self, kind: str, dots_an_inch: float = 300) -> Callable[[Task], bytes]:
        """Work for a lane, with the settings as they are now."""
        fit, settings = self._fit, self.settings

        def work(task: Task) -> bytes:
            from ridgelab.engine.export.figures.fit_figure import FitFigure  # Slow to import.

            pins = self._pins = fitted_pins(fit.experiment.pins, self._pins, task)
            return FitFigure(fit, settings, pins, task).rendered(kind, dots_an_inch)

        return work

    def _size_controls(self) -> list[QWidget]:
        def spinner(name: str, tip: str) -> QDoubleSpinBox:
            box = described(QDoubleSpinBox(singleStep=0.5), name, tip)
            box.setKeyboardTracking(False)
            return box

        self.preset = Chooser("For", "Sets the size and the type.", self._use_preset)
        self.preset.offer([("Another size", None), *_PRESETS.items()])
        self.unit = Chooser("Unit", "Of the width and the height.", self._convert)
        self.unit.offer([("cm", LengthUnit.CENTIMETRES), ("inches", LengthUnit.INCHES)])
        self.wide, self.tall = spinner("Width", "As printed."), spinner("Height", "As printed.")
        self.type_size = spinner("Type size", "As printed.")
        self.type_size.setRange(*TYPE_SIZES)
        self.type_size.setDecimals(1)
        self.type_size.setSuffix(" pt")
        settings = self.settings
        self._show_size(settings.width, settings.height, settings.unit, settings.type_size)
        for box in (self.wide, self.tall, self.type_size):
            box.valueChanged.connect(self._edited)
        size = described(holder(row(self.wide, "×", self.tall, self.unit)), "Size")
        return [self.preset, size, self.type_size]

    def _show_size(self, width: float, height: float, unit: LengthUnit, points: float) -> None:
        self.unit.choose(unit)
        for box, value in ((self.wide, width), (self.tall, height), (self.type_size, points)):
            with QSignalBlocker(box):
                if box is not self.type_size:
                    box.setRange(*(side / unit.inches for side in SIZES_IN_INCHES))
                box.setValue(value)
        self._name_preset()

    def _name_preset(self) -> None:
        size = self.wide.value(), self.tall.value(), self.type_size.value()
        known = size in _PRESETS.values() and self.unit.value is LengthUnit.CENTIMETRES
        self.preset.choose(size if known else None)

    def _use_preset(self, preset: tuple[float, float, float] | None) -> None:
        if preset:
            width, height, points = preset
            self._show_size(width, height, LengthUnit.CENTIMETRES, points)
            self._edited()

    def _convert(self, unit: LengthUnit) -> None:
        width, height = (side / unit.inches for side in self.settings.inches)
        self._show_size(width, height, unit, self.type_size.value())
        self._edited()

    def _edited(self) -> None:
        self._name_preset()
        parts: dict[str, Any] = {
            name: box.isChecked() for name, box in self.parts.items() if box.isEnabled()
        }
        try:
            self.settings = replace(
                self.settings,
                title=self.title.text(),
                x=self.across.settings,
                y=self.up.settings,
                width=self.wide.value(),
                height=self.tall.value(),
                unit=self.unit.value,
                type_size=self.type_size.value(),
                **parts,
            )
        except InputError as error:
            self._stop()
            self._say(str(error))
        else:
            self._say("")
            self._pause.start()

    def _draw(self) -> None:
        width, height = self.settings.inches
        fitting = min(self.preview.width() / width, self.preview.height() / height)
        work = self.rendered("png", fitting * self.devicePixelRatioF())
        self._lanes["figure"].run(work, self._show, self._say)

    def _show(self, png: bytes) -> None:
        self.preview.image = QImage.fromData(png)
        self.preview.update()

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        for button in self.buttons.values():
            button.setEnabled(not problem)

    def _copy(self) -> None:
        def put(png: bytes) -> None:
            QApplication.clipboard().setImage(QImage.fromData(png))

        self._lanes["copy figure"].run(self.rendered("png"), put)

    def _stop(self) -> None:
        self._pause.stop()
        self._lanes["figure"].cancel()


def _applies(part: str, fit: Fit, scene: Scene) -> bool:
    weights, uncertainty = fit.design.row_weights, fit.model.uncertainty
    has_bands = scene.kind is PlotKind.CURVE and uncertainty is not None
    return {
        "error_bars": weights is not None and weights.kind is Weighting.SIGMA,
        "confidence_band": has_bands,
        "prediction_band": has_bands and not fit.design.loss.classes,
        "residuals": scene.kind is not PlotKind.CLASS_MAP,
    }.get(part, True)
