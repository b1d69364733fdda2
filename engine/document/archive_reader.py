"""Unpacks an experiment, trusting nothing in the file. See docs/experiment-format.md."""

import functools
import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np

from ridgelab.engine.document import archive
from ridgelab.engine.document.migration import from_version_1
from ridgelab.engine.document.records import Converters, from_plain
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.samples import RECIPES, generate
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task

# zipfile raises RuntimeError for a password, and OSError for a position before the file's start.
_FAULTS = (
    BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def unpack(file: BinaryIO, task: Task) -> Experiment:
    try:
        with ZipFile(file) as zipped:
            return _Reader(zipped, task).experiment()
    except _FAULTS as error:
        cause = "a part of it is missing" if isinstance(error, LookupError) else str(error)[:200]
        raise InputError(
            f"It is damaged, or is not a Ridgelab experiment ({cause or 'it ends early'})."
        ) from error


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _numbered(load: Callable[[int], Any], absent: Any = ...) -> Callable[[Any], Any]:
    """Loads each number once, so that what was shared is shared again."""
    cached = functools.cache(load)

    def find(number: Any) -> Any:
        if number is None and absent is not ...:
            return absent
        _require(type(number) is int and number >= 0, "a part has no proper number")
        return cached(number)

    return find


class _Reader:
    def __init__(self, zipped: ZipFile, task: Task) -> None:
        self._zipped, self._task = zipped, task
        members = zipped.infolist()
        # zipfile bounds what one read unpacks for these methods alone.
        methods = {member.compress_type for member in members}
        _require(methods <= {ZIP_STORED, ZIP_DEFLATED}, "its compression is unknown")
        size = zipped.getinfo(archive.MANIFEST).file_size
        archive.check_manifest_size(size)
        with zipped.open(archive.MANIFEST) as member:
            self._manifest = json.loads(member.read(size))
        version = self._manifest["version"]
        _require(type(version) is int and version >= 1, "it has no version")
        if version > archive.VERSION:
            raise InputError(
                f"It was saved by a newer Ridgelab, in version {version} of the format; this one "
                f"reads up to version {archive.VERSION}. Update Ridgelab to open it."
            )
        self._level_counts = from_plain(self._manifest["level_counts"], tuple[int, ...], {})
        self._size, self._done = sum(member.file_size for member in members), 0
        archive.check_unpacked_size(self._size, sum(map(abs, self._level_counts)))

    def experiment(self) -> Experiment:
        manifest = self._manifest

        def record(part: str, kind: type, check: Callable[[Any], Any]) -> Callable[[Any], Any]:
            return _numbered(lambda at: check(from_plain(manifest[part][at], kind, converters)))

        column = record("columns", Column, _checked_column)
        converters: Converters = {
            "table": record("tables", Table, _checked_table),
            "columns": lambda numbers: tuple(map(column, numbers)),
            "values": _numbered(lambda at: self._bytes(archive.VALUES, at).view("<f8")),
            "levels": _numbered(self._levels, ()),
            "excluded": _numbered(lambda at: self._bytes(archive.EXCLUDED, at) != 0, None),
        }
        experiment: Experiment = from_plain(manifest["experiment"], Experiment, converters)
        return from_version_1(experiment) if manifest["version"] == 1 else experiment

    def _advance(self, size: int) -> None:
        self._done += size
        self._task.report("Opening", self._done / self._size)

    def _bytes(self, folder: str, number: int) -> Any:
        info = self._zipped.getinfo(f"{folder}/{number}")
        content = np.empty(info.file_size, np.uint8)
        with self._zipped.open(info) as member:
            for start in range(0, len(content), archive.CHUNK_BYTES):
                part = content[start : start + archive.CHUNK_BYTES]
                chunk = member.read(len(part))
                _require(len(chunk) == len(part), "a column ends early")
                part[:] = np.frombuffer(chunk, np.uint8)
                self._advance(len(part))
        return content

    def _levels(self, number: int) -> tuple[str, ...]:
        levels: list[str] = []
        count = self._level_counts[number]
        with self._zipped.open(f"{archive.LEVELS}/{number}") as member:
            while len(levels) <= count and (line := member.readline(archive.MAX_LINE_BYTES)):
                more = json.loads(line)
                _require(type(more) is list and {*map(type, more)} == {str}, "a level is not text")
                levels += more
                self._advance(len(line))
        _require(len(levels) == count, "a column has the wrong number of levels")
        return tuple(levels)


def _checked_column(column: Column) -> Column:
    if column.kind is Kind.TEXT:
        codes = column.values
        with np.errstate(invalid="ignore"):
            faulty = (codes < 0) | (codes >= len(column.levels)) | (np.floor(codes) < codes)
        _require(not faulty.any(), f"“{column.name}” refers to text that is not there")
    return column


def _checked_table(table: Table) -> Table:
    arrays = [table.excluded, *(column.values for column in table.columns)]
    lengths = {len(array) for array in arrays if array is not None}
    _require(table.columns and table.row_count, "a table is empty")
    _require(len(lengths) == 1, "a table's columns differ in length")
    _require(len(table.by_name) == len(table.columns), "two columns have the same name")
    if isinstance(table.origin, Sample) and not _has_recipe(table.origin.key, table):
        return replace(table, origin=None)  # The data is whole; only its true curve is unknown.
    return table


def _has_recipe(key: str, table: Table) -> bool:
    return key in RECIPES and generate(Sample(key, 2)).by_name.keys() <= table.by_name.keys()
