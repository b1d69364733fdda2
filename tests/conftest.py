import json
import os
from pathlib import Path
from types import SimpleNamespace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest

from ridgelab.command import main


@pytest.fixture
def reference():
    """The folder of public data with known answers."""
    folder = os.environ.get("RIDGELAB_REFERENCE_DATA")
    if not folder:
        pytest.skip("RIDGELAB_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)


@pytest.fixture
def write_csv(tmp_path):
    """write_csv(x=[1, 2], y=[3, 4]) gives the path of a clean file with those columns."""

    def write(filename="table.csv", /, **columns):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        path = tmp_path / filename
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `ridgelab fit` with the arguments, and gives its status and output."""

    def run(*arguments):
        status = main(["fit", *map(str, arguments)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def fit_json(command):
    """The JSON result of a `ridgelab fit` that must succeed."""

    def run(path, target, features, *options):
        result = command(path, "--target", target, "--features", features, "--json", *options)
        assert result.status == 0, result.err
        return json.loads(result.out, parse_constant=pytest.fail)

    return run
