"""Equations and predictions for tables whose files differ from how they are held in memory."""

import csv
import runpy
import shutil
import subprocess

import pandas as pd
import pytest
from pytest import approx

UNTIDY = [
    ["A title"],
    [],
    ["", "rate", "", "side", "y"],
    ["", "5%", "", "East", "11"],
    ["", "10%", "", "EAST", "21"],
    ["", "20%", "", "East ", "41"],
    ["", "5%", "", "West", "17"],
    ["", "30%", "", "west", "67"],
]
Y = [11, 21, 41, 17, 67]


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.skipif(not shutil.which("soffice"), reason="soffice is not installed")
def test_the_formula_works_in_the_file_as_a_spreadsheet_opens_it(fit_json, tmp_path):
    path, out = write_rows(tmp_path / "t.csv", UNTIDY), tmp_path / "formula.txt"
    notes = fit_json(path, "y", "rate, side", "--export", f"excel={out}")["notes"]
    assert "Paste it into F4 and fill down, with rate in B4 and side in D4" in " ".join(notes)
    formula = out.read_text().strip()
    filled = [
        [*row, formula.replace("B4", f"B{line}").replace("D4", f"D{line}")]
        for line, row in enumerate(UNTIDY[3:], 4)
    ]
    write_rows(path, UNTIDY[:3] + filled)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    reading = "--infilter=CSV:44,34,76,1,,1033,false,true"
    command = ["soffice", profile, "--headless", reading, "--convert-to", "xlsx", path.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = pd.read_excel(path.with_suffix(".xlsx"), header=None, skiprows=3, engine="openpyxl")
    assert sheet[1][0] == 0.05
    assert list(sheet[5]) == approx(Y)


def test_python_takes_every_spelling_that_the_fit_took(fit_json, tmp_path):
    path, out = write_rows(tmp_path / "t.csv", UNTIDY), tmp_path / "model.py"
    fit_json(path, "y", "rate, side", "--export", f"sklearn={out}")
    module = runpy.run_path(out)
    columns = {"rate": [5, 10, 20, 5, 30], "side": [row[3] for row in UNTIDY[3:]], "y": Y}
    assert module["predict"](columns) == approx(Y)
    assert module["fit"](columns).predict(columns) == approx(Y)


@pytest.mark.parametrize(
    ("fitted", "new", "cause"),
    [
        (["1 kg", "2 kg", "4 kg"], "500 g", "is in g in the new rows, but in kg"),
        (["5%", "10%", "20%"], "0.15", "with percent signs, as in the fitted table"),
        (["0.05", "0.1", "0.2"], "15%", "as in the fitted table: 0.25"),
    ],
)
def test_rows_in_other_units_are_not_predicted(command, write_csv, fitted, new, cause):
    rows = write_csv("new.csv", x=[new])
    result = command(write_csv(x=fitted, y=[1, 2, 4]), "--features", "x", "--predict", rows)
    assert result.status == 2 and cause in result.err
