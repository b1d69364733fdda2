import io
import json
import os
import random
import shutil
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.document import archive
from ridgelab.engine.document.archive_reader import unpack
from ridgelab.engine.document.experiment_file import read_experiment, write_experiment
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import sample_experiment
from ridgelab.engine.tables.table import Column
from ridgelab.engine.task import Cancelled, Task
from tests.experiments import contents, random_experiment
from tests.support import experiment_of, wave

ROOT = Path(__file__).parents[2]
VERSION_1 = ROOT / "tests/fixtures/version-1.ridgelab"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.ridgelab"


def reopened(experiment, path):
    write_experiment(experiment, path, Task())
    return read_experiment(path, Task())


def members():
    with zipfile.ZipFile(VERSION_1) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def packed(parts, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file


def with_setting(place, value):
    parts = members()
    holder = manifest = json.loads(parts[archive.MANIFEST])
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return packed(parts | {archive.MANIFEST: json.dumps(manifest)})


def test_save_then_open_is_the_identity(path):
    for seed in range(150):
        experiment = random_experiment(seed)
        assert contents(reopened(experiment, path)) == contents(experiment), seed


def test_what_pins_share_is_stored_once_and_shared_again(path):
    first = experiment_of(wave(10_000), "x")
    x, y = first.table.columns
    edited = replace(first.table, columns=(x, Column("y", y.values + 1)))
    back = reopened(replace(first, pins=(first, replace(first, table=edited))), path)
    assert path.stat().st_size < 3.1 * x.values.nbytes
    assert back.pins[0].table is back.table
    assert back.pins[1].table.columns[0] is back.table.columns[0]


def test_the_version_1_file_always_opens():
    experiment = read_experiment(VERSION_1, Task())
    assert (experiment.target, experiment.lam, experiment.split.seed) == ("y", 2.0, 7)
    assert [f.enabled for f in experiment.features] == [True, True, False]
    assert experiment.table.column("group").levels == ("a", "é")
    assert experiment.table.column("day").describe(19_000) == "2022-01-08"
    # Its pin is the line y = 3 + 2x + 5·[group is é], with one wild row excluded.
    fit = Analysis().fit(experiment.pins[0])
    assert [fit.intercept, *fit.coefficients] == pytest.approx([3, 2, 5])


def test_the_version_2_file_always_opens():
    experiment = read_experiment(VERSION_1.with_name("version-2.ridgelab"), Task())
    # Its y is 1 + 5·exp(−t/3.5) + 2·rate, from t = 0.75 and for the years up to 2012.
    fit = Analysis().fit(experiment)
    assert [fit.intercept, *fit.coefficients] == pytest.approx([1, 5, 2])
    assert {c.name: c.value for c in fit.model.constants} == pytest.approx({"tau": 3.5, "p": 1})
    assert (fit.train.rows, fit.test.rows) == (32, 5)
    assert (experiment.weighting, experiment.ignore, experiment.log_x) == ("sigma", ("id",), True)
    assert (experiment.figure.title, experiment.figure.inches) == ("Decay", (3.5, 2.5))
    assert experiment.table.origin.options.years_from == 1930
    failures, robust, paused = experiment.pins
    assert (failures.name, failures.positive, failures.l1) == ("Failures", "fail", 0.5)
    assert (robust.loss, robust.lam, robust.pin_number) == ("huber", "auto-1se", 2)
    assert Analysis().fit(failures).train.error == pytest.approx(0.4281715138)
    assert Analysis().fit(paused).theta == pytest.approx(paused.pause.theta)


def test_the_command_reopens_to_the_same_numbers_with_the_source_gone(command, write_csv, tmp_path):
    table, saved = write_csv(**wave(60)), tmp_path / "any name"
    options = ["--features", "poly(x, 6)", "--lambda", "auto", "--test", 0.2, "--seed", 4]
    first = command(table, *options, "--save", saved, "--json")
    table.unlink()
    assert first.status == 0
    assert command(saved, "--json", "--save", saved).out == first.out


@pytest.mark.parametrize(
    ("relocate", "name"),
    [(shutil.move, "table.csv"), (shutil.copytree, "table.csv"), (shutil.move, "renamed.csv")],
)
def test_the_source_table_is_protected_wherever_it_goes(
    command, write_csv, tmp_path, relocate, name
):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    table = write_csv("old/table.csv", **wave(9))
    before = table.read_bytes()
    command(table, "--save", old / "e.ridgelab")
    relocate(old, new)
    (new / "table.csv").rename(new / name)
    for option in ("--export=csv=", "--save="):
        assert "would overwrite" in command(new / "e.ridgelab", f"{option}{new / name}").err
    assert (new / name).read_bytes() == before
    for _ in range(2):
        assert command(new / "e.ridgelab", f"--export=predictions={new / 'out.csv'}").status == 0


def test_an_export_elsewhere_may_share_the_tables_name(command, write_csv, tmp_path):
    table = write_csv(**wave(9))
    (tmp_path / "out").mkdir()
    for _ in range(2):
        assert command(table, f"--export=predictions={tmp_path / 'out' / table.name}").status == 0


def test_a_newer_file_says_so():
    with pytest.raises(InputError, match="newer Ridgelab"):
        unpack(with_setting(["version"], archive.VERSION + 1), Task())


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", VERSION_1.read_bytes()[:-40]])
def test_a_damaged_file_exits_2(command, path, content):
    path.write_bytes(content)
    result = command(path)
    assert result.status == 2
    assert "work.ridgelab. It is damaged" in result.err


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (["experiment", "lam"], "2"),
        (["experiment", "lam"], float("nan")),
        (["experiment", "lam"], 10**400),
        (["experiment", "steps"], True),
        (["experiment", "scaling"], "other"),
        (["experiment", "table"], -1),
        (["experiment", "unheard_of"], 1),
        (["experiment", "penalties"], [["x"]]),
        (["tables", 0, "columns"], [0, 0]),
        (["tables", 0, "columns"], []),
        (["tables", 0, "origin", "options"], {"separator": {}}),
        (["columns", 0, "kind"], "text"),
        (["level_counts"], [1]),
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(place, value):
    with pytest.raises(InputError, match="damaged"):
        unpack(with_setting(place, value), Task())


@pytest.mark.parametrize(
    "change",
    [{"values/0": b"12345678"}, {"values/0": b"123"}, {archive.MANIFEST: "[" * 100_000}],
)
def test_a_part_that_makes_no_sense_is_refused(change):
    with pytest.raises(InputError, match="damaged"):
        unpack(packed(members() | change), Task())


@pytest.mark.parametrize("key", ["unknown", "plots"])
def test_a_sample_without_its_recipe_opens_as_a_plain_table(key):
    table = unpack(with_setting(["tables", 0, "origin"], {"key": key, "rows": 3}), Task()).table
    assert (table.origin, table.row_count) == (None, 12)


def test_a_damaged_byte_never_changes_the_experiment():
    whole, chance = VERSION_1.read_bytes(), random.Random(0)
    expected, refused = contents(unpack(io.BytesIO(whole), Task())), 0
    for _ in range(1_000):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= chance.randrange(1, 256)
        try:
            assert contents(unpack(io.BytesIO(damaged), Task())) == expected
        except InputError:
            refused += 1
    assert refused > 500


def test_a_file_past_the_limit_is_refused_before_the_allocation():
    file = packed({k: v for k, v in members().items() if k != "values/0"}, zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(file, "a") as zipped:
        zipped.writestr("values/0", bytes(8))
        zipped.getinfo("values/0").file_size = archive.MAX_UNPACKED_BYTES
    tracemalloc.start()
    with pytest.raises(InputError, match="too large"):
        unpack(file, Task())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_what_could_not_be_opened_is_not_saved(path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="too large"):
        write_experiment(experiment_of(wave(1_000), "x"), path, Task())
    assert not list(path.parent.iterdir())


def test_a_cancelled_save_leaves_the_earlier_file(path):
    path.write_text("earlier")
    task = Task()
    task.cancel()
    with pytest.raises(Cancelled):
        write_experiment(sample_experiment("wave"), path, task)
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize("option", ["--save=", "--export=residuals=", "--export=html="])
def test_a_full_disk_leaves_the_earlier_file(option, write_csv, tmp_path):
    resource = pytest.importorskip("resource")
    table, earlier = write_csv(**wave(2_000)), tmp_path / "earlier"
    earlier.write_text("earlier")
    result = subprocess.run(
        [sys.executable, "-B", ROOT / "main.py", "fit", table, f"{option}{earlier}"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "Cannot write" in result.stderr
    assert earlier.read_text() == "earlier"
    assert {*tmp_path.iterdir()} == {table, earlier}


SAVE_HALF = """
import sys
from pathlib import Path
from ridgelab.engine.document.experiment_file import write_experiment
from ridgelab.engine.task import Task
from tests.support import experiment_of, wave

class Stalling(Task):
    def report(self, doing, fraction):
        if fraction > 0.9:
            print("halfway", flush=True)
            sys.stdin.read()

write_experiment(experiment_of(wave(100_000), "x"), Path(sys.argv[1]), Stalling())
"""


def test_a_killed_save_leaves_the_earlier_file(path):
    path.write_bytes(VERSION_1.read_bytes())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SAVE_HALF, path], cwd=ROOT, **pipes) as saver:
        assert saver.stdout.readline().strip() == b"halfway"
        saver.kill()
    assert max(file.stat().st_size for file in path.parent.iterdir()) > 700_000
    assert path.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_a_save_keeps_the_link_and_the_permissions(path):
    real = path.with_name("real.ridgelab")
    real.touch(0o640)
    path.symlink_to(real)
    back = reopened(experiment_of(wave(5), "x"), path)
    assert np.array_equal(back.table.column("x").values, wave(5)["x"])
    assert path.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
