"""Asks which of two readings of a column is meant."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from ridgelab.engine.tables.ambiguity import AmbiguousColumn
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.gui.dialogs.question import Answer, ask

Role = QMessageBox.ButtonRole


def ask_which_reading(
    window: QWidget,
    doubt: AmbiguousColumn,
    options: ReadOptions,
    reread: Callable[[ReadOptions], object],
) -> None:
    # Cancel is the default, so that a stray Enter chooses neither reading.
    answers = [Answer("Cancel", Role.RejectRole)]
    for reading in doubt.readings:
        way = str(reading.setting).replace("-", " ")
        if reading.option == "decimal":
            way = f"a {way} marks decimals"
        elif reading.option == "years_from":
            way = f"years from {way}"
        then = partial(reread, reading.applied_to(options))
        answers.append(Answer(f"{reading.value} ({way})", Role.ActionRole, then))
    ask(window, doubt.question, answers)
