import _strptime
import bz2
import calendar
import gzip
import io
import json
import lzma
import random
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone

import numpy as np
import openpyxl
import pytest

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing import capacity
from ridgelab.engine.importing.columns.packed import factorized
from ridgelab.engine.importing.formats import text_file
from ridgelab.engine.importing.reader import read_like, read_table
from ridgelab.engine.tables.ambiguity import AmbiguousColumn
from ridgelab.engine.tables.matching import values_like
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Cancelled, Task
from tests.nist import NIST_SETS, read_nist


@pytest.fixture
def read(tmp_path):
    def run(content, like=None, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if like:
            return read_like(path, like, like.by_name, Task())
        return read_table(path, ReadOptions(**options), Task())

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    """Sends short files through the bulk parser too."""
    sizes = {"EDGE_BYTES": 512, "EDGE_LINES": 20, "BLOCK_BYTES": 900, "BLOCK_LINES": 20}
    for name, value in sizes.items():
        monkeypatch.setattr(text_file, f"_{name}", value)


def shown(table):
    assert not any(column.doubt for column in table.columns)
    return " | ".join(f"{c.name}: {','.join(map(c.describe, c.values))}" for c in table.columns)


XY = "x: 1,2,3 | y: 0.435,2.5,4"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1;0,435\n2;2,5\n3;4\n", XY),
        ('x,y\r1,"0,435"\r2,"2,5"\r3,4', XY),
        ("sep=|\nx|y|\n1|.435|\n||\n2|2.5|\n3|4|\n", XY),
        ("Run 7, Monday\n\nx,y\n(s),(m)\n1,.435\n# pause\n2,2.5\n3,4\nTotal,6.935\n", XY),
        ("Device,ABC\nRate,100\nx,y\n1,.435\n2,2.5\nx,y\n3,4\n\nSource: us\n", XY),
        ("# made by a logger\n# x y\n1 .435\n2 2.5\n3 4\n", XY),
        ("```\nx,y\n1,.435\n2,2.5\n3,4\n```\n", XY),
        ("| x | y |\n|---|---|\n| 1 | .435 |\n| 2 | 2.5 |\n| 3 | 4 |\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\n\na,b\n7,8\n", XY),
        ("x y\n1 0,435\n2 2,5\n3 4\n", XY),
        ("city      n   y\nNew York  1   2\nRome          3\nOslo      5   6\n",
         "city: New York,Rome,Oslo | n: 1,,5 | y: 2,3,6"),
        ("1,5;2,5\n3,5;4\n", "x1: 1.5,3.5 | x2: 2.5,4"),
        ("x,y\n1,oops\n2,4\n3,6\n", "x: 1,2,3 | y: ,4,6"),
        ("Report\n2024\n\nx,y\n1,2\n3,4\n", "x: 1,3 | y: 2,4"),
        ("x;y\nkg;Stück\n1;2\n2;4\n", "x: 1,2 | y: 2,4"),
        ('"a" "b"\n"1" 2 3\n"2" 4 5\n', "x1: 1,2 | a: 2,4 | b: 3,5"),
        ("1,2\n", "x1: 1 | x2: 2"),
        ("x,y\n1,2\n", "x: 1 | y: 2"),
        ("x\n1,5\n2,25\n", "x: 1.5,2.25"),
        ("a,a,,面积\n1,2,3,4\n", "a: 1 | a_2: 2 | x3: 3 | 面积: 4"),
        ("land,2014,2015\nA,1.5,2\nB,3,4\n", "land: A,B | 2014: 1.5,3 | 2015: 2,4"),
        ("a;b\n1.234;2,5\n12.000;3\n", "a: 1234,12000 | b: 2.5,3"),
        ("a;b\n1.234;2\n12.000;3\n", "a: 1.234,12 | b: 2,3"),
        ("a\tb\n950\t$1,200\n1,200\t($3,000)\n", "a: 950,1200 | b: 1200,-3000"),
        ("a;b;c\n1 234,5 €;5%;−２\n7 €;6,5 %;1e3\n", "a: 1234.5,7 | b: 0.05,0.065 | c: -2,1000"),
        ("a,b\n1,NA\n2,***\n3,#DIV/0!\n4,---\n5,7\n", "a: 1,2,3,4,5 | b: ,,,,7"),
        ("a;b\n1,50-;12- €\n2,25;3 €\n", "a: -1.5,2.25 | b: -12,3"),
        ("x,y\n'1',=\".435\"\n'2',=\"2.5\"\n'3',=\"4\"\n", XY),
        ("car,y\nModel S 2021,45\nModel Y 2022,5\n", "car: Model S 2021,Model Y 2022 | y: 45,5"),
        ("k,y\na,1\nb,2\nc,6\nMean,3\nFehler,1.5\n", "k: a,b,c | y: 1,2,6"),
        ("k,y\na,1\nb,2\nc,6\n\nAverage,3\nStd Dev,2.6\nN,3\n", "k: a,b,c | y: 1,2,6"),
        ("k,y\nTop,1\nGood,2\nAverage,6\nPoor,3\n", "k: Top,Good,Average,Poor | y: 1,2,6,3"),
        ("k,y\nEast,1\nEast,2\nEast Total,3\nWest,4\nWest Total,4\nGrand Total,7\n",
         "k: East,East,West | y: 1,2,4"),
        ("k,y\nGel,1\nGel Total,2\nFoam,4\n", "k: Gel,Gel Total,Foam | y: 1,2,4"),
        ("x,y\n1,3\n2,5\n3,7\n4,9\n5,11\n15,35\n", "x: 1,2,3,4,5 | y: 3,5,7,9,11"),
        ("x,n\n1,850\n2,1.2K\n3,3.4K\n", "x: 1,2,3 | n: ,1.2,3.4"),
        ("m;y\n09.2020;0,5\n10.2020;1\n", "m: 2020-09-01,2020-10-01 | y: 0.5,1"),
        ("a,b\n1,5 kg\n2,300 g\n3,6 kg\n", "a: 1,2,3 | b: 5,,6"),
        ("d,y\n01/02/2024,1\n13/02/2024,2\n", "d: 2024-02-01,2024-02-13 | y: 1,2"),
        ('d,y\n"Jan 3, 2024",1\n2024-01-05T06:00+02:00,2\n',
         "d: 2024-01-03,2024-01-05 04:00:00 | y: 1,2"),
        ("k,y\neast,1\nEAST,2\neast,5\nA,3\na,4\n", "k: east,east,east,A,a | y: 1,2,5,3,4"),
        ("x,y,z\n1,2,1\n2,3,1\n3,5,2\n,10,4\n", "x: 1,2,3 | y: 2,3,5 | z: 1,1,2"),
    ],
)  # fmt: skip
def test_tables_as_people_save_them(read, text, expected):
    assert shown(read(text)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        (bytes(range(256)) * 9, "not a table"),
        (b"PK\x03\x04 broken", "damaged"),
        ("x,y\n1,2,5\n2,3,5\n", "Line 2 has 3 cells"),
        ('x,y\n1,"a\n2,b\n3,"c"\n', "Line 2 has a quote"),
        ("1," * capacity.MAX_COLUMNS + "1\n", "limit"),
        (",".join("a" * 5000) + "\n" + "1,2\n" * 60_000, "limit"),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_stray_word_is_missing_and_reported(read):
    column = read("x,y\n1,2\n2,oops\n3,4\n").column("y")
    np.testing.assert_equal(column.values, [2, np.nan, 4])
    assert "“oops” in row 2 (line 3)" in column.notes[0]


def test_a_likely_code_for_missing_is_pointed_out_but_kept(read):
    text = "t,profit\n" + "".join(f"{t},{100 * t}\n" for t in range(-2, 8)) + "-200,-200\n" * 2
    t, profit = read(text).columns
    assert "--missing -200" in t.notes[0] and t.values[-1] == -200
    assert not profit.notes
    assert not read(text, missing=("-200",)).column("t").notes


def test_only_a_column_in_use_holds_up_the_command(tmp_path, command, fit_json):
    path = tmp_path / "t.csv"
    path.write_text(
        "x;y;z;d\n1;1,250;2;01/02/2024\n2;2,250;4;02/02/2024\n3;3,250;-200;03/02/2024\n"
    )
    rows = fit_json(path, "z", "x", "--missing", "-200")["rows"]
    assert (rows["read"], rows["used"]) == (3, 2)
    for target, feature, option in (("y", "x", "--decimal"), ("x", "d", "--dates")):
        result = command(path, "--target", target, "--features", feature)
        assert result.status == 2 and option in result.err
    for options, slope in ((["--decimal", ","], 1), (["--type", "y=point"], 1000)):
        result = fit_json(path, "y", "d", "--dates", "day-first", *options)
        assert result["terms"][0]["coefficient"] == pytest.approx(slope)


def test_late_cells_decide_for_the_whole_column(read, small_blocks):
    rows = [f"1.234;01/02/2024;{'007' if i < 150 else f'k{i}'}" for i in range(400)]
    rows[300] = "2,5;13/02/2024;z"
    table = read("a;d;k\n" + "\n".join(rows))
    assert shown(table.part(slice(99, 100))) == "a: 1234 | d: 2024-02-01 | k: 007"


def test_months_with_points_stay_dates_in_a_long_file(read, small_blocks):
    column = read("m,y\n" + "09.2020,1\n" * 200 + "10.2020,2\n" * 400).column("m")
    assert [*map(column.describe, np.unique(column.values))] == ["2020-09-01", "2020-10-01"]


def test_a_long_row_is_refused_wherever_it_stands(read, small_blocks):
    for place in range(80, 100):
        with pytest.raises(InputError, match="3 cells"):
            read("x,y\n" + "10,20\n" * place + '1,"a\nb",3\n' + "10,20\n" * 400)


def test_a_block_read_twice_keeps_its_rows(read, small_blocks):
    rows = "a,1\nb,2\n" * 400 + "2015,3\n,Total\n" * 300 + "c,4\n" * 400
    table = read("2015,y\n" + rows, header_row=1)
    assert np.nansum(table.column("y").values) == 3700
    assert table.columns[0].levels == ("2015", "a", "b", "c")


@pytest.mark.filterwarnings("error")
def test_spaced_cells_are_never_dropped(read, small_blocks):
    for place in range(84, 88):
        text = "x y\n" + "10 20\n" * place + "5 [a]  7\n" + "10 20\n" * 400
        assert read(text).column("y").values[place] == 7


def test_rows_to_predict_follow_the_fitted_table(read):
    fitted = read("a;d;k\n1,5;13/02/2024;01\n2;14/02/2024;b\n3;15/02/2024;c\n")
    new = read("a;d;k\n1,234;01/02/2024;01\n;;\nNA;;b\n", like=fitted)
    assert shown(new) == "a: 1.234,, | d: 2024-02-01,, | k: 01,,b"
    assert shown(read("a\n1\n\n3\n", like=fitted)) == "a: 1,,3"


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_read_back(read, small_blocks, seed):
    draw = random.Random(seed)
    separator, comma = draw.choice(",;\t|"), draw.random() < 0.5
    count, width = draw.choice([8, 40, 300]), draw.randint(1, 4)
    dress = draw.choices(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:.2f} €", "{:.2f}%", "{!r}"], k=width)
    numbers = np.round(np.random.default_rng(seed).normal(0, 3000, (count, width)), 2)
    days = [date(2020, 1, 10) + timedelta(3 * i) for i in range(count)]
    order, gap = draw.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"]), []
    rows = [["day", *(f"t{i} °C" for i in range(width))]]
    rows += draw.choice([[], [["", *"m" * width]]])
    for i, values in enumerate(numbers.tolist()):
        cells = [form.format(value) for form, value in zip(dress, values, strict=True)]
        cells = [cell.translate(str.maketrans(",.", ".,")) if comma else cell for cell in cells]
        if i > 2 and draw.random() < 0.1:
            cells[0], numbers[i, 0] = draw.choice(["", "NA", "?", "***", "#REF!", "oops"]), np.nan
        rows += [[days[i].strftime(order), *cells]] + [gap] * (draw.random() < 0.03)
    rows = draw.choice([[], [["A title"], gap], [["# note"]]]) + rows
    rows += draw.choice([[], [gap, ["Source: us"]]])
    trail, end = separator * draw.choice([0, 2]), draw.choice(["\n", "\r\n", "\r"])
    lines = (separator.join(f'"{c}"' if separator in c else c for c in row) for row in rows)
    text = "".join(line + trail + end for line in lines)
    table = read(text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    assert list(table.by_name) == ["day", *(f"t{i} °C" for i in range(width))]
    for column, form, values in zip(table.columns[1:], dress, numbers.T, strict=True):
        np.testing.assert_equal(column.values, np.round(values / 100, 4) if "%" in form else values)
    assert list(table.columns[0].values) == [(day - date(1970, 1, 1)).days for day in days]


@pytest.mark.parametrize("mark", ".,")
def test_numbers_are_correctly_rounded(read, mark):
    values = np.random.default_rng(0).integers(0, 0x7FF << 52, 20_000).view(float)
    text = "i;x\n" + "".join(f"1;{value!r}\n".replace(".", mark) for value in values.tolist())
    np.testing.assert_equal(read(text).column("x").values, values)


def workbook(cells):
    book = openpyxl.Workbook()
    book.active["A1"] = "About"
    sheet = book.create_sheet("Data")
    for place, value in cells.items():
        sheet[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_is_read_from_the_sheet_with_the_table(read):
    cells = {"B3": "day", "C3": "y", "B4": date(2024, 1, 2), "C4": 1.234}
    cells |= {"B5": date(2024, 1, 3), "C5": "#N/A"}
    assert shown(read(workbook(cells), decimal="comma")) == "day: 2024-01-02,2024-01-03 | y: 1.234,"
    assert list(read(workbook(cells), sheet="2", header_row=3).by_name) == ["day", "y"]


def ods(rows):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        cell = '<table:table-cell office:value-type="float" office:value="2.5"'
        archive.writestr(
            "content.xml",
            f'<d><table:table table:name="S"><table:table-row table:number-rows-repeated="{rows}">'
            f'{cell} table:number-columns-repeated="2"/></table:table-row></table:table></d>',
        )
    return file.getvalue()


def test_small_workbooks_that_unpack_to_too_much_are_refused(read):
    assert shown(read(ods(2))) == "x1: 2.5,2.5 | x2: 2.5,2.5"
    for bomb in (ods(10**9), workbook({"A1": 1, "XFD1048576": 2})):
        with pytest.raises(InputError, match="limit"):
            read(bomb)


def test_parquet(read):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {"x": [1.234, None], "k": ["b", None], "d": [date(2024, 1, 2), None]}
    parquet.write_table(pyarrow.table(columns), file := io.BytesIO())
    assert shown(read(file.getvalue())) == "x: 1.234, | k: b, | d: 2024-01-02,"


def test_reading_can_be_cancelled(write_csv):
    task = Task()
    task.cancel()
    with pytest.raises(Cancelled):
        read_table(write_csv(x=[1]), ReadOptions(), task)


def test_reference_tables(reference, fit_json):
    for case in json.loads((reference / "tables" / "expected.json").read_text()):
        result = fit_json(reference / "tables" / case["file"], case["y"], f"`{case['x']}`")
        assert result["rows"]["used"] == case["rows_used"]
        assert result["terms"][0]["coefficient"] == pytest.approx(case["slope"], rel=1e-9)
        assert result["intercept"] == pytest.approx(case["intercept"], rel=1e-9)


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_numbers_read_exactly(reference, read, name):
    lines = (reference / "nist" / f"{name}.dat").read_text().splitlines(keepends=True)
    *inputs, y = read_nist(reference, name).columns.values()
    np.testing.assert_equal([c.values for c in read("".join(lines[59:])).columns], [y, *inputs])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Flags.
        ("x\ty\n1 \t3\n2 b\t5 ep\n3 b\t7*\n4 e\t: c\n", "x: 1,2,3,4 | y: 3,5,7,"),
        ("x;y\n1,5 p;3\n2,5 (r);4\n3,5;5\n", "x: 1.5,2.5,3.5 | y: 3,4,5"),
        ("class,y\n7 b,1\n7 c,2\n8 b,3\n", "class: 7 b,7 c,8 b | y: 1,2,3"),
        ("x,y\n125 E,2\n135,6\n140 A,9\n150 a,9\n", "x: 125,135,140,150 | y: 2,6,9,9"),
        ("x,y\n1 e,2\n2 p,5\n3 e,6\n", "x: 1,2,3 | y: 2,5,6"),
        ("x,y\n5 kg,2\n6 kg,5\n3 q,6\n", "x: 5,6, | y: 2,5,6"),
        ("s,y\n*,1\n***,2\n", "s: *,*** | y: 1,2"),
        ("x,y\n1 (est),2\n2 prov.,5\n3¹⁾,6\n4,7\n", "x: 1,2,3,4 | y: 2,5,6,7"),
        # Times.
        ("t,y\n11 AM,1\n12 PM,2\n1pm,3\n", "t: 11:00:00,12:00:00,13:00:00 | y: 1,2,3"),
        ("t,y\n1h 30m,1\n45m,2\n2h,3\n2 min 5.5 s,4\n1d 2h,5\n",
         "t: 1:30:00,0:45:00,2:00:00,0:02:05.5,26:00:00 | y: 1,2,3,4,5"),
        ("t,y\nPT1H2M3S,1\nPT90S,2\n1.02:00:00,3\n", "t: 1:02:03,0:01:30,26:00:00 | y: 1,2,3"),
        ("k,y\n2D,1\n3D,2\n", "k: 2D,3D | y: 1,2"),
        ("t,y\n0 days 01:00:00,1\n1 days 02:00:00,2\n", "t: 1:00:00,26:00:00 | y: 1,2"),
        ("t,y\n9:05:00,1\n26:00:01.5,2\n-0:01:00,3\n",
         "t: 9:05:00,26:00:01.5,-0:01:00 | y: 1,2,3"),
        ("t,y\n12:15 AM,1\n12:15 PM,2\n1:00:05 pm,3\n", "t: 0:15:00,12:15:00,13:00:05 | y: 1,2,3"),
        ("t,y\n09:30,1\n17:45,2\n", "t: 9:30:00,17:45:00 | y: 1,2"),
        ("t (mm:ss),y\n09:30,1\n17:45,2\n", "t (mm:ss): 0:09:30,0:17:45 | y: 1,2"),
        ("t (hh:mm:ss),y\n09:30,1\n17:45,2\n", "t (hh:mm:ss): 9:30:00,17:45:00 | y: 1,2"),
        ("t,y\n1:02.5,1\n1:03,2\n", "t: 0:01:02.5,0:01:03 | y: 1,2"),
        ("t,y\n58:10,1\n1:02:10,2\n", "t: 0:58:10,1:02:10 | y: 1,2"),
        ("d,y\n1:20,1\n1:40,2\n1:80,3\n", "d: 1:20,1:40,1:80 | y: 1,2,3"),
        ("when y\n2024-01-02 10:00:00 5\n2024-01-03 11:00:00 6\n",
         "when: 2024-01-02,2024-01-03 | x2: 10:00:00,11:00:00 | y: 5,6"),
        # Dates.
        ("d,y\nDec-23,1\nJan-24,2\nFeb-24,3\n", "d: 2023-12-01,2024-01-01,2024-02-01 | y: 1,2,3"),
        ("d,y\nJan-23,1\nJan-24,2\nJan-25,3\n", "d: Jan-23,Jan-24,Jan-25 | y: 1,2,3"),
        ('d,y\n"Fri, 1 Mar 2024 1:05 PM",1\n30 Sept 2024,2\n31 Feb 2024,3\n',
         "d: 2024-03-01 13:05:00,2024-09-30, | y: 1,2,3"),
        ("d,y\n2024-01-05T22:00:00-0330,1\n", "d: 2024-01-06 01:30:00 | y: 1"),
        ("d,y\n15/06/58,1\n15/06/66,2\n15/06/75,3\n",
         "d: 1958-06-15,1966-06-15,1975-06-15 | y: 1,2,3"),
        ("d,y\n15/06/24,1\n15/06/31,2\n15/06/38,3\n",
         "d: 2024-06-15,2031-06-15,2038-06-15 | y: 1,2,3"),
        # Levels that look like marks for a missing value.
        ("r,y\nEU,1\nNA,2\nAS,NA\n", "r: EU,NA,AS | y: 1,2,"),
        ("sex,y\nmale,1\nNA,2\nfemale,NA\n", "sex: male,,female | y: 1,2,"),
        ("g,y\n+,1\n-,2\n+,-\n", "g: +,-,+ | y: 1,2,"),
        ("g,y\na,1\nn/a,2\n#N/A,3\n", "g: a,, | y: 1,2,3"),
        ("g,x\nup,1\n,2\n,3\ndown,4\n,5\n", "g: up,up,up,down,down | x: 1,2,3,4,5"),
        ("x,remark\n1,new\n2,\n3,wet\n4,\n", "x: 1,2,3,4 | remark: new,,wet,"),
        ("g,x\nA,1\n,2\n,3\nB,4\nC,5\n,6\n", "g: A,A,A,B,C,C | x: 1,2,3,4,5,6"),
        ("dose,y\n0,1\n,2\n,3\n10,4\n,5\n,6\n", "dose: 0,0,0,10,10,10 | y: 1,2,3,4,5,6"),
        ("x,y\n1,1\n,2\n3,3\n,4\n5,5\n,6\n", "x: 1,,3,,5, | y: 1,2,3,4,5,6"),
        ("x,y\n1,1\n,2\n9,3\n,4\n5,5\n,6\n", "x: 1,,9,,5, | y: 1,2,3,4,5,6"),
        # Rows that are only named like totals.
        ("k,x\nBP,1\nEni,2\nTotal,3\nOMV,4\n", "k: BP,Eni,Total,OMV | x: 1,2,3,4"),
        ("k,y\na,1\nb,2\nc,5\nTotal,8\nMemo,9\n", "k: a,b,c,Memo | y: 1,2,5,9"),
        ("k,y\nGlad,1\nSad,2\nMean,9\nRude,4\n", "k: Glad,Sad,Mean,Rude | y: 1,2,9,4"),
        ("k,y\nBP,5\nEni,2\nShell,9\nTotal,12\n", "k: BP,Eni,Shell,Total | y: 5,2,9,12"),
        ("k,y\nAnn,5\nBo,9\nCy,2\nMax,9\n", "k: Ann,Bo,Cy,Max | y: 5,9,2,9"),
        ("k,y\nBP,5\nEni,2\nShell,9\nTotal,16\n", "k: BP,Eni,Shell | y: 5,2,9"),
        ("k,y\nTotal,16\nBP,5\nEni,2\nShell,9\n", "k: BP,Eni,Shell | y: 5,2,9"),
        ("k,y\na,1\nb,2\nTotal,3\nc,4\nd,5\nTotal,9\n", "k: a,b,c,d | y: 1,2,4,5"),
        # Second tables, and page breaks.
        ("x,y\n1,.435\n2,2.5\n3,4\n\nBy year\nx,y\n1,100\n2,200\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\nTotal,6.9\nBy year\nx,y\n1,100\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\n\nx,y\n1,100\n", XY),
        ("Our log\nx,y\n1,.435\n2,2.5\n\nOur log\nx,y\n3,4\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\nx,z\n1,100\n", XY),
        ("k,y\na,1\nb,2\nc,5\n\nname,z\nd,7\n", "k: a,b,c | y: 1,2,5"),
        ("x,y\n1,.435\n2,2.5\n3,4\nyear,sales\n2020,100\n2021,200\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\n\nitem,2020,2021\nA,100,200\n", XY),
        ("x,y\n1,.435\n2,2.5\n3,4\n\nSummary\nslope,2\n", XY),
        ("# x y\n1 .435\n2 2.5\n3 4\n\n# t v\n1 100\n", XY),
        ("k,x,y\na,1,2\nb,2,5\nc,4,6\n\nregion,sales\nA,9\n", "k: a,b,c | x: 1,2,4 | y: 2,5,6"),
        ("k,x,y\na,1,2\nb,2,5\nc,4,6\n,,\nregion,sales,\nA,9,\n", "k: a,b,c | x: 1,2,4 | y: 2,5,6"),
        ("x,y\n5,1\n2,2\n4,3\nerror,timeout\n1,4\n", "x: 5,2,4,,1 | y: 1,2,3,,4"),
        ("x,y\n1,1\n2,2\n3,3\nlunch,break\n5,4\n", "x: 1,2,3,,5 | y: 1,2,3,,4"),
        # Uneven rows.
        ("site\tx\nA\t1\t7\nB\t2\t8\n", "site: A,B | x: 1,2 | x3: 7,8"),
        ("x\ty\nA\t1\t7\nB\t2\t8\n", "x1: A,B | x: 1,2 | y: 7,8"),
        ("x  y\n1  .435\n2  2.5  *\n3  4  # revised 2020\n", XY),
        ('"a","b"\n"1",2,3\n"4",4,5\n', "x1: 1,4 | a: 2,4 | b: 3,5"),
        ("1990 1992\n1990 1 2 3 4\n1991 5 6 7 8\n1992 9 8 7 6\n",
         "x1: 1990,1991,1992 | x2: 1,5,9 | x3: 2,6,8 | x4: 3,7,7 | x5: 4,8,6"),
        ("Log\nx\ty\n1\t5\t7\n2\t6\t8\n", "x: 1,2 | y: 5,6 | x3: 7,8"),
        ("x  y\n1  .435\n2  2.5  Provisional\n3  4  Provisional\n", XY),
        ("x  y  note\n1  .435\n2  2.5\n3  4  new\n", XY + " | note: ,,new"),
        ("x  y\n1  .435\n2  2.5\n3  4  Provisional\n", XY),
        ("Meter\t\nTime\t10:00:00,5\nX0\t0,0\t0,0\t\n**End**\t\t\t\nx\ty\tComment\n"
         "1\t0,435\n2\t2,5\n3\t4\n", XY + " | Comment: ,,"),
        ("Log\nx,y\n1,.435,310\n2,2.5,311\n3,4,312\n", XY + " | x3: 310,311,312"),
        ("x\ty\n5\t1\t7\n6\t2\t8\n", "x: 5,6 | y: 1,2 | x3: 7,8"),
        ("x y\n1 .435\n2 2.5\n3 4\n -99.9\nIndex 3 of our station, made in 2020\n", XY),
    ],
)  # fmt: skip
def test_odd_cells_and_rows(read, text, expected):
    assert shown(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "cell", "values"),
    [
        ("a\tb\n1\t870\n2\t1.205\n", "1.205", {"1.205", "1205"}),
        ("a\n7\n1.200\n", "1.200", {"1.2", "1200"}),
        ("d\n15/06/55\n15/06/60\n", "15/06/60", {"1960-06-15", "2060-06-15"}),
    ],
)
def test_each_answer_to_a_question_gives_what_it_promises(read, tmp_path, text, cell, values):
    with pytest.raises(AmbiguousColumn) as raised:
        read(text).columns[-1].check_settled()
    assert cell in raised.value.question
    assert {reading.value for reading in raised.value.readings} == values
    for reading in raised.value.readings:
        table = read_table(tmp_path / "table.csv", reading.applied_to(ReadOptions()), Task())
        assert shown(table).endswith(reading.value)


