"""`ridgelab.fit`, its result and the scikit-learn estimators."""

import copy
import json
import pickle
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

import ridgelab
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.document.settings import model_keywords
from ridgelab.sklearn import RidgelabClassifier, RidgelabRegressor
from tests.support import fit_of, plane, predictions, wave

ROOT = Path(__file__).parents[2]
LINE = {"x": [10, 20, 30, 40], "y": [35, 65, 95, 125]}


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ridgelab, "explore", ridgelab.fit)  # The window's own tests open it.
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    Path("examples.py").write_text("\n".join(blocks), "utf-8")
    assert runpy.run_path("examples.py")["search"].best_score_ > 0.7
    assert Path("report.html").exists()


def test_importing_loads_nothing_heavy_and_fitting_no_qt():
    script = (
        "import sys, ridgelab; assert 'numpy' not in sys.modules\n"
        f"print(ridgelab.fit({LINE}))\n"
        "assert not {'PySide6', 'sklearn', 'pandas'} & sys.modules.keys()"
    )
    assert b"y from" in subprocess.check_output([sys.executable, "-X", "utf8", "-c", script])


def test_keywords_give_what_the_options_give(command, write_csv):
    path = write_csv(**wave(40), w=[1, 2, 3, -9] * 10)
    flags = (
        "--target y --features poly(x,3) --lambda 2 --alpha 0.25 --penalty x^3=9 --sigma w "
        "--missing -9 --type w=number --header-row 1 --folds 4 --test 0.2 --scaling range "
        "--no-intercept --solve 0.5 --where x>1"
    )
    printed = command(path, *flags.split(), "--predict", path, "--json")
    keywords = {"lam": 2, "learning_rate": 0.25, "penalty": {"x^3": 9}, "sigma": "w"}
    keywords |= {"missing": -9, "type": {"w": "number"}, "header_row": 1, "folds": np.int64(4)}
    keywords |= {"test": 0.2, "scaling": "range", "no_intercept": True, "solve": 0.5}
    model = ridgelab.fit(
        path, target="y", features=["poly(x,3)"], where="x>1", predict=path, **keywords
    )
    assert model.to_dict() == json.loads(printed.out)
    assert model.summary() + "\n" == command(path, *flags.split(), "--predict", path).out


def test_a_frame_as_it_comes():
    days = pd.to_datetime(["2024-01-01", None, *(f"2024-01-{day:02}" for day in range(3, 11))])
    frame = pd.DataFrame(
        {
            "day": days,
            "kind": pd.Categorical(["a", "b", None, "a", "b", "a", "b", "b", "a", "a"]),
            "count": pd.array([1, 2, 3, None, 5, 9, 2, 7, 4, 1], "Int64"),
            "on": [True, False, True, True, False, False, True, True, False, True],
        }
    )
    y = (days - days[0]).days + 5 * (frame.kind == "b") + 2 * frame["count"] + 3 * frame.on
    model = ridgelab.fit(frame.assign(y=y.astype(object)), target="y", features="all")
    assert sorted(model.coefficients.values()) == approx([1, 2, 3, 5])
    with pytest.warns(UserWarning, match="kind is missing"):
        found = model.predict(frame)
    assert np.isnan(found[1:4]).all()
    assert found[4:] == approx(y[4:].to_numpy(float))


