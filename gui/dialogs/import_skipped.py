"""The lines that the reader skipped, each with a box to tick to have it back."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ridgelab.engine.tables.skipped import SkippedLines
from ridgelab.gui.widgets.controls import described

Run = tuple[int, int]


class SkippedList(QListWidget):
    def __init__(self, kept: Sequence[Run], on_change: Callable[[], object]) -> None:
        super().__init__()
        described(self, "Skipped lines", "Tick a line to take it as data")
        self.kept = list(kept)
        self._captions = {run: f"{_span(run)}: taken as data" for run in kept}
        self._runs: list[Run] = []
        self.itemChanged.connect(self._tick)
        self.itemChanged.connect(lambda: on_change())

    def show_skipped(self, skipped: Sequence[SkippedLines]) -> None:
        """Restored lines stay in the list, ticked."""
        for lines in skipped:
            run = lines.first, lines.last
            self._captions[run] = f"{_span(run)}: {lines.text}   ({lines.why})"
        # Of a restored table, the title and the names are still skipped.
        runs = [
            (lines.first, lines.last)
            for lines in skipped
            if not any(first <= lines.first and lines.last <= last for first, last in self.kept)
        ]
        if (runs := sorted([*runs, *self.kept])) == self._runs:
            return
        self._runs = runs
        with QSignalBlocker(self):
            self.clear()
            for run in runs:
                state = Qt.CheckState.Checked if run in self.kept else Qt.CheckState.Unchecked
                QListWidgetItem(self._captions[run], self).setCheckState(state)

    def _tick(self, item: QListWidgetItem) -> None:
        run = self._runs[self.row(item)]
        self.kept = [other for other in self.kept if other != run]
        if item.checkState() is Qt.CheckState.Checked:
            self.kept.append(run)


def _span(run: Run) -> str:
    first, last = run
    return f"Line {first:,}" if first == last else f"Lines {first:,} to {last:,}"