def test_a_point_among_whole_numbers_is_noticed_in_the_bulk(read, small_blocks):
    assert read("a\tb\n" + "1\t870\n" * 400 + "2\t1.205\n" + "1\t870\n" * 400).column("b").doubt


def test_text_keeps_its_marks_when_typed_and_loses_them_when_named(read):
    text = "g,y\nwest,NA\nNA,2\n?,3\n"
    assert shown(read(text, types=(("g", "text"),))) == "g: west,NA,? | y: ,2,3"
    assert shown(read("g,y\nEU,1\nNA,2\n", missing=("NA",))) == "g: EU, | y: 1,2"
    assert shown(read("g\nNA\n-\n", like=read("g,y\nEU,1\nNA,2\n"))) == "g: NA,"


def test_a_level_named_na_survives_the_bulk_parser(read, small_blocks):
    table = read("y,r\n" + "1,EU\n" * 200 + "2,NA\n" * 900 + "3,AS\n" * 200)
    assert np.bincount(table.column("r").values.astype(int)).tolist() == [200, 200, 900]


def test_skipped_rows_are_counted_and_can_be_restored(read):
    text = "k,y\na,1\nb,2\nc,3\nSum,6\n\nLater\nk,y\nd,7\ne,8\n"
    table = read(text)
    assert (table.row_count, table.rows_read) == (3, 6)
    assert [(run.span, run.rows) for run in table.skipped] == [("5", 1), ("7-10", 2)]
    assert shown(read(text, keep_lines=((5, 5),))) == "k: a,b,c,Sum | y: 1,2,3,6"
    assert shown(read(text, keep_lines=((7, 10),))) == "k: a,b,c,d,e | y: 1,2,3,7,8"


