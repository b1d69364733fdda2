import io
import json
import random
import zipfile
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing import capacity, text_file
from ridgelab.engine.importing.reader import read_like, read_table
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
def small_pieces(monkeypatch):
    """Sends short files through the bulk parser too."""
    sizes = {"EDGE_BYTES": 512, "EDGE_LINES": 20, "PIECE_BYTES": 900, "PIECE_LINES": 20}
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
        ("a;b;c\n1 234,5 €;5%;−２\n7 €;6,5 %;1e3\n", "a: 1234.5,7 | b: 5,6.5 | c: -2,1000"),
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
    assert fit_json(path, "z", "x", "--missing", "-200")["rows"] == {"read": 3, "used": 2}
    for target, feature, option in (("y", "x", "--decimal"), ("x", "d", "--dates")):
        result = command(path, "--target", target, "--features", feature)
        assert result.status == 2 and option in result.err
    for options, slope in ((["--decimal", ","], 1), (["--type", "y=point"], 1000)):
        result = fit_json(path, "y", "d", "--dates", "day-first", *options)
        assert result["terms"][0]["coefficient"] == pytest.approx(slope)


def test_late_cells_decide_for_the_whole_column(read, small_pieces):
    rows = [f"1.234;01/02/2024;{'007' if i < 150 else f'k{i}'}" for i in range(400)]
    rows[300] = "2,5;13/02/2024;z"
    table = read("a;d;k\n" + "\n".join(rows))
    assert shown(table.part(slice(99, 100))) == "a: 1234 | d: 2024-02-01 | k: 007"


def test_months_with_points_stay_dates_in_a_long_file(read, small_pieces):
    column = read("m,y\n" + "09.2020,1\n" * 200 + "10.2020,2\n" * 400).column("m")
    assert [*map(column.describe, np.unique(column.values))] == ["2020-09-01", "2020-10-01"]


def test_a_long_row_is_refused_wherever_it_stands(read, small_pieces):
    for place in range(80, 100):
        with pytest.raises(InputError, match="3 cells"):
            read("x,y\n" + "10,20\n" * place + '1,"a\nb",3\n' + "10,20\n" * 400)


def test_a_block_read_twice_keeps_its_rows(read, small_pieces):
    rows = "a,1\nb,2\n" * 400 + "2015,3\n,Total\n" * 300 + "c,4\n" * 400
    table = read("2015,y\n" + rows, header_row=1)
    assert np.nansum(table.column("y").values) == 3700
    assert table.columns[0].levels == ("2015", "a", "b", "c")


@pytest.mark.filterwarnings("error")
def test_spaced_cells_are_never_dropped(read, small_pieces):
    for place in range(84, 88):
        text = "x y\n" + "10 20\n" * place + "5 [a]  7\n" + "10 20\n" * 400
        assert read(text).column("y").values[place] == 7


def test_rows_to_predict_follow_the_fitted_table(read):
    fitted = read("a;d;k\n1,5;13/02/2024;01\n2;14/02/2024;b\n3;15/02/2024;c\n")
    new = read("a;d;k\n1,234;01/02/2024;01\n;;\nNA;;b\n", like=fitted)
    assert shown(new) == "a: 1.234,, | d: 2024-02-01,, | k: 01,,b"
    assert shown(read("a\n1\n\n3\n", like=fitted)) == "a: 1,,3"


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_read_back(read, small_pieces, seed):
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
    np.testing.assert_equal(np.array([c.values for c in table.columns[1:]]).T, numbers)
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
