"""Overrides for reading a table, beside a preview that follows them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from ridgelab.engine.tables.read_options import (
    CLOCK_FORMS,
    COLUMN_TYPES,
    DATE_ORDERS,
    DECIMAL_MARKS,
    SEPARATORS,
    UNEVEN_ROWS,
    Pasted,
    ReadOptions,
)
from ridgelab.engine.task import Task
from ridgelab.engine.views.table_rows import Listing, summaries
from ridgelab.engine.wording import counted
from ridgelab.gui.dialogs.import_skipped import SkippedList
from ridgelab.gui.lanes import Lanes
from ridgelab.gui.widgets.cells import Cells, Contents
from ridgelab.gui.widgets.controls import Chooser, check_box, column, described, holder, plain_label

_AUTOMATIC = [("Automatic", None)]
_AUTOMATIC_YEAR = 1799
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16 little-endian": "utf-16-le",
    "UTF-16 big-endian": "utf-16-be",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac-roman",
    "Western (DOS)": "cp850",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "big5",
}


def _titled(setting: str) -> str:
    return setting.replace("-", " ").capitalize()


def _type_title(kind: str) -> str:
    if kind in DECIMAL_MARKS:
        return f"Number, decimal {kind}"
    if kind in CLOCK_FORMS:
        return f"Time, {kind}"
    return f"Date, {_titled(kind).lower()}" if kind in DATE_ORDERS else _titled(kind)


class ImportOptions(QDialog):
    def __init__(
        self,
        window: QWidget,
        lanes: Lanes,
        source: Path | Pasted,
        options: ReadOptions,
        on_accept: Callable[[ReadOptions], None],
    ) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Import options for {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._source, self._lane, self._types = source, lanes["preview"], dict(options.types)
        self._timer = QTimer(self, singleShot=True, interval=150)
        self._timer.timeout.connect(self._preview)
        self._add_controls(options)
        self.cells = Cells("Preview", "The table as these options read it")
        self.cells.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.remarks = described(QPlainTextEdit(readOnly=True), "Remarks", "What the reader found")
        self.remarks.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.remarks.setTabChangesFocus(True)
        self.skipped = SkippedList(options.keep_lines, self._timer.start)
        self.skipped.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self._restoring = holder(
            column("Skipped lines. Tick one to take it as data.", self.skipped)
        )
        self._restoring.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._restoring.hide()
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = buttons.button(kinds.Ok)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(self._form(), self.cells, self._restoring, self.remarks, buttons, margin=10)
        )
        self.resize(900, 640)
        self.finished.connect(self._lane.cancel)
        self.accepted.connect(lambda: on_accept(self.options))
        self._lane.run(self._sheets, self._offer_sheets, lambda _: self._offer_sheets([]))

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(
            separator=self.separator.value,
            sheet=self.sheet.value,
            header_row=None if self.header_row.value() < 0 else self.header_row.value(),
            decimal=self.decimal.value,
            dates=self.dates.value,
            encoding=self.encoding.value,
            types=tuple(self._types.items()),
            missing=tuple(filter(None, map(str.strip, self.missing.text().split(";")))),
            years_from=self.years_from.value()
            if self.years_from.value() > _AUTOMATIC_YEAR
            else None,
            keep_lines=tuple(sorted(self.skipped.kept)),
            uneven_rows=self.uneven_rows.value,
            no_quotes=self.no_quotes.isChecked(),
        )

    def _add_controls(self, options: ReadOptions) -> None:
        def chooser(name: str, tip: str, choices: Sequence[tuple[str, str]], now: Any) -> Chooser:
            other = [] if now is None or now in dict(choices).values() else [(now, now)]
            control = Chooser(name, tip, lambda _: self._preview())
            control.offer([*_AUTOMATIC, *choices, *other]).choose(now)
            return control

        signs = [(_titled(name), sign) for name, sign in SEPARATORS.items()]
        marks, orders = ([(_titled(s), s) for s in some] for some in (DECIMAL_MARKS, DATE_ORDERS))
        self.sheet = chooser("Sheet", "The sheet that holds the table", [], options.sheet)
        self.separator = chooser("Separator", "What stands between cells", signs, options.separator)
        self.decimal = chooser("Decimal mark", "Is 1,234 about 1 or 1000?", marks, options.decimal)
        self.dates = chooser("Dates", "How to read 01/02/03", orders, options.dates)
        self.encoding = chooser(
            "Encoding", "Change it if letters look wrong", [*_ENCODINGS.items()], options.encoding
        )
        self.header_row = described(
            QSpinBox(minimum=-1, maximum=9_999),
            "Header row",
            "The line of the file that holds the column names; 0 if there is none",
        )
        self.header_row.setSpecialValueText("Automatic")
        self.header_row.setValue(-1 if options.header_row is None else options.header_row)
        self.header_row.valueChanged.connect(lambda: self._timer.start())
        self.missing = described(
            QLineEdit("; ".join(options.missing), placeholderText="such as -200; unknown"),
            "Missing codes",
            "More codes for a missing value, with semicolons between them",
        )
        self.missing.textEdited.connect(lambda: self._timer.start())
        self.years_from = described(
            QSpinBox(minimum=_AUTOMATIC_YEAR, maximum=2100),
            "Two-digit years from",
            "The earliest year that one such as 50 can stand for",
        )
        self.years_from.setSpecialValueText("Automatic")
        self.years_from.setValue(options.years_from or _AUTOMATIC_YEAR)
        self.years_from.valueChanged.connect(lambda: self._timer.start())
        ways = [(_titled(way), way) for way in UNEVEN_ROWS]
        self.uneven_rows = chooser(
            "Uneven rows", "Those with too many or too few cells", ways, options.uneven_rows
        )
        self.no_quotes = check_box(
            "Ordinary signs",
            "For a file whose quotes do not enclose cells",
            lambda _: self._preview(),
        )
        self.no_quotes.setAccessibleName("Quotes")
        self.no_quotes.setChecked(options.no_quotes)
        self.column = Chooser("Column", "The column whose type to set", lambda _: self._show_type())
        self.type = Chooser("Type", "What that column holds", self._set_type)
        self.type.offer([*_AUTOMATIC, *((_type_title(kind), kind) for kind in COLUMN_TYPES)])

    def _form(self) -> QGridLayout:
        form = QGridLayout()
        controls: list[QWidget] = [
            self.sheet,
            self.separator,
            self.encoding,
            self.header_row,
            self.decimal,
        ]
        controls += [self.dates, self.missing, self.uneven_rows, self.years_from]
        controls += [self.column, self.type, self.no_quotes]
        for place, control in enumerate(controls):
            line, pair = divmod(place, 3)
            form.addWidget(plain_label(control.accessibleName()), line, 2 * pair)
            form.addWidget(control, line, 2 * pair + 1)
            form.setColumnStretch(2 * pair + 1, 1)
        return form

    def _sheets(self, task: Task) -> list[str]:
        from ridgelab.engine.importing.reader import sheet_names

        return sheet_names(self._source, task)

    def _offer_sheets(self, names: list[str]) -> None:
        if names:
            self.sheet.offer([*_AUTOMATIC, *((name, name) for name in names)])
        self.sheet.setEnabled(bool(names))
        for control in (self.separator, self.encoding, self.no_quotes):
            control.setEnabled(not names)
        self._preview()

    def _preview(self) -> None:
        source, options = self._source, self.options

        def work(task: Task) -> Contents:
            from ridgelab.engine.importing.reader import read_start

            table = read_start(source, options, task)
            return Contents(table, Listing(None, table.row_count), summaries(table, task))

        self._lane.run(work, self._show, self._fail)

    def _show(self, contents: Contents) -> None:
        table = contents.table
        self.cells.show_contents(contents)
        self.column.offer([(name, name) for name in table.by_name])
        self._show_type()
        self.skipped.show_skipped(table.skipped)
        self._restoring.setVisible(self.skipped.count() > 0)
        size = f"{counted(table.row_count, 'row')} of {counted(len(table.columns), 'column')}."
        about_columns = [text for c in table.columns for text in (c.doubt, *c.notes) if text]
        self._say("\n".join([size, *table.notes, *about_columns[:100]]), readable=True)

    def _fail(self, message: str) -> None:
        if self._types:
            # Another sheet or header row has other columns, whose types are still to be chosen.
            self._types = {}
            self._preview()
        else:
            self._say(message, readable=False)

    def _say(self, text: str, readable: bool) -> None:
        self.remarks.setPlainText(text)
        self.cells.setEnabled(readable)
        self.ok.setEnabled(readable)

    def _pick_column(self, place: int) -> None:
        self.column.setCurrentIndex(place)
        self._show_type()

    def _show_type(self) -> None:
        self.type.choose(self._types.get(self.column.value))

    def _set_type(self, kind: str | None) -> None:
        self._types.pop(self.column.value, None)
        if kind and self.column.value:
            self._types[self.column.value] = kind
        self._preview()
