"""What one cell holds, judged by its shape: its text with every digit turned into a 9."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from ridgelab.engine.wording import exact

Cell: TypeAlias = str | float
"""Only workbooks have cells that are numbers already."""


class Sort(Enum):
    EMPTY = auto()
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    CLOCK = auto()
    """A time of day, or a duration."""
    WORD = auto()


VALUES = (Sort.NUMBER, Sort.DATE, Sort.CLOCK)


class Style(NamedTuple):
    sort: Sort
    forms: tuple[str | None, str | None] = (None, None)
    """How to parse the cell in each of its two readings; None where that reading is impossible.

    Numbers are read with a decimal point and with a decimal comma, dates month and day first, and
    10:05 as hours and as minutes. For those two, a form has a letter for each run of digits: Y, y,
    m, d, H, M, S and f as in strptime, D for whole days, and for a zone z (hhmm), or Z and N.
    """
    unit: str = ""
    negated: bool = False
    """Accountants write −12 as (12) or 12-."""
    flag: str = ""
    """What follows a number to mark it as estimated or revised, as in 125 b."""
    typed: bool = False
    """Whether the file holds it as a number, and not as text."""
    month: int = 0
    """Where a date spells it out."""
    half_of_day: str = ""
    """a or p."""
    decimals: int = 0
    """Of the seconds."""
    zone_sign: int = 0


LONGEST_VALUE = 400
PLAIN, GROUPED = "plain", "grouped"
SECONDS_IN = {"h": 3600, "hr": 3600, "hrs": 3600, "m": 60, "min": 60, "s": 1, "sec": 1}
"""For a cell such as 45m among durations such as 1h 30m."""
MISSING_MARKS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "-", "#N/A")
"""The commonest of the marks that `_MISSING` matches."""
_MISSING = re.compile(
    r"NA|na|[-*?._—]+|#{3,}|\\N|<NA>|NaT|Err:999|:(?: ?[bcdenpuz]{1,2})?"
    r"|(?i:n/a|n\.a\.?|-?nan|null|#(n/a|nv|n/d|getting_data|div/9!|[^\W\d]+[!?]))"
)
YEAR = re.compile(r"(1[89]|2[01])\d\d")
CURRENCY = re.compile(
    r"[A-Z]{0,2}\$|[£¥€₹₩₽₺₪₫฿₴₦₱¢円元]|kr\.?|zł|Kč|Ft|Rs\.?|Fr\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|RUB"
)
_MEASURE = (
    r"[kMGmµμnc]?(?:m|g|s|l|L|Hz|Pa|Wh?|V|A|J|N|Ω|bar|mol|cal)|[°º] ?[CF]?|℃|K|[kKMGT]B|dB|ha|psi"
    r"|lbs?|oz|ft|in|mi|mph|kph|mpg|rpm|pp[mb]|hp|sq\.? ?(?:ft|m)|h|hrs?|min|sec|yrs?|deg ?[CF]?"
    r"|(?:second|minute|hour|day|week|month|year|metre|meter|mile|dollar|euro|unit)s|pcs"
)
UNIT = re.compile(rf"[%‰]|{CURRENCY.pattern}|(?:{_MEASURE})[²³]?(?:/(?:{_MEASURE})[²³]?)?")
_AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?) ?(?:(?P<before>{CURRENCY.pattern}|%) *(?P<late_sign>[-+(]?))?"
    r"(?P<digits>[9.,' ]*9\.?)(?:[eE][-+]?9+)?"
    rf"(?P<close>[)-]?) ?(?P<after>{UNIT.pattern})?(?P<late_close>\)?)"
)
_STATUS = r"(?i:est|prov|prelim|rev|approx|estimated?|provisional|preliminary|revised)\.?"
# A letter that is no multiplier, as k and M are; Eurostat's pairs; and the marks of footnotes.
_FLAG = re.compile(
    r"(?: (?!bn)[bcdefinpruz][bcdefinprsuz]{1,2}| (?![ktxBGMT])[a-zA-Z]|[eEpPrR]"
    rf"| ?(?:\*{{1,3}}|[†‡#ᵃᵇᶜᵈᵉᵖʳ]|⁽?[¹²³⁴-⁹][⁾)]|\([a-zA-Z]\)|\[[a-z]\]"
    rf"|{_STATUS}|\({_STATUS}\)))$"
)
_DIGITS = [
    re.compile(
        rf"(?:9+|(?P<grouped>9{{1,3}}(?P<by>[{group}' ])999(?:(?P=by)999)*"
        rf"|99?(?:{group}99)+{group}999))"
        rf"(?:{fraction})?|{fraction}"
    )
    for group, fraction in ((",", r"\.9*"), (r"\.", ",9+"))
]

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4 if name == "september" else 3, None)
}
_WEEKDAY = re.compile(r"(?i)(mon|tue|wed|thu|fri|sat|sun)([a-z]*day)?,? +")
_DAYS = re.compile(r"9{1,6} days?,? (?=99?:)|9{1,6}\.(?=99:99:99)")
_HOUR = re.compile(r"99? ?([AaPp])\.?[Mm]\.?")
# 1h 30m, 2 min 5.5 s, or ISO's PT1H30M.
_SPELT_DURATION = re.compile(
    r"(?i)P?(?P<D>9{1,6} ?d(?:ays?)? ?)?T?(?P<H>9{1,6} ?h(?:rs?|ours?)? ?)?"
    r"(?P<M>9{1,6} ?m(?:ins?|inutes?)? ?)?(?P<S>9{1,6}(?:[.,](?P<f>9{1,9}))? ?s(?:ecs?|econds?)?)?"
)
_CLOCK = re.compile(
    r"(?P<sign>-?)(?P<first>9{1,6}):99(?P<third>:99)?(?:[.,](?P<fraction>9{1,9}))?"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\.?)?(?: ?(?:Z|UTC|GMT|(?P<zone>[-+]99:?99)))?$"
)
_DAY = re.compile(r"(9+|[A-Za-z]+)([-/. ]|[.,] )(9+|[A-Za-z]+)(?:([-/. ]|[.,] )(9+))?")
# Y is a year of four digits, M a month's name and n a number of one or two digits.
_FIELD_ORDERS = {
    "Ynn": ["Ymd"],
    "nnY": ["mdY", "dmY"],
    "nnn": ["mdy", "dmy"],
    "nMY": ["dMY"],
    "nMn": ["dMy"],
    "MnY": ["MdY"],
    "Mnn": ["Mdy"],
    "YMn": ["YMd"],
    "Yn": ["Ym"],
    "nY": ["mY"],
    "MY": ["MY"],
    "Mn": ["My"],
}
_EAST_ASIAN_DAY = re.compile(r"9999年99?月99?日")

_PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–’\xa0\u202f\u2009\u3000", "--'    ", "\0\ufeff\u200b\u200e\u200f"
)
# Databases export '12', and reports meant for spreadsheets ="12".
_WRAPPED = re.compile("'([^']+)'|=\"([^\"]+)\"")
_ODD_EDGES = ("\n ", " \n", "'\n", '"\n')
_ODD_SIGN = re.compile(rf"[{re.escape(''.join(map(chr, _PLAIN_SIGNS)))}]|[^\S \n]")
TO_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)


def plain(text: str) -> str:
    """With full-width digits and typographic signs and spaces as their ASCII forms."""
    text = (text if text.isascii() and "\0" not in text else text.translate(_PLAIN_SIGNS)).strip()
    wrapped = text.endswith(("'", '"')) and _WRAPPED.fullmatch(text)
    return (wrapped[1] or wrapped[2]).strip() if wrapped else text


def are_plain(lines: str, count: int) -> bool:
    """Whether `plain` and `level_of` would leave all these texts, one on each line, as they are."""
    edged = f"\n{lines}\n"
    if lines.count("\n") >= count or any(
        odd.strip("\n") in lines and odd in edged for odd in _ODD_EDGES
    ):
        return False
    if lines.isascii():
        return not any(control in lines for control in "\0\t\r\v\f\x1c\x1d\x1e\x1f")
    return not _ODD_SIGN.search(lines) and unicodedata.is_normalized("NFC", lines)


def level_of(text: str) -> str:
    """The same string for texts that look the same."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", text.replace("\xa0", " ")).strip(" \0\ufeff\u200b")


