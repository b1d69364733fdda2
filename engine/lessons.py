"""Reads lessons: the built-in ones, and a teacher's own file in the same format."""

import contextlib
import functools
import math
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeVar

from ridgelab.engine.design.construction import build_design
from ridgelab.engine.document.configuring import configured, new_experiment, read_source
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.experiment import Experiment, features_from
from ridgelab.engine.lesson import Lesson, LessonStep, Staging, TableChoice
from ridgelab.engine.options import Declared, options_of
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.samples import RECIPES, generate
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from ridgelab.engine.toml_lines import Address, line_of
from ridgelab.engine.views.axis import axis_choices
from ridgelab.engine.views.scene import BOTH_INPUTS, PREDICTED
from ridgelab.engine.wording import clipped

Holder = TypeVar("Holder")

MAX_BYTES = 200_000
MAX_LINE = 4_000  # tomllib's time and memory grow with the square of a dotted key's length.
MAX_LESSON_STEPS = 200
MAX_TABLES = 20
MAX_SAMPLE_ROWS = 10_000
MAX_TITLE = 60
MAX_TEXT = 600
_BUILT_IN = files("ridgelab.assets") / "lessons.toml"


def lesson_titles() -> list[str]:
    """Of the built-in lessons, without the work of setting up their steps."""
    return [lesson["title"] for lesson in tomllib.loads(_BUILT_IN.read_text("utf-8"))["lesson"]]


@functools.cache
def read_lessons() -> list[Lesson]:
    """The built-in ones."""
    return _LessonFile(Path(str(_BUILT_IN)), {}, Task()).lessons()


def read_lesson_file(path: Path, names: Mapping[str, Collection[str]], task: Task) -> list[Lesson]:
    """`names` holds what the window offers for each key that names a part of it."""
    return _LessonFile(path, names, task).lessons()


class _Entry(NamedTuple):
    """One key of the file, with its value converted."""

    holder: type
    field: str
    value: Any
    address: Address


@functools.cache
def _keys() -> dict[str, tuple[type, Declared]]:
    """An option has the name of its flag: lambda for --lambda, and folds_by for --folds-by."""
    return {
        option.flag.removeprefix("--").replace("-", "_"): (holder, option)
        for holder in (Staging, TableChoice, Settings, ReadOptions)
        for option in options_of(holder)
    }


def _filled(holder: type[Holder], entries: Mapping[str, _Entry]) -> Holder:
    return holder(**{e.field: e.value for e in entries.values() if e.holder is holder})


