"""A teacher's lesson file, and the generated samples."""

import random
import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.lesson import Staging, TableChoice
from ridgelab.engine.lessons import read_lesson_file
from ridgelab.engine.options import options_of
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.samples import RECIPES, generate, true_mean
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.task import Task

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
GOOD = '''\
[[lesson]]
title = "Mine"
table = "rows.csv"
target = "y"
features = "x"

[[lesson.step]]
text = """Not a key:
lambda = 3
[[lesson.step]]"""

[[lesson.step]]  # it's the second
text = "Two"
'''


@pytest.fixture
def read(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    rows = "".join(f"{x};{x % 3};{x * x},5\n" for x in range(1, 13))
    for place in (folder, tmp_path):
        (place / "rows.csv").write_text(f"x;g;y\n{rows}")

    def read(text):
        path = folder / "mine.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_lesson_file(path, {"tab": ["Race"]}, Task())

    return read


def test_options_are_keys_and_a_step_overrides_its_lesson(read):
    extra = (
        'features = ["x", "x^2"]\nlambda = "auto"\nl1 = 1\nalpha = 0.1\nfolds-by = "g"\n'
        'no_intercept = true\ndecimal = "comma"\nx_axis = "x²"\n'
        '[lesson.step.penalty]\n"x^2" = 9\n'
    )
    first, second = (step.experiment for step in read(GOOD + extra)[0].steps)
    assert (len(first.features), first.lam, first.intercept) == (1, 0, True)
    assert (second.lam, second.l1, second.alpha) == (LambdaRule.AUTO, 1, 0.1)
    assert (second.split.folds_by, second.intercept, second.x_axis) == ("g", False, "x^2")
    assert second.penalties == (("x^2", 9),)
    assert second.table.column("y").values[1] == 4.5


def test_a_file_from_notepad_reads_alike(read):
    (lesson,) = read("\ufeff" + GOOD.replace("\n", "\r\n"))
    assert lesson.steps[0].staging.text == "Not a key: lambda = 3 [[lesson.step]]"


def test_keys_are_distinct_and_the_manual_has_them_all():
    holders = Staging, TableChoice, Settings, ReadOptions
    flags = [option.flag for holder in holders for option in options_of(holder)]
    assert len(flags) == len(set(flags))
    for name in [*(field.name for field in (*fields(Staging), *fields(TableChoice))), *RECIPES]:
        assert f"`{name}`" in MANUAL


@pytest.mark.parametrize(
    ("added", "line", "words"),
    [
        ("lamda = 1", 14, "Did you mean “lambda”"),
        ('lambda = "much"', 14, "is not a number"),
        ("steps = 5\nlambda = -1\nl1 = 1", 15, "λ must be"),
        ("lambda = nan", 14, "λ must be"),
        ('l1 = 1\nfeatures = "x, sise"', 15, "sise"),
        ('features = "x +"', 14, "at character"),
        ('features = "x, g"\ntarget = "why"', 15, "why"),
        ('features = "x"\npenalty = { z = 1 }', 15, "no term “z”"),
        ('features = "g"\nx_axis = "z"', 15, "x_axis"),
        ('tab = "Rase"', 14, "Did you mean “Race”"),
        ("x_range = [3, 1]", 14, "the lower first"),
        ("y_range = [0, inf]", 14, "two numbers"),
        ('sample = "wav"', 14, "Did you mean “wave”"),
        ('sample = "wave"\nrows = 1000000000', 15, "10,000"),
        ('sample = "wave"\ntable = "rows.csv"', 12, "table"),
        ('table = "absent.csv"', 14, "no table"),
        ('save = "out.ridgelab"', 14, "no key"),
        ("[[lesson.step]]\nlambda = 1", 14, "needs text"),
        (f'[[lesson.step]]\ntext = "{"a" * 601}"', 15, "600"),
        ('[[lesson.steps]]\ntext = "a"', 14, "no key “steps”|steps: "),
        ('[[lesson]]\ntitle = "No steps"', 14, r"\[\[lesson.step\]\]"),
        ('[[lesson]]\n[[lesson.step]]\ntext = "a"', 14, "title"),
        ('[[step]]\ntext = "a"', 14, "inside a"),
        ("lambda = auto", 14, "not valid TOML"),
        ('tab = """Race', 14, "not valid TOML"),
        ('[[lesson.step]]\ntext = "a"\n' * 199, 410, "at most 200 steps"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_reported_with_its_line(read, added, line, words):
    with pytest.raises(InputError, match=words) as fault:
        read(GOOD + added)
    assert re.match(rf"mine\.toml.*line {line}\b", str(fault.value))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"", "line 1: Each lesson begins"),
        (GOOD.replace("Two", "Caf\xe9").encode("cp1252"), "line 13: Save the file as UTF-8"),
        (b"#" * 200_001, "too large"),
        (b"a = " + b"[\n" * 50_000, "not valid TOML"),
        (b"\n" + b"a." * 50_000 + b"a = 1", "line 2: A line has at most"),
    ],
    ids=["empty", "not UTF-8", "large", "deep", "long key"],
)
def test_files_that_hold_no_lesson(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_only_a_table_in_the_lessons_folder_is_read(read, tmp_path):
    (tmp_path / "class/data").mkdir()
    (tmp_path / "class/rows.csv").rename(tmp_path / "class/data/rows.csv")
    for inside in ("data/rows.csv", "data\\rows.csv"):
        assert read(GOOD.replace('"rows.csv"', f"'{inside}'"))
    outside = ["../rows.csv", "data/../../rows.csv", tmp_path / "rows.csv", "data", ""]
    try:
        (tmp_path / "class/link.csv").symlink_to(tmp_path / "rows.csv")
        outside.append("link.csv")
    except OSError:  # Windows may not allow a link.
        pass
    for name in outside:
        with pytest.raises(InputError, match="line 3: There is no table"):
            read(GOOD.replace('"rows.csv"', f"'{name}'"))


def test_any_value_for_any_key_gives_lessons_or_a_line(read):
    values = [
        *("0", "-1", "2", "1e308", "nan", "true", "9" * 30, "1979-05-27", "07:32:00"),
        *('""', '"x"', '"g"', '"\\u0000"', '"x=1"', "[]", "[[]]", "[1, 2]", '["x", 1]'),
        *("{}", "{ x = 1 }", "{ x = { y = [] } }", "[{ x = 1 }]"),
    ]
    holders = Staging, TableChoice, Settings, ReadOptions
    keys = [option.flag[2:] for holder in holders for option in options_of(holder)]
    choose, outcomes = random.Random(0).choice, set()
    for _ in range(400):
        added = f"{choose(keys)} = {choose(values)}"
        try:
            read(GOOD + added)
            outcomes.add("read")
        except InputError as error:
            assert re.search(r"line (3|4|5|12|14)\b", str(error)), added
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("key", RECIPES)
def test_a_sample_scatters_about_its_true_mean(key):
    sample = Sample(key, 20_000, noise=2.0)
    inputs = {column.name: column.values for column in generate(sample).columns}
    mean = true_mean(sample, inputs)
    residuals = inputs[RECIPES[key].target] - mean
    for fifth in np.array_split(residuals[np.argsort(mean)], 5):
        assert abs(fifth.mean()) < 4 * residuals.std() / len(fifth) ** 0.5


@pytest.mark.parametrize(
    ("key", "inputs", "mean"),
    [
        ("houses", {"size": 330}, 374.5377),
        ("rising", {"size": 400}, 372),
        ("plots", {"frontage": 10, "depth": 20}, 90),
        ("wave", {"x": 0.25}, 1),
        ("many", {"size": 1000, "bedrooms": 2, "age": 30, "floors": 1}, 190),
    ],
)
def test_the_true_curves_of_saved_samples_stay_as_they_are(key, inputs, mean):
    assert true_mean(Sample(key, 2), inputs) == pytest.approx(mean)
