"""Experiments that Ridgelab 0.1.0 saved, beside what it printed for them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

from ridgelab.engine.analysis import Analysis, Playback
from ridgelab.engine.document.experiment_file import read_experiment
from ridgelab.engine.task import Task

FOLDER = Path(__file__).parents[1] / "fixtures/from-0.1.0"
PRINTED = json.loads((FOLDER / "printed.json").read_text())


@pytest.mark.parametrize("name", [name for name in PRINTED if name != "paused-pins"])
def test_the_same_predictions_intervals_and_test_rows(name, command, tmp_path):
    then, again = PRINTED[name], tmp_path / "again.ridgelab"
    for path in (FOLDER / f"{name}.ridgelab", again):
        now = json.loads(
            command(path, "--predict", FOLDER / "rows.csv", "--json", "--save", again).out
        )
        assert now["predictions"] == approx(then["predictions"], rel=1e-10)
        assert now["prediction_interval"]["high"] == approx(then["high"], rel=1e-10)
        assert (now["test"] and now["test"]["mse"]) == approx(then["test_mse"])


def test_a_paused_pin_stands_where_it_stood_unless_its_category_gained_a_term():
    same, widened = read_experiment(FOLDER / "paused-pins.ridgelab", Task()).pins
    playback = Playback(same.pause.position, steps=0)
    fit = next(Analysis().watch(replace(same, steps=1000), playback, Task()))
    assert fit.train.mse == approx(PRINTED["paused-pins"]["train_mse"], rel=1e-10)
    assert (widened.pause, Analysis().fit(widened).run.step) == (None, 7)
    assert (same.pin_number, widened.pin_number) == (1, 2)
