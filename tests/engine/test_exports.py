import csv
import json
import os
import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from ridgelab.engine.export.csv_file import write_csv as write_columns
from ridgelab.engine.export.exports import write_export
from ridgelab.engine.export.formats import FORMATS, RESULTS
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from tests.equation_cases import fit_for
from tests.exported import convert, needs
from tests.support import fit_of, plane, wave

TRICKY = ["=1+1", "+2", "-a", "@b", "=3", 'a,"b"', "x;=4", "<script>alert(1)</script>", "é"]


@pytest.fixture
def exported(tmp_path):
    def write(key, fit):
        path = tmp_path / f"{key}{FORMATS[key].suffix}"
        write_export(key, path, fit, Task())
        return path

    return write


def least_squares(y, *inputs):
    return sm.OLS(y, sm.add_constant(np.column_stack(inputs))).fit()


def test_coefficients_and_standard_errors(exported):
    data = plane(50, 2)
    sheet = pd.read_csv(exported("coefficients", fit_of(data, "x1, x2")))
    known = least_squares(data["y"], data["x1"], data["x2"])
    assert list(sheet.term) == ["(intercept)", "x1", "x2"]
    np.testing.assert_allclose(sheet.coefficient, known.params)
    np.testing.assert_allclose(sheet.standard_error, known.bse)


def test_the_path_is_ridge_at_each_lambda(exported):
    data = plane(50, 2)
    sheet = pd.read_csv(exported("path", fit_of(data, "x1, x2")))
    scaler = StandardScaler()
    scaled = scaler.fit_transform(np.column_stack([data["x1"], data["x2"]]))
    assert sheet["lambda"][0] == 0 and len(sheet) >= 100
    for _, row in sheet[::20].iterrows():
        ridge = Ridge(alpha=row["lambda"]).fit(scaled, data["y"])
        np.testing.assert_allclose(row[["x1", "x2"]], ridge.coef_ / scaler.scale_)
        assert row.train_mse == pytest.approx(np.mean((ridge.predict(scaled) - data["y"]) ** 2))


def test_residuals_name_their_rows_and_sets(command, write_csv, tmp_path):
    data = wave(30)
    data["x"][3] = np.nan
    out = tmp_path / "out.csv"
    command(write_csv(**data), "--features", "x", "--test", 0.2, "--export", f"residuals={out}")
    sheet = pd.read_csv(out)
    assert list(sheet.row) == [row for row in range(1, 31) if row != 4]
    assert set(sheet.set) == {"train", "test"}
    np.testing.assert_allclose(sheet.actual, data["y"][sheet.row - 1])
    train = sheet[sheet.set == "train"]
    np.testing.assert_allclose(train.residual, least_squares(train.actual, train.x).resid)


def test_a_file_is_predicted_with_intervals_and_original_units(fit_json, write_csv, tmp_path):
    data = wave(40)
    table, out = write_csv(x=data["x"], price=np.exp(data["y"])), tmp_path / "out.csv"
    new = write_csv("new.csv", id=["p", "q"], x=[2.5, 6.0])
    result = fit_json(table, "log(price)", "x", "--predict", new, "--export", f"csv={out}")
    known = least_squares(data["y"], data["x"]).get_prediction([[1, 2.5], [1, 6]]).summary_frame()
    sheet = pd.read_csv(out)
    assert list(sheet.id) == ["p", "q"]
    for record, prefix, undo in (
        (result, "", np.array),
        (result["original_units"], "price_", np.exp),
    ):
        np.testing.assert_allclose(record["predictions"], undo(known["mean"]))
        np.testing.assert_allclose(sheet[f"{prefix}prediction"], undo(known["mean"]))
        for ours, theirs in (("prediction", "obs_ci"), ("confidence", "mean_ci")):
            for end, their_end in (("low", "lower"), ("high", "upper")):
                expected = undo(known[f"{theirs}_{their_end}"])
                np.testing.assert_allclose(record[f"{ours}_interval"][end], expected)
                np.testing.assert_allclose(sheet[f"{prefix}{ours}_{end}"], expected)


def test_each_row_keeps_its_place_and_its_flags(fit_json, write_csv, tmp_path):
    table = write_csv(x=[1, 2, 3, 4, 5, 6], g=list("ababab"), y=[1, 3, 2, 5, 4, 7])
    new = write_csv("new.csv", g=list("aazaa"), x=[2, 9, 9, "", -1], prediction=[1] * 5)
    out = tmp_path / "out.csv"
    result = fit_json(table, "y", "log(x), g", "--predict", new, "--export", f"predictions={out}")
    outside = "x is outside the fitted range"
    assert result["prediction_flags"] == [
        [],
        [outside],
        [outside, "g is a category that the fit never saw"],
        ["x is missing"],
        [outside, "a term is undefined"],
    ]
    assert [value is None for value in result["predictions"]] == [False, False, True, True, True]
    sheet = pd.read_csv(out, keep_default_na=False)
    assert list(sheet["flags"]) == ["; ".join(flags) for flags in result["prediction_flags"]]
    assert list(sheet.prediction) == [1] * 5
    assert float(sheet.prediction_[1]) == result["predictions"][1]