def test_a_second_table_is_found_wherever_it_starts(read, small_blocks):
    for count in range(300, 480, 3):
        table = read("x,y\n" + "10,20\n" * count + "\nNext\nx,y\n" + "30,40\n" * 600)
        assert (table.row_count, table.rows_read) == (count, count + 600)
        assert read("x,y\n" + "10,20\n" * count + "a,b\n" + "30,40\n" * 600).row_count == count


def test_a_point_among_hundreds_is_in_doubt_in_any_file(read):
    assert read("x,y\n0.5,875\n1.5,954\n2.5,1.017\n").column("y").doubt


def test_a_zip_archive_of_one_table(read):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("data/table.csv", "x,y\n1,.435\n2,2.5\n3,4\n")
    assert shown(read(archive.getvalue())) == XY


def test_true_and_false_meet_one_and_zero_in_rows_to_predict(read):
    words, digits = "k,y\nTRUE,1\nFALSE,2\n", "k,y\n1,1\n0,2\n"
    for old, new in ((words, digits), (digits, words)):
        fitted = read(old)
        given = read(new, like=fitted).column("k")
        assert values_like(given, fitted.column("k"), (0, 1)).tolist() == [1, 0]


def test_minutes_taken_for_hours_in_one_table_are_refused(read):
    short, full = "t,y\n05:30,1\n12:10,2\n", "t,y\n0:05:30,1\n0:12:10,2\n"

    def matched(old, new, **options):
        fitted = read(old, **options)
        known = fitted.column("t")
        return values_like(read(new, like=fitted).column("t"), known, tuple(known.values)).tolist()

    for old, new, advice in ((full, short, "as 0:10:05"), (short, full, "t=mm:ss")):
        with pytest.raises(InputError, match=advice):
            matched(old, new)
    assert matched(short, full, types=(("t", "mm:ss"),)) == [330, 730]
    assert matched(short, "t\n6:00:00\n") == [21_600]


