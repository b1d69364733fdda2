"""Runs the benchmarks and prints their table: python -m tests.benchmarks [names]

Each bench_*.py has a `measure()` that yields rows, and gets a process of its own.
"""

import importlib
import os
import subprocess
import sys
from pathlib import Path

if sys.argv[1:2] == ["--only"]:
    for row in importlib.import_module(f"tests.benchmarks.bench_{sys.argv[2]}").measure():
        print(row, flush=True)
    sys.exit()

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))
# Peers run at their best: their own threads, and the kernel that suits the processor.
environment = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
environment.setdefault("QT_QPA_PLATFORM", "offscreen")
environment.setdefault("QT_LOGGING_RULES", "default.warning=false")
print(
    "| Work | Ridgelab | Beside | That takes | Ratio | Target |\n|---|--:|---|--:|--:|---|",
    flush=True,
)
statuses = [
    subprocess.run([sys.executable, "-m", __package__, "--only", name], env=environment).returncode
    for name in sys.argv[1:] or known
]
sys.exit(any(statuses))
