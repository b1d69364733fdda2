"""Each export, applied to the user's own file as LibreOffice or pandas opens it."""

import csv
import datetime
import re
import runpy
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.formula.translate import Translator

from ridgelab.engine.export.equation_files import equation_as
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.model.predictions import predict_table
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from tests.exported import calculated_sheets, convert, needs
from tests.support import fit_of

Y = [3, 5, 4, 9, 8, 14]


@dataclass
class Case:
    """A column x as people write it, and the numbers or levels that it stands for."""

    cells: list
    meaning: list
    suffix: str = ".csv"
    features: str = "x"
    options: ReadOptions = field(default_factory=ReadOptions)
    above: tuple = ()
    name: str = "x"

    def write(self, path):
        rows = [*self.above, [self.name, "y"], *zip(self.cells, Y, strict=True)]
        if self.suffix == ".csv":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
            return
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        if self.meaning is RATES:
            for cell in book.active["A"]:
                cell.number_format = "0.0%"
        book.save(path)

    @property
    def expected(self):
        """The straight line or the group means, with no help from Ridgelab."""
        x, y = pd.Series(self.meaning), pd.Series(Y, dtype=float)
        if isinstance(self.meaning[0], str):
            return y.groupby(x).transform("mean").reindex(y.index).to_numpy()
        x = x.astype(float) - x[0]
        return np.polyval(np.polyfit(x[x.notna()], y[x.notna()], 1), x)


NUMBERS = [12, 15.5, 20, 31, 1040, 52]
RATES = [0.05, 0.1, 0.125, 0.2, 0.3, 0.45]
SECONDS = [36_300, 36_930, 40_000, 45_015, 50_400, 80_000]
LAPS = [65, 130, 200, 754, 1500, 3599]
DAYS = [datetime.date(2024, 1, 2) + datetime.timedelta(days) for days in (0, 11, 32, 60, 140, 300)]
DAY_NUMBERS = [day.toordinal() for day in DAYS]
TRUTHS = [True, False, False, True, False, True]
GROUPS = ["a", "b", "b", "a", "b", "a"]
CLOCKS = [str(datetime.timedelta(seconds=seconds)) for seconds in SECONDS]
AS_DATES = ReadOptions(types=(("x", "date"),))
CASES = {
    "units": Case([f"{n} kg" for n in NUMBERS], NUMBERS),
    "units in a workbook": Case([12, *(f"{n} kg" for n in NUMBERS[1:])], NUMBERS, ".xlsx"),
    "money": Case([f"${n:,.2f}" for n in NUMBERS], NUMBERS),
    "debts": Case(["(12)", "15.5", "(20)", "31", "1,040.0", "52"], [-12, 15.5, -20, 31, 1040, 52]),
    "flags": Case(["12", "15.5 b", "20", "31 p", "1040", "52"], NUMBERS),
    "stored as text": Case([*map(str, NUMBERS[:3]), *NUMBERS[3:]], NUMBERS, ".xlsx"),
    "hard spaces": Case([f"{n:,}\xa0".replace(",", "\xa0") for n in NUMBERS], NUMBERS),
    "decimal commas": Case([f"{n:.1f}".replace(".", ",") for n in NUMBERS], NUMBERS),
    "percent": Case([f"{rate:.1%}" for rate in RATES], RATES),
    "percent cells": Case(RATES, RATES, ".xlsx"),
    "missing codes": Case(
        [12, -999, 20, "lost", 1040, 52],
        [12, None, 20, None, 1040, 52],
        options=ReadOptions(missing=("-999", "lost")),
    ),
    "filled codes": Case(
        [12, -999, 20, "", 1040, 52],
        [12, 36, 20, 36, 1040, 52],
        features="filled(x)",
        options=ReadOptions(missing=("-999",)),
    ),
    "times": Case(CLOCKS, SECONDS),
    "times with pm": Case(
        [f"{datetime.datetime.strptime(text, '%H:%M:%S'):%I:%M:%S %p}" for text in CLOCKS], SECONDS
    ),
    "laps": Case(
        [f"{lap // 60}:{lap % 60:02}" for lap in LAPS],
        LAPS,
        options=ReadOptions(types=(("x", "mm:ss"),)),
    ),
    "time cells": Case([*map(datetime.time.fromisoformat, CLOCKS)], SECONDS, ".xlsx"),
    "duration cells": Case([datetime.timedelta(seconds=3 * s) for s in SECONDS], SECONDS, ".xlsx"),
    "ISO dates": Case([f"{day}T06:00:00" for day in DAYS], DAY_NUMBERS),
    "month-first dates": Case([f"{day:%m/%d/%Y}" for day in DAYS], DAY_NUMBERS),
    "named months": Case([f"{day:%d %b %Y}" for day in DAYS], DAY_NUMBERS),
    "long dates": Case([f"{day:%A, %B %d, %Y}" for day in DAYS], DAY_NUMBERS),
    "day-first text": Case([f"{day:%d/%m/%y %H:%M}" for day in DAYS], DAY_NUMBERS, ".xlsx"),
    "compact dates": Case([f"{day:%Y%m%d}" for day in DAYS], DAY_NUMBERS, options=AS_DATES),
    "serial dates": Case([day - 693_594 for day in DAY_NUMBERS], DAY_NUMBERS, options=AS_DATES),
    "months": Case([f"{day:%m.%Y}" for day in DAYS], [d.replace(day=1).toordinal() for d in DAYS]),
    "date cells": Case(DAYS, DAY_NUMBERS, ".xlsx"),
    "truths": Case([str(truth).upper() for truth in TRUTHS], GROUPS),
    "truths from Python": Case(TRUTHS, GROUPS),
    "truth cells": Case(TRUTHS, GROUPS, ".xlsx"),
    "spellings": Case(["East", "far\xa0west", "far west", "EAST", "far west ", "East\xa0"], GROUPS),
    "codes": Case(
        ["007", "010", "010", "007", "010", "007"],
        GROUPS,
        options=ReadOptions(types=(("x", "text"),)),
    ),
    "wrapped header": Case(NUMBERS, NUMBERS, features="all", name="load\n(kg)"),
    "titles": Case(NUMBERS, NUMBERS, above=(["A title"], [])),
}
each_case = pytest.mark.parametrize("name", CASES)