def test_a_short_file_needs_no_pandas(write_csv):
    script = (
        "import sys, ridgelab; ridgelab.fit(sys.argv[1]).summary(); print('pandas' in sys.modules)"
    )
    path = write_csv(x=[1, 2, 3, 4], g="abab", y=[2, 5, 6, 9])
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert run.stdout == "False\n"


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("x,y\n1,2\n2,3,5\n3,4\n", {"uneven_rows": "skip"}, "x: 1,3 | y: 2,4"),
        ("x,y\n1,2\n2,3,5\n3,4\n", {"uneven_rows": "keep"}, "x: 1,2,3 | y: 2,3,4"),
        ("x,y\n1,2,0\n2,3,1\n", {"uneven_rows": "keep"}, "x: 1,2 | y: 2,3 | x3: 0,1"),
        (
            "x,y\n1,2,477\n2,3,854\n3,5,231\n",
            {"uneven_rows": "keep"},
            "x: 1,2,3 | y: 2,3,5 | x3: 477,854,231",
        ),
        (
            "x\ty\n1\t3\t7\n3\t5\t8\n4\t6\t2\n",
            {"uneven_rows": "row-names"},
            "x1: 1,3,4 | x: 3,5,6 | y: 7,8,2",
        ),
        ("x\ty\n1\t3\t7\n2\t5\t8\n", {"uneven_rows": "keep"}, "x: 1,2 | y: 3,5 | x3: 7,8"),
        ("k,y\nLee, Al,2\nWu, Bo,3\nOz,4\n", {"uneven_rows": "skip"}, "k: Oz | y: 4"),
        ('x,k\n1,"a\n2,b\n3,"c"\n', {"no_quotes": True}, 'x: 1,2,3 | k: "a,b,"c"'),
    ],
)
def test_a_refusal_names_an_option_that_works(read, text, option, expected):
    with pytest.raises(InputError, match="--" + next(iter(option)).replace("_", "-")):
        read(text)
    assert shown(read(text, **option)) == expected


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_compressed_text(read, packer, monkeypatch):
    packed = packer.compress(b"x,y\n1,.435\n2,2.5\n3,4\n")
    assert shown(read(packed)) == XY
    with pytest.raises(InputError, match="damaged"):
        read(packed[:-9])
    monkeypatch.setattr(capacity, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(InputError, match="unpacks to"):
        read(packed)


def test_two_digit_years_to_predict_follow_the_fitted_ones(read):
    for fitted, options, year in (
        ("1948-01-01\n1961-01-01", {}, 1955),
        ("15/06/50\n15/06/60", {"years_from": 1969}, 2055),
        ("15/06/50\n15/06/60", {"years_from": 1900}, 1955),
    ):
        like = read(f"d\n{fitted}\n", **options).part(slice(0))
        assert shown(read("d\n15/06/55\n", like=like)) == f"d: {year}-06-15"


@pytest.mark.parametrize("odd", ["Zoe\u0308", "b\xa0c", "pad ", "l" * 90, '"two\nlines"', "NA"])
def test_the_bulk_parser_reads_text_as_the_careful_one_does(read, odd, request):
    rows = [f"{i},n{i % 700}é,${i}.50,2024-01-{i % 28 + 1:02}" for i in range(1500)]
    rows[800] = f"800,{odd},{odd},{odd}"
    text = "i,k,p,d\n" + "\n".join(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_file, "_EDGE_BYTES", 10**6)
        careful = shown(read(text))
    request.getfixturevalue("small_blocks")
    assert shown(read(text)) == careful


def test_texts_are_told_apart_by_all_their_bytes():
    texts = np.array([f"{i % 900:>20}" for i in range(2000)], "S")
    codes, distinct = factorized(texts)
    assert len(distinct) == 900 and (distinct[codes] == texts).all()


def test_a_wide_file_reads_back(read, small_blocks):
    values = np.random.default_rng(0).normal(0, 9, (150, 60)).round(3)
    lines = [",".join(f"c{i}" for i in range(60)), *(",".join(map(str, row)) for row in values)]
    for text in ("\n".join(lines), "\n".join(lines).translate(str.maketrans(",.", ";,"))):
        np.testing.assert_equal([column.values for column in read(text).columns], values.T)


def test_a_column_lists_what_stands_beside_its_numbers(read):
    column = read("a;b\n(5 kg);1\n−1\xa0200 kg;2\n7 kg*;3\n").columns[0]
    assert column.values.tolist() == [-5, -1200, 7]
    assert (set(column.affixes), column.text_cells) == ({"(", "−", "\xa0", "kg", "*"}, 3)


def test_a_wrapped_header_is_one_row_of_a_sheet(read):
    assert read('Title\n"Size\n(m2)",price\n50,100\n60,121\n').columns[1].first_cell == (2, 1)


def test_month_names_do_not_follow_the_locale(read, monkeypatch):
    # strptime takes its names from `calendar`, and that from the process's locale.
    monkeypatch.setattr(calendar, "month_abbr", ["", "Jan", "Feb", "Mär", *"abcdefghi"])
    monkeypatch.setattr(_strptime, "_TimeRE_cache", _strptime.TimeRE())
    monkeypatch.setattr(_strptime, "_regex_cache", {})
    assert shown(read("d\n01 Mar 2024\n02 Dec 2024\n")) == "d: 2024-03-01,2024-12-02"


@pytest.mark.parametrize("form", ["%d/%m/%y", "%a, %d %B %Y %I:%M %p", "%Y-%m-%dT%H:%M:%S.%f%z"])
def test_a_column_of_dates_knows_their_format(read, form):
    moment = datetime(2024, 3, 25, 14, 5, tzinfo=timezone(timedelta(hours=2)))
    assert read(f"d;y\n{moment:{form}};1\n").columns[0].date_formats == (form,)


def formatted_workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["site", "rate", "at", "took", "y"])
    sheet.append(["north", 0.123, time(10, 5), timedelta(hours=26, seconds=1), 1])
    sheet.append([None, 1.5, time(23, 0, 30), timedelta(minutes=3), 2])
    sheet.append(["south", "7%", time(0, 0), timedelta(0), 4])
    sheet["B2"].number_format, sheet["B3"].number_format = "0.0%", "0%"
    sheet.merge_cells("A2:A3")
    sheet.row_dimensions[3].hidden = True
    return book


