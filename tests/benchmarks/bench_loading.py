"""Reading large files beside bare pandas, and sorting the data table."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ridgelab.engine.document.configuring import first_experiment
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from ridgelab.engine.views.table_rows import listing
from tests.benchmarks.timing import Row, alternating_medians, median_seconds

PEAK = """
import sys, pathlib
from ridgelab.engine.importing.reader import ReadOptions, Task, read_table
from tests.benchmarks.memory import megabytes
read_table(pathlib.Path(sys.argv[1]), ReadOptions(), Task())
print(megabytes("VmHWM"))
"""


def write(path, rows, separator=",", mark="."):
    numbers = np.random.default_rng(0).normal(0, 100, (100_000, 10)).round(4).tolist()
    text = "".join(separator.join(map(repr, row)) + "\n" for row in numbers).replace(".", mark)
    with path.open("w") as file:
        file.write(separator.join("abcdefghij") + "\n")
        file.writelines([text] * (rows // len(numbers)))


def from_open_file(read, path):
    """pandas uses every core only when it is given a path."""
    with path.open("rb") as file:
        read(file)


def write_sales(path, rows):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghiklmnoprstu"), 6)).title() for _ in range(700)]
    amounts = random.lognormal(7, 1, rows)
    columns = {
        "date": (np.datetime64("2015-01-01") + random.integers(0, 3650, rows)).astype(str),
        "name": [f"{words[a]} {words[b]}" for a, b in random.integers(0, 700, (rows, 2))],
        "region": random.choice(["North", "South", "East", "West"], rows),
        "amount": [f"${amount:,.2f}" for amount in amounts],
        "tax": (0.2 * amounts + random.normal(size=rows)).round(2),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def parse_sales(path):
    """The script that gives what Ridgelab's reader does."""
    sales = pd.read_csv(path)
    sales["date"] = pd.to_datetime(sales["date"])
    sales["amount"] = sales["amount"].str.replace("[$,]", "", regex=True).astype(float)
    return sales.astype({"name": "category", "region": "category"})


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        ours = partial(read_table, path, ReadOptions(), Task())
        for style, separator, mark in (("", ",", "."), (", decimal commas", ";", ",")):
            write(path, 10**6, separator, mark)
            bare = partial(pd.read_csv, sep=separator, decimal=mark)
            works = [ours, partial(bare, path), partial(from_open_file, bare, path)]
            seconds, by_path, by_file = alternating_medians(works, 21)
            yield Row(f"Load 1,000,000 × 10{style}", seconds, "`read_csv` on a path", by_path, 1.3)
            yield Row("The same", seconds, "`read_csv` on an open file", by_file, 1.3)
        table = ours()
        sorting = median_seconds(partial(listing, table, "a", False, None))
        bare = median_seconds(partial(np.argsort, table.columns[0].values, kind="stable"))
        yield Row("Sort the data table, 1,000,000 rows", sorting, "NumPy's stable argsort", bare)
        write_sales(path, 10**6)
        works = [lambda: first_experiment(ours(), Task()), ours, partial(parse_sales, path)]
        modelled, seconds, script = alternating_medians(works, 3)
        work = "1,000,000 rows of dates, money and names, to a first model"
        yield Row(work, modelled, "Reading them alone", seconds, 1.5)
        yield Row("The same", modelled, "Parsing them with pandas", script, 1.5)
        wide = np.random.default_rng(0).normal(size=(4000, 2000)).round(5)
        pd.DataFrame(wide).add_prefix("c").to_csv(path, index=False)
        seconds, bare = alternating_medians([ours, partial(pd.read_csv, path)], 5)
        yield Row("Load 4,000 × 2,000", seconds, "`read_csv` on a path", bare)
        write(path, 10**7)
        peak = float(subprocess.check_output([sys.executable, "-c", PEAK, path]))
        yield Row("Peak memory, loading 10,000,000 × 10", peak, "Its numbers", 800, 2, unit="MB")
