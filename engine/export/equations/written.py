"""What every writer returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Written:
    text: str
    """The whole content of a file."""
    note: str
    """Plain text: which form this is, and its largest difference from the model."""
    excerpt: str = ""
    """The part worth pasting into a document, where that is less than the whole."""
    difference: float = 0.0
