"""Shortcuts. The first of each list works on every system; on macOS, Qt reads Ctrl as ⌘.

macOS keeps ⌘Space, ⌘. and F11 for itself, and its laptops have no Home or forward Delete.
"""

from PySide6.QtGui import QKeySequence

TYPE_TERM = "Ctrl+T"
SUGGEST = "Ctrl+G"
SLIDER = "Ctrl+L"
BEST_LAMBDA = "Ctrl+B"
SIMPLEST_LAMBDA = "Ctrl+Shift+B"
PLAY = "Ctrl+R; Ctrl+Space"
STEP = "Ctrl+J; Ctrl+."
RESET = "Ctrl+0"
PIN = "Ctrl+P"
EXCLUDE_ROWS = "Ctrl+K"
DELETE_ROWS = "Ctrl+Backspace; Ctrl+Delete"
SHOW_ALL = "Ctrl+Shift+A; Ctrl+Home"
DETAILS = "Ctrl+Shift+D"
MAXIMISE = "Ctrl+Shift+M"
PRESENT = "Ctrl+Shift+P; F11"
CANCEL = "Esc"
HELP = "F1; Ctrl+/"


def group_key(index: int) -> str:
    return f"Ctrl+{index + 1}"


def hinted(tip: str, shortcut: str) -> str:
    """A tooltip that ends with the keys as this system writes them."""
    first = QKeySequence.listFromString(shortcut)[0]
    return f"{tip} ({first.toString(QKeySequence.SequenceFormat.NativeText)})"
