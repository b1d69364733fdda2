"""The figure for paper: its size, its words, and where its marks fall."""

import io
import re
import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import ridgelab
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.exports import write_export
from ridgelab.engine.figure_settings import AxisSettings, FigureSettings, LengthUnit
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from ridgelab.engine.views.pins import with_pin
from tests.equation_cases import fit_for
from tests.support import fit_of, wave

X = np.arange(1.0, 9)
SCATTER = np.array([1, -1, -1, 1, 1, -1, -1, 1])
LINE = {"x": X, "y": 5 + 3 * X + SCATTER, "s": np.full(8, 2.0)}
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def figure(tmp_path):
    def write(fit, kind="svg", **settings):
        experiment, path = (
            replace(fit.experiment, figure=FigureSettings(**settings)),
            tmp_path / f"f.{kind}",
        )
        write_export("figure", path, replace(fit, experiment=experiment), Task())
        return path.read_bytes()

    return write


def texts(svg):
    return {t.text: t for t in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def strokes_in(svg, colour):
    """The corners of each line of this colour."""
    paths = ElementTree.fromstring(svg).iter(f"{SVG}path")
    found = [
        p.get("d")
        for p in paths
        if f"stroke: {colour}" in p.get("style", "") and p.get("clip-path")
    ]
    return [np.array(re.findall(r"[-\d.]+", d), float).reshape(-1, 2) for d in found]


def ticks(svg, axis):
    """Each label's place along the axis."""
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    return {
        group.find(f".//{SVG}text").text: float(group.find(f".//{SVG}use").get(axis))
        for group in groups
        if group.get("id", "").startswith(f"{axis}tick") and group.find(f".//{SVG}text") is not None
    }


def in_data_units(svg, corners):
    values = []
    for axis, places in zip("xy", corners.T, strict=True):
        marks = ticks(svg, axis)
        numbers = [float(label.replace("−", "-")) for label in marks]
        values.append(np.polyval(np.polyfit([*marks.values()], numbers, 1), places))
    return values


def test_each_kind_of_file_has_the_size_asked_for(figure):
    fit, size = fit_of(LINE, "x"), {"width": 4.0, "height": 3.0, "unit": LengthUnit.INCHES}
    image = Image.open(io.BytesIO(figure(fit, "png", **size)))
    assert image.size == (1200, 900)
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    assert b"/MediaBox [ 0 0 288 216 ]" in figure(fit, "pdf", **size)
    root = ElementTree.fromstring(figure(fit, width=2.54 * 4, height=2.54 * 3))
    assert (root.get("width"), root.get("height")) == ("288pt", "216pt")


def test_the_curve_and_the_error_bars_lie_where_the_axes_say(figure):
    svg = figure(fit_of(LINE, "x", weights="s", weighting=Weighting.SIGMA))
    x, y = in_data_units(svg, strokes_in(svg, "#d55e00")[0])
    np.testing.assert_allclose([x[0], x[-1]], [1, 8], atol=1e-4)
    np.testing.assert_allclose(y, 5 + 3 * x, atol=1e-3)
    x, y = in_data_units(svg, strokes_in(svg, "#0072b2")[0])
    np.testing.assert_allclose(y.reshape(8, 2), LINE["y"][:, None] + [-2, 2], atol=1e-3)


def test_parts_come_and_go_with_their_settings(figure):
    fit = fit_of(LINE, "x", weights="s", weighting=Weighting.SIGMA)
    usual = set(texts(figure(fit)))
    changed = figure(
        fit,
        error_bars=False,
        confidence_band=False,
        prediction_band=True,
        equation=True,
        residuals=True,
    )
    words = {text.replace("\xa0", " ") for text in texts(changed)}
    assert {"data ± σ", "95% confidence"} <= usual - words
    assert {"data", "95% prediction", "y = 5 + 3·x", "residual"} <= words - usual
    assert not strokes_in(changed, "#0072b2")


def test_a_range_and_a_log_axis(figure):
    svg = figure(fit_of(LINE, "x"), x=AxisSettings(low=0.01, high=1000.0, log=True))
    marks = ticks(svg, "x")
    assert list(marks) == ["0.01", "0.1", "1", "10", "100", "1,000"]
    np.testing.assert_allclose(np.diff([*marks.values()], 2), 0, atol=1e-4)
    with pytest.raises(InputError, match="must be above 0"):
        figure(fit_of(LINE, "x"), x=AxisSettings(low=0.0, log=True))


def test_a_title_chosen_for_one_column_does_not_label_another(figure):
    chosen = AxisSettings("load (N)", key="x")
    assert "load (N)" in texts(figure(fit_of(LINE, "x"), x=chosen))
    assert "load (N)" not in texts(figure(fit_of(LINE, "x", x_axis="s"), x=chosen))


def test_axes_take_the_files_units(figure, write_csv):
    path = write_csv(rate=[f"{10 * x:g}%" for x in X], y=[f"{y} kg" for y in LINE["y"]])
    svg = figure(fit_of(read_table(path, ReadOptions(), Task()), "rate"))
    assert {"rate (%)", "y (kg)"} <= set(texts(svg))
    assert "40" in ticks(svg, "x")


def test_every_level_is_named_even_where_there_are_many(figure):
    levels = [f"district {number}" for number in range(24)]
    svg = figure(fit_of({"g": levels * 2, "y": np.arange(48.0)}, "g"))
    assert set(ticks(svg, "x")) == set(levels)
    assert "rotate(-90" in texts(svg)[levels[0]].get("transform")


def test_users_text_stays_text(figure):
    name, title = r"$\frac{a}$ <b>", r"_$5 to $9 \badcommand 面积"
    svg = figure(fit_of({name: X, "y": X}, f"`{name}`"), title=title)
    assert {name, title} <= set(texts(svg))


def test_pins_keep_their_names_and_differ_in_colour(figure):
    pins = ()
    for features, name in (("x", "_straight"), ("poly(x, 3)", "bent")):
        *earlier, pin = with_pin(fit_of(wave(30), features, pins=pins))
        pins = (*earlier, replace(pin, name=name))
    svg = figure(fit_of(wave(30), "poly(x, 6)", pins=pins))
    assert {"_straight", "bent"} <= set(texts(svg))
    assert len(set(re.findall(rb"stroke-dasharray[^#]*(#\w+)", svg))) == 2


@pytest.mark.parametrize(
    "case", ["mixed", "logistic", "logistic on text", "surface", "huber", "no terms", "tiny inputs"]
)
def test_every_kind_of_plot_can_be_drawn_small_with_every_part(figure, case):
    parts = {"prediction_band": True, "equation": True, "residuals": True}
    image = Image.open(io.BytesIO(figure(fit_for(case), "png", width=8.5, height=7.0, **parts)))
    assert (np.asarray(image.convert("L")) < 200).mean() > 0.01


def test_python_draws_one_and_the_command_refuses_another_suffix(command, write_csv, tmp_path):
    model = ridgelab.fit(write_csv(**wave(20)), target="y", features="x")
    model.export("figure", tmp_path / "own.svg", title="From Python")
    assert "From Python" in texts((tmp_path / "own.svg").read_bytes())
    result = command(write_csv(**wave(20)), "--export", f"figure={tmp_path / 'f.jpg'}")
    assert result.status == 2 and ".png, .svg or .pdf" in result.err
