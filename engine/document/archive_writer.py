"""Packs an experiment into its zip archive. See docs/experiment-format.md."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO
from zipfile import ZipFile, ZipInfo

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.document import archive
from ridgelab.engine.document.records import Converters, to_plain
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.task import Task


class _Numbering:
    """Numbers things by identity, so that what is shared is stored once."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._numbers: dict[int, int] = {}

    def number(self, item: Any) -> int:
        if id(item) not in self._numbers:
            self._numbers[id(item)] = len(self.items)
            self.items.append(item)
        return self._numbers[id(item)]


def pack(experiment: Experiment, file: BinaryIO, task: Task) -> None:
    tables, columns, values, levels, masks = (_Numbering() for _ in range(5))
    converters: Converters = {
        "table": tables.number,
        "columns": lambda items: [*map(columns.number, items)],
        "values": values.number,
        "levels": lambda items: levels.number(items) if items else None,
        "excluded": lambda mask: None if mask is None else masks.number(mask),
    }
    # Each part numbers what the next one describes.
    manifest = {
        "version": archive.VERSION,
        "experiment": to_plain(experiment, converters),
        "tables": to_plain(tuple(tables.items), converters),
        "columns": to_plain(tuple(columns.items), converters),
        "level_counts": [*map(len, levels.items)],
    }
    text = json.dumps(manifest, allow_nan=False, indent=1).encode()
    archive.check_manifest_size(len(text))
    folders: list[tuple[str, _Numbering, Callable[[Any], Iterable[bytes]]]] = [
        (archive.VALUES, values, _value_bytes),
        (archive.EXCLUDED, masks, _mask_bytes),
        (archive.LEVELS, levels, _level_lines),
    ]
    level_count = sum(map(len, levels.items))
    expected = len(text) + sum(array.nbytes for array in [*values.items, *masks.items])
    archive.check_unpacked_size(expected, level_count)
    written = len(text)
    with ZipFile(file, "w") as zipped:
        zipped.writestr(ZipInfo(archive.MANIFEST), text)
        for folder, numbering, chunks in folders:
            for number, item in enumerate(numbering.items):
                with zipped.open(f"{folder}/{number}", "w") as member:
                    for chunk in chunks(item):
                        written += len(chunk)
                        # A file that could not be opened again must never replace one that can.
                        archive.check_unpacked_size(written, level_count)
                        task.report("Saving", min(written / expected, 1.0))
                        member.write(chunk)


def _value_bytes(values: Floats) -> Iterator[bytes]:
    length = archive.CHUNK_BYTES // 8
    for start in range(0, len(values), length):
        yield np.asarray(values[start : start + length], "<f8").tobytes()


def _mask_bytes(mask: Mask) -> list[bytes]:
    return [mask.tobytes()]


def _level_lines(levels: tuple[str, ...]) -> Iterator[bytes]:
    """In short lines, because one long call to `json` would hold up the window."""
    for start in range(0, len(levels), archive.LEVELS_A_LINE):
        line = json.dumps(levels[start : start + archive.LEVELS_A_LINE]).encode() + b"\n"
        archive.check_line_size(len(line))
        yield line