def shape_of(text: str) -> str:
    return text.encode(errors="replace").translate(TO_SHAPE).decode()


def text_of(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else exact(cell)


def sort_of(cell: Cell) -> Sort:
    return style_of(shape_of(plain(cell))).sort if isinstance(cell, str) else Sort.NUMBER


def has_value(cells: Iterable[Cell]) -> bool:
    return any(sort_of(cell) in VALUES for cell in cells)


@functools.lru_cache(maxsize=20_000)
def style_of(shape: str) -> Style:
    if not shape:
        return Style(Sort.EMPTY)
    if len(shape) > LONGEST_VALUE:
        return Style(Sort.WORD)
    if _MISSING.fullmatch(shape):
        return Style(Sort.MISSING)
    if shape.lower().removeprefix("-").removeprefix("+") in ("inf", "infinity"):
        return Style(Sort.NUMBER, (PLAIN, PLAIN))
    if "9" not in shape:
        return Style(Sort.WORD)
    return _number(shape) or _clock(shape) or _date(shape) or _flagged(shape) or Style(Sort.WORD)


def with_year_first(style: Style) -> Style:
    """24-01-31 as a day in 2024."""
    if not (form := style.forms[1] or "").startswith("dmy"):
        return style
    return style._replace(forms=(f"ymd{form[3:]}", f"ymd{form[3:]}"))


def _number(shape: str) -> Style | None:
    if not (amount := _AMOUNT.fullmatch(shape)) or (amount["before"] and amount["after"]):
        return None
    sign = amount["sign"] + (amount["late_sign"] or "")
    close = amount["close"] + amount["late_close"]
    # 2- is more often a school grade than a debt.
    if (sign + close) not in ("", "-", "+", "()") or shape == "9-":
        return None
    matches = (pattern.fullmatch(amount["digits"]) for pattern in _DIGITS)
    point, comma = (match and (GROUPED if match["grouped"] else PLAIN) for match in matches)
    unit = amount["before"] or amount["after"] or ""
    return Style(Sort.NUMBER, (point, comma), unit, bool(close)) if point or comma else None


def _flagged(shape: str) -> Style | None:
    flag = _FLAG.search(shape)
    style = flag and _number(shape[: flag.start()])
    # $1.2 b is more often billions.
    if not (flag and style) or (style.unit and flag[0].strip() == "b"):
        return None
    return style._replace(flag=flag[0])


def _clock(shape: str) -> Style | None:
    if days := _DAYS.match(shape):
        rest = _clock(shape[days.end() :])
        form = rest and not rest.negated and f"D{rest.forms[0] or rest.forms[1]}"
        return rest._replace(forms=(form, form)) if rest and form else None
    if hour := _HOUR.fullmatch(shape):
        return Style(Sort.CLOCK, ("H", "H"), half_of_day=hour[1].lower())
    if spelt := _SPELT_DURATION.fullmatch(shape):
        form = "".join(letter for letter, part in spelt.groupdict().items() if part)
        # Alone, 3D and 5M are seldom durations.
        if len(form.removesuffix("f")) > 1 or shape.startswith("PT"):
            return Style(Sort.CLOCK, (form, form), decimals=len(spelt["f"] or ""))
    if not (clock := _CLOCK.match(shape)) or clock["zone"]:
        return None
    style = _time_style(clock)._replace(negated=bool(clock["sign"]))
    if clock["third"] or clock["half"]:
        return style
    return style._replace(forms=(None, "MSf") if clock["fraction"] else ("HM", "MS"))


def _time_style(clock: re.Match[str]) -> Style:
    zone = clock["zone"] or ""
    parts = {
        "HM": True,
        "S": clock["third"],
        "f": clock["fraction"],
        "ZN" if ":" in zone else "z": zone,
    }
    form = "".join(letters for letters, present in parts.items() if present)
    return Style(
        Sort.CLOCK,
        (form, form),
        half_of_day=(clock["half"] or "").lower(),
        decimals=len(clock["fraction"] or ""),
        zone_sign=-1 if zone.startswith("-") else 1,
    )


def _date(shape: str) -> Style | None:
    if weekday := _WEEKDAY.match(shape):
        shape = shape[weekday.end() :]
    style = Style(Sort.DATE)
    if (clock := _CLOCK.search(shape)) and not clock["sign"] and len(clock["first"]) < 3:
        shape, style = re.sub(r"(T|,? +)$", "", shape[: clock.start()]), _time_style(clock)
    orders, month = _day_forms(shape)
    if not orders:
        return None
    first, second = (
        order.replace("M", "") + (style.forms[0] or "") for order in (orders[0], orders[-1])
    )
    return style._replace(sort=Sort.DATE, forms=(first, second), month=month)


def _day_forms(shape: str) -> tuple[list[str], int]:
    """The order of a day's fields, or two if day or month could come first; and a named month."""
    if _EAST_ASIAN_DAY.fullmatch(shape):
        return ["Ymd"], 0
    if not (day := _DAY.fullmatch(shape)):
        return [], 0
    first, gap, second, late_gap, third = day.groups("")
    month = MONTHS.get(first.lower()) or MONTHS.get(second.lower(), 0)
    fields = "".join(
        "M" if part.lower() in MONTHS else {"9": "n", "99": "n", "9999": "Y"}.get(part, "?")
        for part in filter(None, (first, second, third))
    )
    uneven = not month and (gap == " " or (third and gap != late_gap))
    # Spreadsheets write a month as Jan-24, while Jan 24 is a day.
    if uneven or (third == "9" and fields[0] != "Y") or (fields == "Mn" and gap + second != "-99"):
        return [], 0
    return _FIELD_ORDERS.get(fields, []), month
