"""Runs a fit and the window from an installed wheel."""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import ridgelab

Path("line.csv").write_text("x,y\n10,35\n20,65\n30,95\n40,125\n")
model = ["line.csv", "--target", "y", "--features", "x"]
command = Path(sys.executable).with_name("ridgelab")
result = json.loads(subprocess.check_output([command, "fit", *model, "--json"]))
assert abs(result["terms"][0]["coefficient"] - 3) < 1e-12, result

application = QApplication([])
slopes = []


def close_once_fitted():
    for window in application.topLevelWidgets():
        frame = hasattr(window, "store") and window.store.frame
        if frame and frame.fit.experiment.table.name == "line.csv":
            slopes.append(frame.fit.coefficients[0])
            window.close()


timer = QTimer(interval=50, timeout=close_once_fitted)
timer.start()
sys.argv[1:] = model
assert ridgelab.run() == 0
assert abs(slopes[0] - 3) < 1e-12, slopes
print("The installed wheel fits, and opens its window.")
