"""Asks which of two readings of a column is meant."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMessageBox, QWidget

from ridgelab.engine.importing.doubts import answers_to, question_in
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.gui.dialogs.question import Answer, ask

Role = QMessageBox.ButtonRole


def ask_which(
    window: QWidget,
    doubt: str,
    options: ReadOptions,
    reread: Callable[[ReadOptions], object],
) -> None:
    # Cancel is the default, so that a stray Enter chooses neither reading.
    answers = [Answer("Cancel", Role.RejectRole)]
    for value, option, setting in answers_to(doubt):
        way = f"a {setting} marks decimals" if option == "decimal" else setting.replace("-", " ")
        change: dict[str, Any] = {option: setting}
        then = partial(reread, replace(options, **change))
        answers.append(Answer(f"{value} ({way})", Role.ActionRole, then))
    ask(window, question_in(doubt), answers)