def fitted(name, folder):
    case = CASES[name]
    path = folder / f"{list(CASES).index(name)}{case.suffix}"
    case.write(path)
    return path, fit_of(read_table(path, case.options, Task()), case.features)


def assert_predicts(name, values):
    np.testing.assert_allclose(np.array(values, dtype=float), CASES[name].expected, atol=1e-7)


@each_case
def test_ridgelab_itself(name, tmp_path):
    _, fit = fitted(name, tmp_path)
    assert_predicts(name, predict_table(fit.model, fit.design.table, Task()).modelled.values)


@each_case
def test_python_and_scikit_learn_take_what_pandas_reads(name, tmp_path):
    (path, fit), script = fitted(name, tmp_path), tmp_path / "model.py"
    read = pd.read_csv if path.suffix == ".csv" else partial(pd.read_excel, engine="openpyxl")
    frame = read(path, skiprows=len(CASES[name].above))
    for key in ("python", "sklearn"):
        script.write_text(equation_as(key, fit, Task()).text, encoding="utf-8")
        module = runpy.run_path(script)
        assert_predicts(name, module["predict"](frame))
    assert_predicts(name, module["fit"](frame).predict(frame))


def test_python_reads_each_way_to_write_a_time(tmp_path):
    written = {
        "9 AM": 32_400,
        "12:30 a.m.": 1_800,
        "1h 30m 5s": 5_405,
        "1 h 30 min": 5_400,
        "PT1H30M": 5_400,
        "1.02:00:00": 93_600,
        "2 days, 0:00:01": 172_801,
        "-0:01:00": -60,
        "1:02.5": 62.5,
        "10:05": 36_300,
        "late": np.nan,
    }
    script = tmp_path / "model.py"
    script.write_text(equation_as("python", fitted("times", tmp_path)[1], Task()).text, "utf-8")
    predict = runpy.run_path(script)["predict"]
    np.testing.assert_allclose(predict({"x": [*written]}), predict({"x": [*written.values()]}))


