"""The box in which a term is typed, with completion of the word under the cursor."""

import re
from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from ridgelab.engine.features.binding import CALLABLE
from ridgelab.engine.features.printing import quoted


class TermInput(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        self._words: list[str] = []
        self._matches = QStringListModel(self)
        self.completions = QCompleter(self._matches, self)
        self.completions.setWidget(self)
        self.completions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completions.activated.connect(self._complete)
        self.textEdited.connect(self._suggest)

    def set_names(self, names: Iterable[str]) -> None:
        self._words = [*map(quoted, names), "all", *(f"{name}(" for name in CALLABLE)]

    def event(self, event: QEvent) -> bool:
        # Tab never reaches keyPressEvent, so keys are taken here.
        pressed = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress
        if pressed and self._accept_completion(cast(QKeyEvent, event).key()):
            return True
        return super().event(event)

    def _accept_completion(self, key: int) -> bool:
        """Tab takes the first offer. Enter takes one only if it was picked with the arrows."""
        popup = self.completions.popup()
        if key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            return False
        if not popup or not popup.isVisible():
            return False
        popup.hide()
        chosen = popup.selectionModel().selectedIndexes()
        if not chosen and key != Qt.Key.Key_Tab:
            return False
        self._complete(chosen[0].data() if chosen else self._matches.stringList()[0])
        return True

    def _word(self) -> str:
        before = self.text()[: self.cursorPosition()]
        match = re.search(r"`[^`]*$" if before.count("`") % 2 else r"[^\W\d][\w.]*$", before)
        return match[0] if match else ""

    def _suggest(self) -> None:
        word = self._word()
        stem = word.lstrip("`").casefold()
        matches = [
            candidate
            for candidate in self._words
            if word and candidate != word and candidate.lstrip("`").casefold().startswith(stem)
        ]
        self._matches.setStringList(matches[:50])
        if popup := self.completions.popup():
            if matches:
                self.completions.complete()
                popup.selectionModel().clear()
            else:
                popup.hide()

    def _complete(self, word: str) -> None:
        self.cursorBackward(True, len(self._word()))
        self.insert(word)
