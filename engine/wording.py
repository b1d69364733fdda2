"""Numbers and counts as people read them."""

import math
import re
from collections.abc import Iterable, Sequence

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_UNITS = re.compile(r"(?<=\w) \([^()]*\)|`")
_CENTRE = re.compile(r" − \d[\d.]{2,}(?=\)|$)")


def short(value: float, digits: int = 4, in_full_below: float = 1e7) -> str:
    """`value` to a few significant digits: 0.01235, 13,290, 6.9e-7."""
    if 10.0 ** (digits - 1) <= abs(value) < in_full_below:
        return f"{value:,.0f}"
    if 1000 <= abs(value) < in_full_below:
        return f"{value:,.{digits}g}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def within(value: float, width: float) -> str:
    """`value` to the digits that an interval so wide can tell apart; to six if there is none."""
    if not (value and width > 0 and math.isfinite(value + width)):
        return short(value, 6)
    digits = 3 + math.floor(math.log10(abs(value))) - math.floor(math.log10(width))
    return short(value, min(max(digits, 2), 12), in_full_below=1e15)


def roughly(count: float) -> str:
    """An estimated count, to two digits."""
    return short(max(round(float(f"{count:.2g}")), 1), 2)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def clipped(text: str, most: int = 40) -> str:
    """At most `most` characters, cut at the end."""
    return text if len(text) <= most else text[: most - 1] + "…"


def shortened(name: str, most: int, neighbours: Iterable[str] = ()) -> str:
    """About `most` characters of a term: its start, its end, and where it parts from others.

    Units in brackets, and the centre of a power, are the first to go.
    """
    if len(name) <= max(most, 4):
        return name
    others = [other for other in neighbours if other != name]
    bare, bare_others = _bare(name), [_bare(other) for other in others]
    if bare != name and bare not in bare_others:
        return shortened(bare, most, bare_others)
    tail = max(most // 3, 2)
    head = max(most - tail - 1, 1)
    partings = sorted(_shared_start(name, other) for other in others)
    hidden = [place for place in partings if head - 1 <= place < len(name) - tail]
    if not hidden:
        return f"{name[:head].rstrip()}…{name[-tail:].lstrip()}"
    word = re.search(r"[^\W_]{0,3}$", name[: hidden[0]])
    start, head = word.start() if word else hidden[0], max(most // 4, 1)
    if start <= head:
        return clipped(name, most)
    return f"{name[:head].rstrip()}…{shortened(name[start:], most - head - 1)}"


def _bare(name: str) -> str:
    return _CENTRE.sub(" − …", _UNITS.sub("", name))


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(first), len(second)))


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def theta_name(index: int) -> str:
    return "θ" + str(index).translate(_SUBSCRIPTS)
