import datetime as dt
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from ridgelab.engine.errors import InputError
from ridgelab.engine.importing.in_memory import read_frame
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.Series(["b", None, "a"]), "text: b,,a"),
        (["b", float("nan"), " "], "text: b,,"),
        (pd.Series(["NA", pd.NA, "-"], dtype="string"), "text: NA,,-"),
        (pd.to_datetime(["2024-01-02", None]), "date: 2024-01-02,"),
        (pd.Series(pd.to_datetime(["2024-01-02 06:00+02:00", None])), "date: 2024-01-02 04:00:00,"),
        ([dt.date(2024, 1, 2), None], "date: 2024-01-02,"),
        (np.array(["2024-03"], "datetime64[M]"), "date: 2024-03-01"),
        ([True, False], "text: True,False"),
        (pd.array([True, None], "boolean"), "text: True,"),
        (pd.Series(pd.Categorical([3, None, 1], [1, 2, 3])), "text: 3,,1"),
        (pd.array([3, None], "Int64"), "number: 3,"),
        (pd.Series([1, 2.5, Decimal("0.1"), pd.NA], dtype=object), "number: 1,2.5,0.1,"),
        (np.ma.array([1, 2], mask=[0, 1]), "number: 1,"),
        (pd.to_timedelta([90.5, None], unit="s"), "number: 0:01:30.5,"),
        ([dt.time(10, 5), None], "number: 10:05:00,"),
        ([None, None], "number: ,"),
    ],
)
def test_columns_come_as_they_are(cells, expected):
    (column,) = Table.of({"a": cells}).columns
    assert f"{column.kind}: {','.join(map(column.describe, column.values))}" == expected


def test_every_column_gets_a_name_of_its_own():
    assert list(Table.of(np.eye(2)).by_name) == ["x1", "x2"]
    frame = pd.DataFrame([[1, 2, 3, 4]], columns=[2010, "a", "a", ("b", "c")])
    assert list(Table.of(frame).by_name) == ["2010", "a", "a_2", "b c"]
    assert Table.of([{"a": 1}, {"a": 2, "b": "k"}]).column("b").levels == ("k",)


@pytest.mark.parametrize(
    "data", [{"a": [1], "b": [1, 2]}, {"a": [[1, 2], [3]]}, {"a": [1j]}, {"a": np.eye(2)}, 5]
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError):
        Table.of(data)


def test_text_that_spells_values_is_read_as_in_a_file():
    data = {"d": ["2024-01-02", None], "p": ["$1,200", "?"], "zip": ["01", "02"], "n": [1, -9]}
    table = read_frame(data, ReadOptions(missing=("-9", "02")), Task())
    cells = [[column.describe(value) for value in column.values] for column in table.columns]
    assert cells == [["2024-01-02", ""], ["1200", ""], ["01", ""], ["1", ""]]
    new = read_frame({"d": ["1 Feb 1970"], "n": ["7"]}, ReadOptions(), Task(), table)
    assert [column.values[0] for column in new.columns] == [31, 7]


def test_floats_need_neither_a_copy_nor_pandas():
    code = (
        "import sys, numpy; from ridgelab.engine.tables.table import Table; x = numpy.ones(3); "
        "assert Table.of({'x': x}).columns[0].values is x and 'pandas' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