def test_rows_with_inputs_but_no_target_are_predicted(fit_json, write_csv, tmp_path):
    table = write_csv(id=range(6), x=[1, 2, 3, 4, "", 10], y=[3, 5, "", 9, "", ""])
    out = tmp_path / "out.csv"
    own = fit_json(table, "y", "x", "--export", f"predictions={out}")["rows_without_target"]
    assert own["rows"] == [3, 6]
    assert own["predictions"] == pytest.approx([7, 21])
    np.testing.assert_allclose(pd.read_csv(out).prediction, [3, 5, 7, 9, np.nan, 21])


def test_ids_beside_predictions_stay_as_written(fit_json, write_csv, tmp_path):
    given = {
        "id": ["1234567890123456789", "1234567890123456781"],
        "zip": ["00123", "10001"],
        "day": ["01/02/2024", "03/02/2024"],
        "change": ["-5", "2"],
    }
    new, out = write_csv("new.csv", **given, x=[1, 2]), tmp_path / "out.csv"
    fit_json(write_csv(**wave(9)), "y", "x", "--predict", new, "--export", f"csv={out}")
    sheet = pd.read_csv(out, dtype=str)
    assert sheet[list(given)].to_dict("list") == given
    assert list(sheet.row) == ["1", "2"]


def tricky_fit():
    count = 3 * len(TRICKY)
    columns = {"=cmd<i>": np.arange(count) ** 0.5, "g": TRICKY * 3, "<y>": wave(count)["y"]}
    return fit_of(columns, "`=cmd<i>`, g", "<y>", x_axis="g")


@pytest.mark.parametrize("key", ["coefficients", "predictions", "residuals", "path"])
def test_no_cell_starts_a_formula(exported, key):
    with exported(key, tricky_fit()).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    cells = [cell for row in rows for cell in row]
    assert len({len(row) for row in rows}) == 1
    assert "'=cmd<i>" in cells
    assert not [cell for cell in cells if re.match(r"\s*([=+@]|-\D)", cell)]


@needs("soffice")
def test_a_spreadsheet_reads_text_as_text(exported, tmp_path):
    path = exported("predictions", tricky_fit())
    path.write_bytes(path.read_bytes() + b"=6*7")  # Shows that a bare formula would be run.
    converted = convert(tmp_path, [path], "xlsx", "--infilter=CSV:44,34,76")
    sheet = openpyxl.load_workbook(converted / "predictions.xlsx").active
    assert [cell.value for row in sheet for cell in row if cell.data_type == "f"] == ["=6*7"]
    assert [cell.value.lstrip("'") for cell in sheet["C"][1 : len(TRICKY) + 1]] == TRICKY


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], {}, ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        for name, value in attributes:
            self.attributes[name] = f"{self.attributes.get(name, '')} {value}"

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_keeps_text_as_text(exported):
    fit = tricky_fit()
    page = Page(exported("html", fit))
    assert not {"script", "link", "img", "y"} & set(page.tags)
    assert not {"src", "href"} & set(page.attributes)
    assert all(link.startswith(("#", "data:")) for link in page.attributes["xlink:href"].split())
    assert page.tags.count("figure") == 5
    for text in ("=cmd<i>", "<script>alert(1)</script>", f"{fit.train.rmse:.6g}", "Equation"):
        assert text in page.text


def test_the_report_does_not_grow_with_the_rows(exported):
    path = exported("html", fit_of(wave(300_000), "poly(x, 5)"))
    assert path.stat().st_size < 400_000
    assert "density of rows" in Page(path).text


@pytest.mark.parametrize(
    ("columns", "features", "settings"),
    [
        ({"x": [1], "y": [2]}, "x", {}),
        ({"x": [1, 2, 3], "y": [0, 0, 0]}, "x", {"lam": 1e300}),
        ({"x": [2, 2, 2], "y": [1, 2, 3]}, "", {}),
        ({"x": [1e300, 2e300, 4e300], "y": [1e-100, 3e-100, 2e-100]}, "x", {}),
        ({"x": [1e-300, 2e-300, 4e-300], "y": [1, 3, 2]}, "x", {"intercept": False}),
        (wave(20), "log(x), 1 / (x - 5)", {"steps": 0}),
    ],
)
def test_awkward_fits_export_without_nan(exported, columns, features, settings):
    fit = fit_of(columns, features, **settings)
    for key in RESULTS:
        assert not re.search(r"\b(nan|inf)\b", exported(key, fit).read_text(encoding="utf-8"))


