"""A plot as inline SVG, drawn without a display. Its size does not grow with the rows."""

import math
from html import escape

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.tables.table import Column, Kind
from ridgelab.engine.task import Task
from ridgelab.engine.views.cloud import Cloud
from ridgelab.engine.views.ranges import Span, drawable
from ridgelab.engine.views.ticks import date_ticks, log_ticks, tick_labels

_LEFT, _TOP, _WIDTH, _HEIGHT = 86, 8, 640, 300
_PIXELS_A_BIN = 4
_SHADES = 8
_MOST_LEVEL_TICKS = 8
Ticks = list[tuple[float, str]]


def axis_ticks(span: Span, column: Column | None = None, log: bool = False) -> Ticks:
    if log:
        return log_ticks(span, 7)
    if column and column.kind is Kind.DATE:
        return date_ticks(span, 6)
    if column and column.kind is Kind.TEXT:
        stride = math.ceil(len(column.levels) / _MOST_LEVEL_TICKS)
        return [
            (at, _clipped(column.levels[at], 12)) for at in range(0, len(column.levels), stride)
        ]
    rough = max(span[1] / 7 - span[0] / 7, 1e-305)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= rough)
    values = [n * step for n in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)]
    return list(zip(values, tick_labels(values, step), strict=True))


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class Figure:
    """A `colour` is a class of the page's style sheet. A `name` goes in the legend."""

    def __init__(self, title: str, x_span: Span, y_span: Span) -> None:
        self._title, self._x_span, self._y_span = title, x_span, y_span
        self._shapes: list[str] = []
        self._legend: list[str] = []

    def line(self, x: Floats, y: Floats, colour: str, name: str = "", dashed: bool = False) -> None:
        path = "".join("M" + " ".join(run) for run in self._runs(x, y))
        self._shapes.append(f'<path class="{colour} line{" dashed" * dashed}" d="{path}"/>')
        self._name("╍" if dashed else "━", colour, name)

    def band(self, x: Floats, low: Floats, high: Floats, colour: str, name: str = "") -> None:
        known = np.isfinite(low) & np.isfinite(high)
        edges = (self._runs(x, np.where(known, edge, np.nan)) for edge in (low, high))
        path = "".join(f"M{' '.join(a + b[::-1])}z" for a, b in zip(*edges, strict=True))
        self._shapes.append(f'<path class="{colour} band" d="{path}"/>')
        self._name("■", f"{colour} pale", name)

    def cloud(self, cloud: Cloud, colour: str, name: str, task: Task, hollow: bool = False) -> None:
        if cloud.dense:
            self._density(cloud, colour, task)
            self._name("■", colour, name and f"{name} (density of rows)")
        elif len(cloud.x):
            size = 7 if len(cloud.x) < 300 else 4 if len(cloud.x) < 5000 else 2
            points = dict.fromkeys(point for run in self._runs(cloud.x, cloud.y) for point in run)
            if hollow:
                reach = size * 0.6
                diamond = f"m{-reach:g},0l{reach:g},{reach:g} {reach:g},{-reach:g} "
                mark, style = f"{diamond}{-reach:g},{-reach:g}z", 'ring"'
            else:
                mark, style = "h.01", f'dots" stroke-width="{size}"'
            path = "".join(f"M{point}{mark}" for point in points)
            self._shapes.append(f'<path class="{colour} {style} d="{path}"/>')
            self._name("◇" if hollow else "●", colour, name)

    def html(self, x: tuple[str, Ticks], y: tuple[str, Ticks], caption: str = "") -> str:
        """`x` and `y` are each an axis's title and its ticks."""
        bottom, axes = _TOP + _HEIGHT, []
        for value, text in x[1]:
            if 0 <= (at := float(self._across(np.array(value)))) <= _WIDTH:
                axes.append(f'<path class="grid" d="M{_LEFT + at:.1f},{_TOP}v{_HEIGHT + 4}"/>')
                axes.append(_text(_LEFT + at, bottom + 18, text))
        for value, text in y[1]:
            if 0 <= (at := float(self._down(np.array(value)))) <= _HEIGHT:
                axes.append(f'<path class="grid" d="M{_LEFT - 4},{_TOP + at:.1f}h{_WIDTH + 4}"/>')
                axes.append(_text(_LEFT - 7, _TOP + at + 4, text, "end"))
        frame = f'x="{_LEFT}" y="{_TOP}" width="{_WIDTH}" height="{_HEIGHT}"'
        upright = _text(-_TOP - _HEIGHT / 2, 13, _clipped(y[0], 45))
        return (
            f"<figure><h3>{escape(self._title)}</h3>"
            f'<p class="legend">{" ".join(self._legend)}</p>'
            f'<svg viewBox="0 0 {_LEFT + _WIDTH + 34} {bottom + 44}" role="img" '
            f'aria-label="{escape(self._title)}">{"".join(axes)}'
            f"{_text(_LEFT + _WIDTH / 2, bottom + 38, _clipped(x[0], 90))}"
            f'<g transform="rotate(-90)">{upright}</g><rect class="frame" {frame}/>'
            f"<svg {frame}>{''.join(self._shapes)}</svg></svg>"
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def _name(self, mark: str, colour: str, name: str) -> None:
        if name:
            self._legend.append(f'<span><b class="{colour}">{mark}</b> {escape(name)}</span>')

    def _across(self, x: Floats) -> Floats:
        return _shares(x, self._x_span) * _WIDTH

    def _down(self, y: Floats) -> Floats:
        return (1 - _shares(y, self._y_span)) * _HEIGHT

    def _runs(self, x: Floats, y: Floats) -> list[list[str]]:
        """The points as text, broken wherever one is not finite."""
        runs: list[list[str]] = [[]]
        for across, down in zip(self._across(x).tolist(), self._down(y).tolist(), strict=True):
            if math.isfinite(across + down):
                runs[-1].append(f"{across:.1f},{down:.1f}")
            else:
                runs.append([])
        return [run for run in runs if run]

    def _density(self, cloud: Cloud, colour: str, task: Task) -> None:
        shape = (_WIDTH // _PIXELS_A_BIN, _HEIGHT // _PIXELS_A_BIN)
        shade = cloud.density(self._x_span, self._y_span, shape, task).shade
        steps = np.ceil(shade[:, ::-1] / 255 * _SHADES)
        for step in range(1, _SHADES + 1):
            path = "".join(f"M{x},{y}h1v1h-1z" for x, y in np.argwhere(steps == step).tolist())
            self._shapes.append(
                f'<path class="{colour} bins" transform="scale({_PIXELS_A_BIN})" '
                f'opacity="{step / _SHADES}" d="{path}"/>'
            )


def _shares(values: Floats, span: Span) -> Floats:
    with np.errstate(all="ignore"):
        return drawable((values - span[0]) / (span[1] - span[0]), (0.0, 1.0))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