def paste_and_fill(sheet, written):
    """As the message that comes with the formula says. Gives the cells of the predictions."""
    first = sheet[re.search(r"Paste it into (\w+)", written.note)[1]]
    for place, formula in enumerate(written.text.split("\t"), first.column):
        origin = sheet.cell(first.row, place).coordinate
        for row in range(first.row, first.row + len(Y)):
            cell = sheet.cell(row, place)
            cell.value = Translator(formula, origin).translate_formula(cell.coordinate)
            cell.number_format = "0.00000000000000E+00"
    return [(row - 1, first.column - 1) for row in range(first.row, first.row + len(Y))]


@pytest.fixture(scope="module", params=["true", "false"], ids=["detecting", "as text"])
def in_calc(request, tmp_path_factory):
    """Calc opens a CSV file with or without detecting dates, times and percentages."""
    folder = tmp_path_factory.mktemp("calc")
    fits = {name: fitted(name, folder) for name in CASES}
    texts = [path.name for path, _ in fits.values() if path.suffix == ".csv"]
    opened = convert(
        folder, texts, "xlsx", f"--infilter=CSV:44,34,76,1,,1033,false,{request.param}"
    )
    books, places = {}, {}
    for name, (path, fit) in fits.items():
        book = openpyxl.load_workbook(opened / f"{path.stem}.xlsx" if path.name in texts else path)
        book.active.title, books[f"filled{path.stem}"] = "first", book
        places[name] = paste_and_fill(book.active, equation_as("excel", fit, Task()))
    sheets = calculated_sheets(folder, books)
    return {
        name: [sheets[f"filled{path.stem}", "first"][row][place] for row, place in places[name]]
        for name, (path, _) in fits.items()
    }


@needs("soffice")
@each_case
def test_the_formula_works_in_the_file_as_a_spreadsheet_opens_it(name, in_calc):
    assert_predicts(name, [np.nan if cell == "#N/A" else cell for cell in in_calc[name]])


@pytest.mark.parametrize(
    ("name", "caution"),
    [
        ("day-first text", "has not swapped day and month in “x”"),
        ("decimal commas", "“x” has decimal commas"),
        ("laps", "cannot read cells with hours or decimals"),
    ],
)
def test_a_cell_that_a_spreadsheet_may_misread_is_named(name, caution, tmp_path):
    assert caution in equation_as("excel", fitted(name, tmp_path)[1], Task()).note
    assert caution not in equation_as("excel", fitted("units", tmp_path)[1], Task()).note


def test_a_formula_says_that_it_cannot_read_under_a_merged_label(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *zip(["east", None, None, "west", None, None], Y, strict=True)]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("A5:A7")
    book.save(path := tmp_path / "merged.xlsx")
    note = equation_as("excel", fit_of(read_table(path, ReadOptions(), Task()), "x"), Task()).note
    assert "“x” is blank in 4 rows under a shared label" in note


@pytest.mark.parametrize(
    ("fitted", "new", "cause"),
    [
        (["1 kg", "2 kg", "4 kg"], "500 g", "is in g in the new rows, but in kg"),
        (["5%", "10%", "20%"], "15", "with percent signs, as in the fitted table"),
        (["5", "10", "20"], "15%", "without percent signs, as in the fitted table"),
    ],
)
def test_rows_in_other_units_are_not_predicted(command, write_csv, fitted, new, cause):
    rows = write_csv("new.csv", x=[new])
    result = command(write_csv(x=fitted, y=[1, 2, 4]), "--features", "x", "--predict", rows)
    assert result.status == 2 and cause in result.err
