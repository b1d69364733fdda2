"""The figure dialog's controls for one axis."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QLineEdit

from ridgelab.engine.export.figures.titles import usual_title
from ridgelab.engine.figure_settings import AxisSettings
from ridgelab.engine.model.inputs import Input
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.views.axis import Axis
from ridgelab.gui.widgets.controls import check_box, described, holder, row
from ridgelab.gui.widgets.number_box import number_text, read_number


def text_box(name: str, tip: str, text: str, on_edit: Callable[[], object]) -> QLineEdit:
    box = described(QLineEdit(text, maxLength=300), name, tip)
    box.setCursorPosition(0)
    box.textEdited.connect(lambda: on_edit())
    return box


class AxisControls:
    """An end is typed as the axis shows it: a date as a date, and 12 for 12%."""

    def __init__(
        self,
        side: str,
        axis: Axis,
        key: str,
        can_be_log: bool,
        settings: AxisSettings,
        on_edit: Callable[[], object],
    ) -> None:
        self._axis, self._key, self._given = axis, key, settings.meant_for(key)
        self._column = axis.column or Column(axis.label, np.empty(0))
        given = self._given
        title = usual_title(axis) if given.title is None else given.title
        self.title = text_box(f"{side} title", "With its unit, such as load (N).", title, on_edit)
        self.low, self.high = (
            text_box(f"{side} {end}", "Leave it empty for automatic.", self._text(value), on_edit)
            for end, value in (("from", given.low), ("to", given.high))
        )
        for box in (self.low, self.high):
            box.setPlaceholderText("auto")
            box.setEnabled(self._column.kind is not Kind.TEXT)
        self.log = check_box("Log", f"Make the {side} axis logarithmic.", lambda _: on_edit())
        self.log.setChecked(axis.log if given.log is None else given.log)
        self.log.setEnabled(can_be_log)
        ends = described(holder(row(self.low, "to", self.high, self.log)), f"{side} range")
        self.rows = self.title, ends

    @property
    def settings(self) -> AxisSettings:
        """What is left as it came stays automatic."""
        title, log = self.title.text(), self.log.isChecked()
        chosen = (
            None if title == usual_title(self._axis) else title,
            self._value(self.low.text()),
            self._value(self.high.text()),
            None if log == self._axis.log else log,
        )
        return AxisSettings() if chosen == (None,) * 4 else AxisSettings(*chosen, self._key)

    def _text(self, value: float | None) -> str:
        if value is None:
            return ""
        if self._axis.plain:
            return number_text(float(f"{value / self._column.scale:.15g}"))
        return self._column.describe(value)

    def _value(self, text: str) -> float | None:
        if not text.strip():
            return None
        return Input(self._column, 0.0, 0.0, ()).read(text, read_number) * self._column.scale