def test_the_command_writes_every_format(command, write_csv, tmp_path):
    keys = [*FORMATS, "csv"]
    result = command(write_csv(**wave(20)), *(f"--export={key}={tmp_path / key}" for key in keys))
    assert result.status == 0
    assert "def predict(" in (tmp_path / "python").read_text(encoding="utf-8")
    assert all((tmp_path / key).stat().st_size for key in keys)
    assert (tmp_path / "csv").read_bytes() == (tmp_path / "coefficients").read_bytes()


@pytest.mark.parametrize("option", ["--save=", "--export=csv=", "--export=python="])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("victim", ["table.csv", "new.csv"])
def test_nothing_overwrites_an_input(command, write_csv, tmp_path, option, link, victim):
    table, new, path = write_csv(**wave(9)), write_csv("new.csv", x=[1]), tmp_path / victim
    before, first = path.read_bytes(), tmp_path / "first.html"
    if link:
        link(path, path := tmp_path / "link")
    result = command(table, "--predict", new, f"--export=html={first}", f"{option}{path}")
    assert (result.status, "would overwrite" in result.err) == (2, True)
    assert path.read_bytes() == before
    assert not first.exists()


def test_an_experiment_protects_itself_and_its_source(command, write_csv, tmp_path):
    table, saved = write_csv(**wave(9)), tmp_path / "saved"
    command(table, "--save", saved)
    before = table.read_bytes(), saved.read_bytes()
    assert [command(saved, f"--export=csv={path}").status for path in (table, saved)] == [2, 2]
    assert (table.read_bytes(), saved.read_bytes()) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--export", "pyton=a"], "Did you mean “python”"),
        (["--export", "html"], "not of the form"),
        (["--export", "html=missing/a"], "no folder"),
        (["--export", "html=a", "--save", "./a"], "Two results"),
        (["--save", "."], "Cannot write"),
    ],
)
def test_a_bad_destination_exits_2(command, write_csv, monkeypatch, tmp_path, options, cause):
    monkeypatch.chdir(tmp_path)
    result = command(write_csv(**wave(9)), *options)
    assert (result.status, cause in result.err) == (2, True), result.err
    assert len([*tmp_path.iterdir()]) == 1


def test_a_diverged_fit_writes_nothing(command, write_csv, tmp_path):
    table = write_csv(**wave(9))
    outputs = [f"--export=python={tmp_path / 'a'}", f"--save={tmp_path / 'b'}", "--predict", table]
    result = command(table, "--method", "plain", "--alpha", 50, "--json", *outputs)
    assert result.status == 3
    assert json.loads(result.out)["predictions"] == [None] * 9
    assert [*tmp_path.iterdir()] == [table]


def test_the_report_of_a_classifier_shows_no_figure_of_least_squares(exported):
    fit = fit_for("logistic")
    text = Page(exported("html", fit)).text
    for shown in ("log-loss", "AUC", "Odds ratio", "ROC curve", "Called 1", "P(dear = 1)"):
        assert shown in text
    assert not re.search(r"RMSE|R²|squared|Residuals", text)
    assert "train_log_loss" in pd.read_csv(exported("path", fit))


def test_the_report_concludes(exported):
    data = plane(80, 2)
    data["y"] = np.exp(data["y"] / 5)
    text = Page(exported("html", fit_of(data, "x1, x2", "log(y)"))).text
    known = least_squares(np.log(data["y"]), data["x1"], data["x2"])
    back = np.sqrt(np.mean((np.exp(known.fittedvalues) - data["y"]) ** 2))
    for figure in (f"{back:.6g}", f"{known.aic:.6g}", f"{known.pvalues[2]:.2g}", "What matters"):
        assert figure.replace("-", "−") in text


def test_constants_follow_the_terms(exported):
    t = np.arange(20.0)
    fit = fit_of({"t": t, "y": 1 + 5 * np.exp(-t / 3.5)}, "exp(-t / ?tau)")
    last = pd.read_csv(exported("coefficients", fit)).iloc[-1]
    assert (last.term, last.coefficient) == ("?tau", pytest.approx(3.5))
    assert "?tau3.5" in Page(exported("html", fit)).text


def test_a_csv_file_holds_every_value_exactly(tmp_path):
    random = np.random.default_rng(0)
    numbers = random.normal(size=30_000) * 10.0 ** random.integers(-300, 300, 30_000)
    frame = pd.DataFrame(
        {
            "whole": np.arange(30_000.0),
            "gaps": np.where(numbers > 0, 100.0, np.nan),
            "text": np.where(numbers > 1, "null],[.0,", None),
            "numbers": np.where(numbers < -1, np.nan, numbers),
            "when": pd.date_range("1969-12-01", periods=30_000, freq="7h", unit="us").where(
                numbers < 1
            ),
        }
    )
    with (path := tmp_path / "out.csv").open("wb") as file:
        write_columns(Table.of(frame).columns, file, Task())
    read = pd.read_csv(path, parse_dates=["when"], date_format="ISO8601")
    pd.testing.assert_frame_equal(read, frame, check_exact=True, check_dtype=False)
    assert set(pd.read_csv(path, dtype=str).gaps.dropna()) == {"100"}
