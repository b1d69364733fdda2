"""Runs exports in the programs that they are meant for."""

import csv
import shutil
import subprocess

import pytest

_EVERY_SHEET = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def convert(folder, names, to, *options):
    """Has LibreOffice open these files of `folder`, and save them in `folder`/converted."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--convert-to", to]
    command += ["--outdir", "converted", *names]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return folder / "converted"


def calculated_sheets(folder, books):
    """For each (name, openpyxl workbook), each sheet's rows as LibreOffice Calc works them out."""
    for name, book in books.items():
        book.save(folder / f"{name}.xlsx")
    converted = convert(folder, [f"{name}.xlsx" for name in books], _EVERY_SHEET)
    results = {}
    for name, book in books.items():
        for title in book.sheetnames:
            with (converted / f"{name}-{title}.csv").open(encoding="utf-8", newline="") as file:
                results[name, title] = list(csv.reader(file))
    return results
