"""The options that say how to read a table."""

import argparse

from engine.tables.options import ReadOptions


def add_read_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--separator", metavar="CHAR", help="what stands between cells")


def read_options(options: argparse.Namespace) -> ReadOptions:
    return ReadOptions(options.separator)
