"""A white sheet to draw on, and its bytes as PNG, SVG or PDF. It needs no display."""

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib import font_manager, style
from matplotlib.figure import Figure

INK, MUTED = "#1D2127", "#5B616B"
_FONT = "DejaVu Sans"
# For the scripts that the bundled font lacks, where the system has one of these.
_OTHER_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    *("PingFang SC", "Hiragino Sans", "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari"),
)
_STYLE = {
    "text.parse_math": False,  # Users' text stays text, dollar signs included.
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.minor.width": 0.4,
    "ytick.minor.width": 0.4,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "ridgelab",
}
# With no date or version in it, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
}
_drawing = threading.Lock()
"""Matplotlib's settings and fonts are shared by all threads."""


@dataclass(frozen=True)
class Paper:
    width: float
    height: float
    """Both in inches."""
    type_size: float
    kind: str = "png"
    """png, svg or pdf."""
    dots_an_inch: float = 300

    def characters(self, inches: float) -> int:
        """About how many fit in this length."""
        return max(int(inches * 72 / (0.58 * self.type_size)), 4)

    def rendered(self, draw: Callable[[Figure], object]) -> bytes:
        installed = set(font_manager.get_font_names())
        fonts = [_FONT, *(name for name in _OTHER_FONTS if name in installed), "sans-serif"]
        own = {"font.family": fonts, "font.size": self.type_size}
        with _drawing, style.context(["default", _STYLE | own]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
            figure = Figure((self.width, self.height), layout="constrained")
            draw(figure)
            file, metadata = io.BytesIO(), _METADATA[self.kind]
            figure.savefig(file, format=self.kind, dpi=self.dots_an_inch, metadata=metadata)
        return file.getvalue()
