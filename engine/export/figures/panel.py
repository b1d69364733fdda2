"""One pair of axes on paper. As in the window, a log axis holds the logarithms of its values."""

import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ridgelab.engine.arrays import Floats
from ridgelab.engine.export.figures.paper import Paper
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.axis import Axis
from ridgelab.engine.views.cloud import Cloud
from ridgelab.engine.views.ranges import Polyline, Span, Viewport, drawable
from ridgelab.engine.views.ticks import Ticks, axis_ticks
from ridgelab.engine.wording import clipped

DATA, MODEL, HELD_OUT, GREY = "#0072B2", "#D55E00", "#009E73", "#8A8F98"
SERIES = (DATA, MODEL, HELD_OUT, "#CC79A7", "#E69F00", "#56B4E9", GREY)
MARKERS = ("o", "^", "s", "v", "P", "X", "p")
"""So that groups differ in black and white too."""
_MOST_VECTOR_POINTS = 1_000
_BINS_AN_INCH = 30
_MOST_DECADES_SUBDIVIDED = 8


class Panel:
    """Whatever is given a `name` goes in the legend. All is drawn in shares of the viewport,
    since Matplotlib cannot span values as small as 1e-300, or as close as timestamps."""

    def __init__(self, axes: Axes, paper: Paper, viewport: Viewport, crowd: int = 0) -> None:
        """`crowd` is how many points there will be, which sets their size."""
        self.axes, self.paper, self.viewport = axes, paper, viewport
        self.entries: dict[str, Any] = {}
        self._crowd = crowd
        self._scale = paper.type_size / 9
        axes.set(xlim=(0, 1), ylim=(0, 1), autoscale_on=False)

    def line(
        self, line: Polyline, colour: str, name: str = "", width: float = 1.5, dashed: bool = False
    ) -> None:
        style: dict[str, Any] = {
            "linewidth": width * self._scale,
            "linestyle": "--" if dashed else "-",
        }
        self._name(name, self.axes.plot(*self._shares(*line), color=colour, zorder=3, **style)[0])

    def error_bars(self, bars: Polyline, colour: str) -> None:
        style: dict[str, Any] = {
            "linewidth": 0.6 * self._scale,
            "marker": "_",
            "markersize": 3 * self._scale,
        }
        self.axes.plot(*self._shares(*bars), color=colour, markeredgewidth=0.6, zorder=3.5, **style)

    def band(self, x: Floats, edges: Floats, colour: str, name: str, opacity: float) -> None:
        across, (high, low) = self._shares(x, edges)
        shape = self.axes.fill_between(across, low, high, color=colour, alpha=opacity, linewidth=0)
        self._name(name, shape)

    def cloud(
        self,
        cloud: Cloud,
        colour: str,
        name: str,
        task: Task,
        marker: str = "o",
        hollow: bool = False,
        enlarged: float = 1.0,
    ) -> None:
        count = len(cloud.x)
        if cloud.dense:
            self._density(cloud, colour, task)
            self._name(
                name and f"{name} (density of rows)", Line2D([], [], **_marks(colour, "s", 5))
            )
        elif count:
            size = (
                (3.6 if self._crowd < 300 else 2.4 if self._crowd < 2_000 else 1.6)
                * self._scale
                * enlarged
            )
            self.axes.plot(
                *self._shares(cloud.x, cloud.y),
                **_marks(colour, marker, size, hollow),
                alpha=1.0 if self._crowd < 300 else 0.6,
                rasterized=count > _MOST_VECTOR_POINTS,
                zorder=4 if self._crowd < 300 else 2.5,
            )
            self._name(name, Line2D([], [], **_marks(colour, marker, 4 * self._scale, hollow)))

    def shading(self, values: Floats, low_colour: str, high_colour: str) -> None:
        """Values from 0 to 1 over the viewport, by x and then y. A half is white."""
        colours = LinearSegmentedColormap.from_list("", [low_colour, "white", high_colour])
        self._image(colours(values.T, alpha=0.3), "bilinear")

    def title_x(self, title: str, axis: Axis, labelled: bool = True) -> None:
        room, span = self.paper.characters(0.8 * self.paper.width), self.viewport.x
        if axis.column and axis.column.kind is Kind.TEXT:
            # Every level is named if that is possible, even if the names must stand upright.
            ticks = _ticks(span, 10 * room, axis)
            self.axes.tick_params("x", labelrotation=0 if _length(ticks) <= room else 90)
            ticks = ticks[:: math.ceil(2 * len(ticks) / room) or 1]
        else:
            choices = (_ticks(span, most, axis) for most in range(max(room // 5, 3), 1, -1))
            ticks = next(
                (ticks for ticks in choices if _length(ticks) <= room), _ticks(span, 2, axis)
            )
        self._mark(self.axes.xaxis, span, ticks, axis.log)
        self.axes.tick_params("x", labelbottom=labelled)
        self.axes.set_xlabel(wrapped(title, room))

    def title_y(self, title: str, axis: Axis, share: float = 1.0) -> None:
        """`share` is this panel's part of the figure's height."""
        room, span = self.paper.characters(0.75 * share * self.paper.height), self.viewport.y
        usual = max(room // 4, 3)
        choices = [_ticks(span, most, axis) for most in range(usual, usual + 5)]
        ticks = next((ticks for ticks in choices if len(ticks) >= 3), choices[0])
        self._mark(self.axes.yaxis, span, ticks, axis.log)
        self.axes.set_ylabel(wrapped(title, max(room, 9)))

    def _mark(self, side: Any, span: Span, ticks: Ticks, log: bool) -> None:
        places = _share_of(np.array([place for place, _ in ticks]), span)
        side.set_ticks(
            places, [text.replace("-", "−", 1) if text[:1] == "-" else text for _, text in ticks]
        )
        if log and span[1] - span[0] <= _MOST_DECADES_SUBDIVIDED:
            decades = np.arange(math.floor(span[0]), math.ceil(span[1]))
            minor = _share_of(np.add.outer(decades, np.log10(np.arange(1, 10))).ravel(), span)
            side.set_ticks(minor[(minor >= 0) & (minor <= 1)], minor=True)

    def _shares(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return _share_of(x, self.viewport.x), _share_of(y, self.viewport.y)

    def _name(self, name: str, mark: object) -> None:
        if name:
            self.entries.setdefault(name, mark)

    def _density(self, cloud: Cloud, colour: str, task: Task) -> None:
        shape = round(self.paper.width * _BINS_AN_INCH), round(self.paper.height * _BINS_AN_INCH)
        shade = cloud.density(*self.viewport, shape, task).shade.T
        pixels = np.tile(to_rgba(colour), (*shade.shape, 1))
        pixels[..., 3] = shade / 255
        self._image(pixels, "none")

    def _image(self, pixels: Floats, interpolation: str) -> None:
        self.axes.imshow(
            pixels, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation=interpolation
        )


def _marks(colour: str, marker: str, size: float, hollow: bool = False) -> dict[str, Any]:
    return {
        "linestyle": "",
        "marker": marker,
        "color": colour,
        "markersize": size * (1.0 if marker == "o" else 1.15),
        "markerfacecolor": "none" if hollow else colour,
        "markeredgewidth": min(size / 5, 0.7) if hollow else 0,
    }


def _share_of(values: Floats, span: Span) -> Floats:
    with np.errstate(all="ignore"):
        return drawable((values / 2 - span[0] / 2) / (span[1] / 2 - span[0] / 2), (0.0, 1.0))


def _length(ticks: Ticks) -> int:
    """In characters, side by side and evenly spaced."""
    return len(ticks) * (max((len(text) for _, text in ticks), default=0) + 1)


def _ticks(span: Span, most: int, axis: Axis) -> Ticks:
    return [tick for tick in _ticks_in_own_units(span, most, axis) if span[0] <= tick[0] <= span[1]]


def _ticks_in_own_units(span: Span, most: int, axis: Axis) -> Ticks:
    column = axis.column
    if not column or column.scale == 1:
        return axis_ticks(span, most, column, axis.log)
    # The numbers as the file writes them, to go with the unit in the title: 12 for 12%.
    if axis.log:
        shift = math.log10(column.scale)
        ticks = axis_ticks((span[0] - shift, span[1] - shift), most, log=True)
        return [(place + shift, text) for place, text in ticks]
    ticks = axis_ticks((span[0] / column.scale, span[1] / column.scale), most)
    return [(place * column.scale, text) for place, text in ticks]


def wrapped(text: str, width: int, lines: int = 2) -> str:
    printable = "".join(sign if sign.isprintable() or sign == "\xa0" else " " for sign in text)
    return textwrap.fill(printable, width, max_lines=lines, placeholder=" …")


def add_legend(figure: Figure, paper: Paper, entries: dict[str, Any]) -> None:
    """Beneath the axes, where it hides nothing, in as many columns as fit."""
    room = paper.characters(paper.width)
    names = [wrapped(clipped(name, 90), room - 6) for name in entries]

    def width(columns: int) -> int:
        parts = np.array_split([len(name) for name in names], columns)
        return sum(int(part.max()) + 5 for part in parts)

    if names:
        figure.legend(
            entries.values(),
            names,
            loc="outside lower center",
            ncols=max(
                count for count in range(1, len(names) + 1) if count == 1 or width(count) <= room
            ),
            handlelength=1.4,
            handletextpad=0.5,
            columnspacing=1.2,
            borderpad=0,
        )