@pytest.mark.parametrize("holder", [dict, pd.DataFrame])
def test_changing_the_table_afterwards_changes_no_result(holder):
    table, expected = holder(wave(50)), ridgelab.fit(wave(50), features="x", folds="loo").to_dict()
    model = ridgelab.fit(table, features="x", folds="loo")
    (table.iloc if holder is pd.DataFrame else table["y"])[:10] = 1e6
    assert model.to_dict() == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alpha": 1}, "λ is lam"),
        ({"featurs": "x"}, "Did you mean “features”"),
        ({"lam": "some"}, "lam: “some” is not a number or auto"),
        ({"lam": True}, "not a number"),
        ({"steps": 1.5}, "whole number"),
        ({"ordered": "no"}, "True or False"),
        ({"weights": [1, 2]}, "“weights” has 2 rows"),
        ({"weights": "x", "sigma": "x"}, "only one of"),
        ({"features": "z"}, "no column “z”"),
        ({"export": {"pdf": "a"}}, "no format"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(ridgelab.InputError, match=cause):
        ridgelab.fit(LINE, **options)


@pytest.mark.parametrize("table", [None, 3, {}, "no such file.csv", {"x": []}, [1, 2]])
def test_what_is_no_table(table):
    with pytest.raises(ridgelab.InputError):
        ridgelab.fit(table)


def test_a_pickle_holds_no_rows_and_still_predicts():
    model = ridgelab.fit(wave(50_000), target="y", features="poly(x, 5)")
    pickled = pickle.dumps(model)
    again = pickle.loads(pickled)  # noqa: S301
    assert len(pickled) < 20_000
    assert again.predict({"x": [3.0]}) == model.predict({"x": [3.0]})
    assert (again.to_dict(), repr(again)) == (model.to_dict(), repr(model))
    with pytest.raises(ridgelab.InputError, match="holds no rows"):
        again.save("unwritten.ridgelab")


def test_a_copy_keeps_the_rows():
    model = ridgelab.fit({"x": [1, 2, 3], "y": [3, 5, 7]}, target="y", features="x")
    assert copy.deepcopy(model).solve(6)[0]["values"] == approx([2.5])


@pytest.mark.parametrize(
    "rows",
    [
        4,
        [4],
        np.array([[4.0]]),
        pd.Series([4]),
        pd.Series({"x": 4, "note": "a row of a frame"}, name=7),
        pd.DataFrame({"x": [4], "z": [0]}).set_index("x"),
    ],
)
def test_new_rows_come_in_any_usual_form(rows):
    model = ridgelab.fit({"x": [1, 2, 3], "y": [3, 5, 7]}, target="y", features="x")
    assert model.predict(rows) == approx([9])


def test_a_frame_as_an_analysis_leaves_it():
    frame = pd.DataFrame(
        {
            "x": [1, 2, 3, 4],
            "digits": ["10", "20", "30", "40"],
            "quarter": pd.period_range("2021", periods=4, freq="Q"),
            "tags": [["a"], [], ["b"], []],
            "valid": [True, True, True, False],
            "y": [3, 5, 7, 0],
        }
    ).set_index("x")

    def slopes(features, **options):
        return ridgelab.fit(frame, target="y", features=features, **options).coefficients

    assert slopes("x", where="valid") == approx({"x": 2})
    assert slopes("digits", where="valid and y > 0") == approx({"digits": 0.2})
    assert slopes("quarter", where="y < 7 and valid") == approx({"quarter": 2 / 90})
    assert "x" not in slopes("all", lam=1)
    with pytest.raises(ridgelab.InputError, match="one value in each row"):
        slopes("tags")


def test_weights_as_numbers():
    frame, sigma = pd.DataFrame(wave(30)), np.linspace(1, 3, 30)
    model = ridgelab.fit(frame, target="y", features="all", sigma=sigma)
    assert model.coefficients == approx({"x": np.polyfit(frame.x, frame.y, 1, w=1 / sigma)[0]})
    with pytest.raises(ridgelab.InputError, match="another index"):
        ridgelab.fit(frame, target="y", sigma=pd.Series(sigma)[::-1])


def test_blas_has_one_thread_during_a_fit_and_its_own_number_afterwards():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    class Watched(list):
        def __copy__(self):
            return self

        def __array__(self, dtype=None, copy=None):
            during.append(threads())
            return np.array([*self])

    during = []
    with threadpool_limits(2, "blas"):
        ridgelab.fit(LINE | {"x": Watched(LINE["x"])}, features="x")
        assert (during[0], threads()) == ({1}, {2})


def test_a_notebook_shows_names_as_text():
    page = ridgelab.fit({"<img src=x>": LINE["x"], "y": LINE["y"]}, features="all")._repr_html_()
    assert "<img" not in page
    assert "<td>&lt;img src=x&gt;</td><td>3</td>" in page


def test_units_intervals_solving_and_saving(tmp_path):
    x = np.arange(1.0, 9)
    model = ridgelab.fit({"x": x, "y": np.exp(x / 2)}, target="log(y)", features="x")
    assert model.predict({"x": [4]}) == approx([2])
    assert model.predict({"x": [4]}, original_units=True) == approx([np.e**2])
    assert model.estimate({"x": [40]})["prediction_flags"] == [["x is outside the fitted range"]]
    assert model.solve(3)[0]["values"] == approx([6])
    model.save(tmp_path / "a.ridgelab")
    assert ridgelab.fit(tmp_path / "a.ridgelab").coefficients == model.coefficients


def test_a_diverged_fit_warns_and_predicts_nothing():
    with pytest.warns(UserWarning, match="(?i)diverged"):
        model = ridgelab.fit(LINE, features="x", method="plain", learning_rate=50)
    with pytest.raises(ridgelab.InputError, match="diverged"):
        model.predict(LINE)


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([RidgelabRegressor(), RidgelabClassifier()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_weighted_grid_search_equals_ridge():
    frame = pd.DataFrame(plane(80, 4))
    X, y, weights = frame.drop(columns="y").to_numpy(), frame.y, np.arange(80) % 4
    searches = [
        GridSearchCV(make_pipeline(StandardScaler(), model), {f"{step}__{name}": [0.1, 10, 100]})
        .fit(X, y, **{f"{step}__sample_weight": weights})
        for model, step, name in (
            (RidgelabRegressor(scaling="none"), "ridgelabregressor", "lam"),
            (Ridge(), "ridge", "alpha"),
        )
    ]  # fmt: skip
    ours, theirs = (search.cv_results_["mean_test_score"] for search in searches)
    assert ours == approx(theirs, rel=1e-9)


def test_the_classifier_equals_logistic_regression():
    frame = pd.DataFrame(plane(80, 3))
    X, y = frame.drop(columns="y"), np.where(frame.y > 0, "maybe", "yes")
    ours = RidgelabClassifier(lam=2, scaling="none").fit(X, y)
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X), abs=1e-8)
    assert list(ours.predict(X)) == list(theirs.predict(X))


def test_a_fits_keywords_give_the_same_model_whatever_its_columns_are_called():
    columns = {"y": wave(30)["x"], "g": ["u", "v", "w"] * 10, "out": wave(30)["y"] > 0}
    columns["out"] = columns["out"].astype(float)
    settings = {"lam": 2.0, "scaling": Scaling.RANGE, "penalties": (("y^2", 50.0), ("gone", 2.0))}
    fit = fit_of(columns, "y, y^2, g", "out", loss="squared", **settings)
    frame = pd.DataFrame(columns)
    X = frame.drop(columns="out")
    again = RidgelabRegressor(**model_keywords(fit)).fit(X, frame.out)
    assert again.predict(X) == approx(predictions(fit))


def test_a_figure_takes_its_settings_as_keywords(tmp_path):
    model, path = ridgelab.fit(LINE, features="x"), tmp_path / "figure.png"
    model.export("figure", path, width=2, height=4, unit="in", x={"log": True})
    width, height = np.frombuffer(path.read_bytes()[16:24], ">u4")
    assert height == 2 * width
    with pytest.raises(ridgelab.InputError, match="titel"):
        model.export("figure", path, titel="Line")
