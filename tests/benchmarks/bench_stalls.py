"""The longest that the window stands still while it loads, sorts and searches."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import Row
from tests.benchmarks.windows import longest_stall, real_window
from tests.driving import open_tab

# In a process of its own, so that the window meets pandas for the first time, as a user's does.
WRITE = """
import numpy as np, pandas as pd
random = np.random.default_rng(0)
table = pd.DataFrame(random.normal(0, 100, (10**6, 10)).round(4), columns=[*"abcdefghiy"])
table.y += table.a * table.b / 100
table.to_csv("numbers.csv", index=False)
table[:50_000].to_excel("sheet.xlsx", index=False, engine="openpyxl")
days = pd.Timestamp("2000-01-01") + pd.to_timedelta(random.integers(0, 9000, 10**6), "D")
table = table[["a", "y"]].assign(day=days.strftime("%d/%m/%Y"), cost=table.b.map("${:,.2f}".format))
table.assign(name=[f"n{row}" for row in range(10**6)]).to_csv("text.csv", index=False)
"""


def measure():
    with tempfile.TemporaryDirectory() as folder, real_window() as window:
        subprocess.run([sys.executable, "-c", WRITE], cwd=folder, check=True)

        def opening(name):
            return partial(window.opening.open_path, Path(folder, name))

        for work, act in {
            "opening 1,000,000 × 10 numbers": opening("numbers.csv"),
            "showing them in the Data tab": partial(open_tab, window, "Data"),
            "sorting them": partial(window.views["Data"].sort, 0),
            "searching them for features": window.suggest.click,
            "opening 1,000,000 × 5 with dates, money and names": opening("text.csv"),
            "opening a workbook of 50,000 × 10": opening("sheet.xlsx"),
        }.items():
            yield Row(f"Longest stall: {work}", longest_stall(window, act), "The limit", 0.05, 1)
