"""Reads a column that says which rows train, validate and test."""

import re

import numpy as np

from ridgelab.engine.arrays import Indices, Mask
from ridgelab.engine.design.column_roles import words_of
from ridgelab.engine.errors import InputError
from ridgelab.engine.tables.table import Column

TRAIN, VALIDATION, TEST = range(3)
_ROLES = {
    **dict.fromkeys(["train", "training"], TRAIN),
    **dict.fromkeys(["validation", "validate", "valid", "val", "cv", "dev"], VALIDATION),
    **dict.fromkeys(["test", "testing", "holdout", "heldout", "eval", "evaluation"], TEST),
}
_TRUE, _FALSE = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")


def marked_roles(column: Column, usable: Mask, true_trains: bool) -> Indices:
    if_true, if_false = (TRAIN, TEST) if true_trains else flag_roles(column.name)
    known = _ROLES | dict.fromkeys(_TRUE, if_true) | dict.fromkeys(_FALSE, if_false)
    roles = np.full(len(usable), TRAIN)
    for value in np.unique(column.values[usable]):
        word = column.describe(value)
        if word.lower() not in known:
            raise InputError(
                f"“{column.name}” holds “{word}”. A split column holds train, validation "
                "and test, or true and false."
            )
        roles[column.values == value] = known[word.lower()]
    return roles


def names_a_side(name: str) -> bool:
    """Whether a flag of this name, such as train or is_test, marks rows for a split."""
    return bool(_named_roles(name))


def _named_roles(name: str) -> set[int]:
    text = re.sub(r"\b(hold|held) (out|back)", "holdout", " ".join(words_of(name)))
    words = [re.sub(r"^(is|in|for)|(set|data|rows?|flag)$", "", word) for word in text.split()]
    return {_ROLES[word] for word in words if word in _ROLES}


def flag_roles(name: str) -> tuple[int, int]:
    """What true and false mean in a column of this name. True trains, unless it says otherwise."""
    named, words = _named_roles(name), words_of(name)
    if len(named) != 1:
        return TRAIN, TEST
    (role,) = named
    other = TEST if role == TRAIN else TRAIN
    return (other, role) if {"not", "non", "no"} & set(words) else (role, other)