SAME_AS_TEXT = (
    "site,rate,at,took,y\nnorth,12.3%,10:05:00,26:00:01,1\n"
    "north,150%,23:00:30,0:03:00,2\nsouth,7%,0:00:00,0:00:00,4\n"
)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_reads_as_its_csv_does(read, tmp_path, suffix):
    formatted_workbook().save(tmp_path / "book.xlsx")
    if suffix != "xlsx":
        if not shutil.which("soffice"):
            pytest.skip("LibreOffice is not installed")
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", suffix, "book.xlsx"]
        subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    table, text = read((tmp_path / f"book.{suffix}").read_bytes()), read(SAME_AS_TEXT)
    assert shown(table) == shown(text)
    assert text.column("rate").values.tolist() == [0.123, 1.5, 0.07]
    assert table.column("took").values.tolist() == [93_601, 180, 0]
    assert table.column("took").unit == "s"
    assert "1 hidden row" in table.notes[0]
    assert suffix == "xls" or table.column("rate").unit == "%"


def test_formulas_with_no_stored_value_are_pointed_out(read):
    table = read(workbook({"A1": "x", "B1": "y", "A2": 1, "B2": "=2*A2", "A3": 2, "B3": "=2*A3"}))
    assert any("2 formulas with no stored value" in note for note in table.notes)


def test_shared_texts_count_once_for_each_cell_that_shows_them(read, monkeypatch):
    def shared_by(rows):
        cells = (f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, rows + 1))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
            archive.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{''.join(cells)}</sheetData>")
        return file.getvalue()

    monkeypatch.setattr(capacity, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(shared_by(40))
    with pytest.raises(InputError, match="damaged"):  # Past the guard: it is only part of a book.
        read(shared_by(30))


def test_percentages_are_put_on_the_fitted_scale(read):
    fitted = read("r\n10%\n90%\n").columns[0]
    in_points = replace(fitted, values=np.array([10.0, 90.0]), scale=1.0)
    new, bare = read("r\n57%\n").columns[0], read("r\n57\n").columns[0]
    assert values_like(new, fitted, (0.1, 0.9)) == [0.57]
    assert values_like(new, in_points, (10, 90)) == values_like(bare, in_points, (10, 90)) == [57]
    with pytest.raises(InputError, match="percent signs"):
        values_like(bare, fitted, (0.1, 0.9))
