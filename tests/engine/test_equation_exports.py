"""Each export is run by the program it is meant for, and compared with the model."""

import ctypes
import datetime
import importlib.util
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.features.expression import evaluate
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from tests.equation_cases import CASES, cells_of, fit_for, houses
from tests.exported import calculated_sheets, needs
from tests.support import fit_of, predictions

each_case = pytest.mark.parametrize("case", CASES)
FAULTY = {"size": [np.nan, 100, 100], "district": ["east", "East", "east"]}
FAULTY |= {"front": [9.0] * 3, "depth": [20.0] * 3, "sold": [19_100.0] * 3}
NEW_MONTH = {"x": [19_010.0, 19_200.0]}


def assert_reproduces(fit, values):
    table = fit.design.table
    targets = evaluate(fit.design.target, table.inputs(table.by_name), table.row_count)
    np.testing.assert_allclose(values, predictions(fit), rtol=0, atol=1e-8 * targets.std())


def imported(fit, key, folder):
    path = folder / "model.py"
    path.write_text(equation_as(key, fit, Task()).text, encoding="utf-8")
    specification = importlib.util.spec_from_file_location("model", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


@each_case
def test_python(case, tmp_path):
    fit = fit_for(case)
    assert_reproduces(fit, imported(fit, "python", tmp_path).predict(cells_of(fit.design.table)))


def test_python_gives_nan_for_a_missing_input_or_a_new_category(tmp_path):
    module = imported(fit_for("mixed"), "python", tmp_path)
    assert np.isnan(module.predict(FAULTY)).tolist() == [True, True, False]
    blanks = pd.DataFrame(FAULTY | {"size": [100] * 3, "district": [None, pd.NA, "east"]})
    assert np.isnan(module.predict(blanks)).tolist() == [True, True, False]


@pytest.mark.parametrize(
    "dates",
    [
        [19_001.5, None],
        ["2022-01-09 12:00", ""],
        pd.Series(["2022-01-09T12:00:00", np.nan]),
        np.array(["2022-01-09T12", "NaT"], "datetime64[ns]"),
        [datetime.datetime(2022, 1, 9, 12), None],
    ],
)
def test_python_reads_dates_in_each_form(dates, tmp_path):
    fit = fit_for("dates")
    values = imported(fit, "python", tmp_path).predict({"x": dates})
    np.testing.assert_allclose(values, predictions(fit, x=[19_001.5, np.nan]), atol=1e-9)


def test_python_undoes_the_targets_transformation(tmp_path):
    fit = fit_for("log target")
    values = imported(fit, "python", tmp_path).predict_original(cells_of(fit.design.table))
    np.testing.assert_allclose(values, 2 * (np.exp(predictions(fit)) - 1))


@pytest.mark.parametrize("case", [case for case in CASES if case != "stopped short"])
def test_scikit_learn_refits_to_the_same_curve(case, tmp_path):
    fit = fit_for(case)
    module, cells = imported(fit, "sklearn", tmp_path), cells_of(fit.design.table)
    pipeline = module.fit(cells, module.NOT_FITTED if case == "test rows" else ())
    classifies = fit.model.loss.classes
    assert_reproduces(
        fit, pipeline.predict_proba(cells)[:, 1] if classifies else pipeline.predict(cells)
    )


def test_the_pipeline_takes_a_data_frame(tmp_path):
    from sklearn.model_selection import cross_val_score

    fit = fit_for("mixed")
    pipeline = imported(fit, "sklearn", tmp_path).make_pipeline()
    frame = pd.DataFrame(cells_of(fit.design.table))
    np.testing.assert_allclose(pipeline.fit(frame, frame.y)[-1].coef_, fit.coefficients)
    assert cross_val_score(pipeline, frame, frame.y).min() > 0.8


def compiled(fit, folder):
    """A function from a C function's name and a dict of columns to its value on each row."""
    source, library = folder / "model.c", folder / "model.so"
    source.write_text(equation_as("c", fit, Task()).text, encoding="utf-8")
    # ctypes passes at most 1,024 arguments, so they go in as arrays.
    texts = [fit.design.table.by_name[name].kind is Kind.TEXT for name in fit.design.inputs]
    arguments = ", ".join(f"{'t' if text else 'n'}[{at}]" for at, text in enumerate(texts))
    with source.open("a") as file:
        for name in re.findall(r"^double (\w+)\(", source.read_text("utf-8"), re.MULTILINE):
            file.write(f"double call_{name}(double *n, char **t) ")
            file.write(f"{{ (void)n; (void)t; return {name}({arguments}); }}\n")
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["gcc", *strict, "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)

    def run(name, columns):
        function = ctypes.CDLL(str(library))[f"call_{name}"]
        function.restype = ctypes.c_double
        values = []
        for row in range(len(next(iter(columns.values())))):
            cells = [columns[name][row] for name in fit.design.inputs]
            numbers = [0 if isinstance(cell, str) else cell for cell in cells]
            strings = [str(cell).encode() for cell in cells]
            count = len(cells)
            values.append(
                function((ctypes.c_double * count)(*numbers), (ctypes.c_char_p * count)(*strings))
            )
        return values

    return run


@needs("gcc")
@each_case
def test_c(case, tmp_path):
    fit = fit_for(case)
    assert_reproduces(fit, compiled(fit, tmp_path)("predict", cells_of(fit.design.table)))


@needs("gcc")
def test_c_flags_faulty_rows_and_undoes_the_transformation(tmp_path):
    fit = fit_for("log target")
    run = compiled(fit, tmp_path)
    assert np.isnan(run("predict", FAULTY)).tolist() == [True, True, False]
    values = run("predict_original", cells_of(fit.design.table))
    np.testing.assert_allclose(values, 2 * (np.exp(predictions(fit)) - 1))


@needs("gcc")
def test_c_keeps_an_undefined_value_inside_max(tmp_path):
    run = compiled(fit_of(houses(), "max(sqrt(size), 9)"), tmp_path)
    assert np.isnan(run("predict", {"size": [-1.0, 1.0]})).tolist() == [True, False]


def fill_sheet(sheet, fit, columns):
    """The table with the export pasted beside it and filled down."""
    formulas, table = equation_as("excel", fit, Task()).text.split("\t"), fit.design.table
    sheet.append(["heading"])
    for row in range(len(columns[fit.design.inputs[0] if fit.design.inputs else "y"])):
        for position, column in enumerate(table.columns, 1):
            value = columns[column.name][row] if column.name in columns else np.nan
            cell = sheet.cell(row + 2, position)
            if column.kind is Kind.TEXT:
                cell.value, cell.data_type = str(value), "s"
            elif not np.isnan(value):
                cell.value = value + (25_569 if column.kind is Kind.DATE else 0)
        for position, formula in enumerate(formulas, len(table.columns) + 1):
            moved = re.sub(r"\b([A-Z]+)2\b", rf"\g<1>{row + 2}", formula)
            sheet.cell(row + 2, position, moved).number_format = "0.00000000000000E+00"


@pytest.fixture(scope="module")
def calculated(tmp_path_factory):
    """The cells beside each case's table, as LibreOffice Calc works them out."""
    import openpyxl

    folder, book = tmp_path_factory.mktemp("calc"), openpyxl.Workbook()
    sheets = {case: (fit_for(case), cells_of(fit_for(case).design.table)) for case in CASES}
    sheets["new month"] = fit_for("some months"), NEW_MONTH
    sheets["faulty"] = fit_for("mixed"), FAULTY
    for number, (fit, columns) in enumerate(sheets.values()):
        fill_sheet(book.create_sheet(str(number)), fit, columns)
    rows = calculated_sheets(folder, {"book": book})
    return {
        case: [row[len(fit.design.table.columns) :] for row in rows["book", str(number)][1:]]
        for number, (case, (fit, _)) in enumerate(sheets.items())
    }


@needs("soffice")
@each_case
def test_spreadsheet(case, calculated):
    assert_reproduces(fit_for(case), [float(row[0]) for row in calculated[case]])


@needs("soffice")
def test_spreadsheet_flags_faulty_rows_and_undoes_the_transformation(calculated):
    assert [row[0] == "#N/A" for row in calculated["faulty"]] == [True, True, False]
    expected = 2 * (np.exp(predictions(fit_for("log target"))) - 1)
    np.testing.assert_allclose([float(row[1]) for row in calculated["log target"]], expected)


@needs("gcc")
@needs("soffice")
def test_a_month_that_the_fit_never_saw_has_no_prediction(calculated, tmp_path):
    fit = fit_for("some months")
    assert [row[0] == "#N/A" for row in calculated["new month"]] == [False, True]
    assert np.isnan(compiled(fit, tmp_path)("predict", NEW_MONTH)).tolist() == [False, True]
    assert np.isnan(imported(fit, "python", tmp_path).predict(NEW_MONTH)).tolist() == [False, True]


def test_a_model_too_wide_for_a_sheet_says_what_to_do():
    fit = fit_of({"x": [1, 2], "y": [1, 3]} | {f"c{n}": [0, 0] for n in range(16_382)}, "x")
    with pytest.raises(InputError, match=r"does not fit in a spreadsheet.*Python or C"):
        equation_as("excel", fit, Task())


@each_case
def test_formulas_stay_within_excels_limits(case):
    text = equation_as("excel", fit_for(case), Task()).text
    assert "\n" not in text
    for formula in text.split("\t"):
        assert len(formula) <= 8192
        assert all(len(string) <= 257 for string in re.findall(r'"(?:[^"]|"")*"', formula))
        bare = re.sub(r'"[^"]*"', "", formula)
        assert np.cumsum([(sign == "(") - (sign == ")") for sign in bare]).max() <= 64
        digits = (number.replace(".", "").strip("0") for number in re.findall(r"[\d.]+", bare))
        assert max(map(len, digits)) <= 15


@needs("pdflatex")
@pytest.mark.parametrize(
    "case",
    [
        *("functions", "more functions", "comparisons", "date parts", "filled", "named", "dates"),
        *("log target", "smooths by level", "surface", "logistic on text", "deep term"),
        *("2,000 terms", "hostile"),
    ],
)
def test_latex_compiles(case, tmp_path):
    (tmp_path / "model.tex").write_text(equation_as("latex", fit_for(case), Task()).text, "utf-8")
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    run = subprocess.run(["pdflatex", *options, "model.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-1500:]
    assert (tmp_path / "model.pdf").stat().st_size > 1000
    if case != "hostile":  # One of its levels is longer than a line.
        assert b"Overfull" not in run.stdout