class _LessonFile:
    def __init__(self, path: Path, names: Mapping[str, Collection[str]], task: Task) -> None:
        self._path, self._names, self._task = path, {"sample": RECIPES, **names}, task
        self._tables: dict[tuple[TableChoice, ReadOptions], Table] = {}
        self._steps_read = 0
        self._text = self._read_text()

    def lessons(self) -> list[Lesson]:
        document = self._parsed()
        for key in document:
            if key != "lesson":
                raise self._fault((key,), f"“{clipped(key)}” must be inside a [[lesson]].")
        return [self._lesson(*found) for found in self._listed(document, (), "lesson")]

    def _parsed(self) -> dict[str, Any]:
        for number, line in enumerate(self._text.split("\n"), 1):
            if len(line) > MAX_LINE:
                reason = f"A line has at most {MAX_LINE:,} characters."
                raise InputError(f"{self._path.name}, line {number}: {reason}")
        try:
            return tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            end = f"line {len(self._text.splitlines())}, the end of the file"
            reason = "it nests too deeply" if isinstance(error, RecursionError) else str(error)
            reason = clipped(reason.replace("end of document", end), 200)
            raise InputError(f"{self._path.name} is not valid TOML: {reason}.") from None

    def _read_text(self) -> str:
        name = self._path.name
        try:
            if not self._path.is_file():
                raise InputError(f"There is no lesson file {name}.")
            if self._path.stat().st_size > MAX_BYTES:
                raise InputError(f"{name} is too large: the most is {MAX_BYTES:,} bytes.")
            return self._path.read_text("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}, line {line}: Save the file as UTF-8 text.") from None
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from None

    def _fault(self, address: Address, reason: str) -> InputError:
        return InputError(f"{self._path.name}, line {line_of(address, self._text)}: {reason}")

    def _listed(
        self, table: dict[str, Any], address: Address, header: str
    ) -> Iterator[tuple[dict[str, Any], Address]]:
        """Takes out the tables that stand under `[[header]]`."""
        key = header.rpartition(".")[2]
        tables = table.pop(key, None)
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            raise self._fault((*address, key), f"Each {key} begins with a line [[{header}]].")
        return ((each, (*address, key, index)) for index, each in enumerate(tables))

    def _lesson(self, table: dict[str, Any], address: Address) -> Lesson:
        title = table.pop("title", None)
        if not (isinstance(title, str) and 0 < len(title.strip()) <= MAX_TITLE):
            reason = f'A lesson needs title = "…", of at most {MAX_TITLE} characters.'
            raise self._fault((*address, "title"), reason)
        listed = self._listed(table, address, "lesson.step")
        shared = self._entries(table, address)
        steps: list[LessonStep] = []
        for own_table, own_address in listed:
            own = self._entries(own_table, own_address)
            inherited = {
                key: entry
                for key, entry in shared.items()
                if not (entry.holder in (TableChoice, ReadOptions) and {"table", "sample"} & {*own})
            }
            steps.append(self._step(inherited | own, own_address, steps[-1] if steps else None))
        return Lesson(" ".join(title.split()), tuple(steps))

    def _entries(self, table: dict[str, Any], address: Address) -> dict[str, _Entry]:
        entries = {}
        for written, value in table.items():
            key, place = written.replace("-", "_"), (*address, written)
            if key not in _keys():
                reason = f"There is no key “{clipped(key)}” here. {suggestion(key, _keys())}"
                raise self._fault(place, reason)
            holder, option = _keys()[key]
            try:
                entries[key] = _Entry(holder, option.name, option.convert(value), place)
                self._check(key, entries[key].value)
            except ValueError as error:
                reason = clipped(str(error), 300)
                ending = "" if reason.endswith((".", "?", "…")) else "."
                raise self._fault(place, f"{key}: {reason}{ending}") from None
        return entries

    def _check(self, key: str, value: Any) -> None:
        if key in self._names:
            for name in value if isinstance(value, tuple) else [value]:
                if name not in self._names[key] and (name, key) != ("", "tab"):
                    hint = suggestion(name, self._names[key])
                    raise ValueError(f"there is no “{clipped(name)}”. {hint}")
        elif key in ("text", "compare"):
            if len(value) > (most := MAX_TEXT if key == "text" else MAX_TITLE):
                raise ValueError(f"it has {len(value):,} characters, and the most is {most}")
        elif key in ("x_range", "y_range") and value:
            if not (len(value) == 2 and math.isfinite(value[1] - value[0]) and value[0] < value[1]):
                raise ValueError("give two numbers, the lower first, such as [0, 500]")
        elif key == "rows" and not 2 <= value <= MAX_SAMPLE_ROWS:
            raise ValueError(f"give a number from 2 to {MAX_SAMPLE_ROWS:,}")
        elif key == "draw" and value < 0:
            raise ValueError("a seed cannot be negative")

    def _step(
        self, entries: dict[str, _Entry], address: Address, before: LessonStep | None
    ) -> LessonStep:
        self._steps_read += 1
        self._task.report(f"Setting up step {self._steps_read}")
        if self._steps_read > MAX_LESSON_STEPS:
            raise self._fault(address, f"A file has at most {MAX_LESSON_STEPS} steps.")
        staging = _filled(Staging, entries)
        if not (text := " ".join(staging.text.split())):
            raise self._fault(address, 'A step needs text = "…".')
        if ("table" in entries) == ("sample" in entries):
            raise self._fault(address, 'A step or its lesson needs table = "…" or sample = "…".')
        try:
            table = self._table(entries)
        except InputError as error:
            source = entries.get("table") or entries["sample"]
            raise self._fault(source.address, str(error)) from None
        try:
            experiment = self._experiment(table, entries)
        except InputError as error:
            raise self._fault(self._cause(error, table, entries) or address, str(error)) from None
        if staging.compare:
            if before is None:
                raise self._fault(entries["compare"].address, "compare needs a step before it.")
            pin = replace(before.experiment, pins=(), name=staging.compare)
            experiment = replace(experiment, pins=(pin,))
        return LessonStep(experiment, replace(staging, text=text))

    def _table(self, entries: dict[str, _Entry]) -> Table:
        choice, reading = wanted = _filled(TableChoice, entries), _filled(ReadOptions, entries)
        if wanted in self._tables:
            return self._tables[wanted]
        if len(self._tables) == MAX_TABLES:
            raise InputError(f"A file names at most {MAX_TABLES} tables and samples.")
        if choice.sample:
            recipe = RECIPES[choice.sample]
            seed = recipe.seed if choice.draw is None else choice.draw
            table = generate(Sample(choice.sample, choice.rows or recipe.rows, seed=seed))
        elif choice.rows or choice.draw is not None:
            raise InputError("rows and draw are for a sample. For a table, use where.")
        else:
            table = read_source(self._beside(choice.table or ""), reading, self._task)
        self._tables[wanted] = table
        return table

    def _beside(self, name: str) -> Path:
        """A lesson from someone else must not reach the reader's other files, or the network."""
        folder, written = self._path.parent.resolve(), PureWindowsPath(name)
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            if not written.anchor and ".." not in written.parts:
                path = folder.joinpath(*written.parts).resolve()
                if path.is_relative_to(folder) and path.is_file():
                    return path
        raise InputError(f"There is no table “{clipped(name)}” in the lesson file's folder.")

    def _experiment(self, table: Table, entries: dict[str, _Entry]) -> Experiment:
        settings, task = _filled(Settings, entries), self._task
        if isinstance(table.origin, Sample):
            recipe = RECIPES[table.origin.key]
            usual = Experiment(table, recipe.target, features_from(*recipe.features))
            experiment = configured(usual, settings, task)
        else:
            experiment = new_experiment(table, settings, task)
        design = build_design(experiment.specification, task)
        if not (wanted := _filled(Staging, entries).x_axis):
            return experiment
        axes = {PREDICTED: PREDICTED, BOTH_INPUTS: BOTH_INPUTS}
        for axis in axis_choices(design):
            axes |= {axis.label: axis.key, axis.key: axis.key}
        if wanted not in axes:
            raise InputError(f"x_axis: there is no “{clipped(wanted)}”. {suggestion(wanted, axes)}")
        return replace(experiment, x_axis=axes[wanted])

    def _cause(self, error: InputError, table: Table, entries: dict[str, _Entry]) -> Address | None:
        """The key without which this error goes. Those that others rest on are tried last."""
        for key in reversed([*(key for key in _keys() if key != "x_axis"), "x_axis"]):
            if key in entries and (entries[key].holder is Settings or key == "x_axis"):
                try:
                    self._experiment(table, {k: e for k, e in entries.items() if k != key})
                except InputError as other:
                    if str(other) == str(error):
                        continue
                return entries[key].address
        return None
