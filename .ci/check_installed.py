"""Uses an installed wheel, from a folder that holds a user's own engine.py and main.py."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

Path("line.csv").write_text("x,y\n10,35\n20,65\n30,95\n40,125\n")
OWN_MODULES = ("engine", "gui", "main")
for name in OWN_MODULES:
    Path(f"{name}.py").write_text("def main():\n    raise AssertionError('not Ridgelab')\n")
sys.path.insert(0, str(Path.cwd()))
importlib.invalidate_caches()
own = [importlib.import_module(name) for name in OWN_MODULES]
ridgelab = importlib.import_module("ridgelab")

options = ["line.csv", "--target", "y", "--features", "x"]
command = Path(sys.executable).with_name("ridgelab")
printed = json.loads(subprocess.check_output([command, "fit", *options, "--json"]))
model = ridgelab.fit("line.csv", target="y", features="x")
assert model.to_dict() == printed
assert abs(model.predict({"x": [50]})[0] - 155) < 1e-9
model.export("html", "report.html")
assert Path(ridgelab.__file__).with_name("py.typed").exists()
assert "PySide6" not in sys.modules

from PySide6.QtCore import QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication  # noqa: E402

application = QApplication([])
slopes = []


def close_once_fitted():
    for window in application.topLevelWidgets():
        frame = window.isVisible() and hasattr(window, "store") and window.store.frame
        if frame and frame.fit.experiment.table.name == "line.csv":
            slopes.append(frame.fit.coefficients[0])
            window.close()


timer = QTimer(interval=50, timeout=close_once_fitted)
timer.start()
sys.argv[1:] = options
assert ridgelab.run() == 0
slopes.append(ridgelab.explore("line.csv", target="y", features="x").coefficients["x"])
assert [round(slope, 9) for slope in slopes] == [3, 3, 3], slopes
assert [sys.modules[name] for name in OWN_MODULES] == own
print("The installed wheel fits, and opens its window, beside a user's own modules.")
