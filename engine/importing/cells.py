"""What one cell holds, judged by its shape: its text with every digit turned into a 9."""

import functools
import re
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
    WORD = auto()


VALUES = (Sort.NUMBER, Sort.DATE)


class Style(NamedTuple):
    sort: Sort
    forms: tuple[str | None, str | None] = (None, None)
    """How to parse the cell in each of its two readings; None where that reading is impossible.

    Numbers are read with a decimal point and with a decimal comma, dates month and day first.
    """
    unit: str = ""
    negated: bool = False
    """Accountants write −12 as (12) or 12-."""


PLAIN, GROUPED = "plain", "grouped"
MISSING_MARKS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "-", "#N/A")
"""The commonest of the marks that `_MISSING` matches."""
_MISSING = re.compile(
    r"NA|na|[-*?._—]+|#{3,}|\\N|<NA>|NaT|Err:999"
    r"|(?i:n/a|n\.a\.?|-?nan|null|#(n/a|nv|n/d|getting_data|div/9!|[^\W\d]+[!?]))"
)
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
_DIGITS = [
    re.compile(
        rf"(?:9+|(?P<grouped>9{{1,3}}(?P<by>[{group}' ])999(?:(?P=by)999)*"
        rf"|99?(?:{group}99)+{group}999))"
        rf"(?:{fraction})?|{fraction}"
    )
    for group, fraction in ((",", r"\.9*"), (r"\.", ",9+"))
]

_MONTHS = "january february march april may june july august september october november december"
_MONTH_FORMS = dict.fromkeys(_MONTHS.split(), "%B") | {n[:3]: "%b" for n in _MONTHS.split()}
_WEEKDAY = re.compile(r"(?i)(mon|tue|wed|thu|fri|sat|sun)([a-z]*day)?(?=,? )")
_CLOCK = re.compile(
    r"(T|,? +)99?:99(?P<seconds>:99(?P<fraction>[.,]9{1,9})?)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<zone> ?(?:Z|[-+]99:?99|UTC|GMT))?$"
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
}
_EAST_ASIAN_DAY = re.compile(r"9999年99?月99?日")

_PLAIN_SIGNS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–’\xa0\u202f\u2009\u3000", "--'    ", "\0\ufeff\u200b\u200e\u200f"
)
# Databases export '12', and reports meant for spreadsheets ="12".
_WRAPPED = re.compile("'([^']+)'|=\"([^\"]+)\"")
TO_SHAPE = str.maketrans("012345678", "9" * 9)


def plain(text: str) -> str:
    """With full-width digits and typographic signs and spaces as their ASCII forms."""
    text = (text if text.isascii() and "\0" not in text else text.translate(_PLAIN_SIGNS)).strip()
    wrapped = text.endswith(("'", '"')) and _WRAPPED.fullmatch(text)
    return (wrapped[1] or wrapped[2]).strip() if wrapped else text


def text_of(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else exact(cell)


def sort_of(cell: Cell) -> Sort:
    return style_of(plain(cell).translate(TO_SHAPE)).sort if isinstance(cell, str) else Sort.NUMBER


@functools.lru_cache(maxsize=20_000)
def style_of(shape: str) -> Style:
    if not shape:
        return Style(Sort.EMPTY)
    if len(shape) > 400:
        return Style(Sort.WORD)
    if _MISSING.fullmatch(shape):
        return Style(Sort.MISSING)
    if shape.lower().removeprefix("-").removeprefix("+") in ("inf", "infinity"):
        return Style(Sort.NUMBER, (PLAIN, PLAIN))
    return ("9" in shape and (_number(shape) or _date(shape))) or Style(Sort.WORD)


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


def _date(shape: str) -> Style | None:
    before = after = ""
    if weekday := _WEEKDAY.match(shape):
        rest = shape[weekday.end() :].lstrip(", ")
        before = ("%A" if weekday[2] else "%a") + shape[weekday.end() : len(shape) - len(rest)]
        shape = rest
    if clock := _CLOCK.search(shape):
        shape, after = shape[: clock.start()], _clock_form(clock)
    if not (days := _day_forms(shape)):
        return None
    return Style(Sort.DATE, (before + days[0] + after, before + days[-1] + after))


def _clock_form(clock: re.Match[str]) -> str:
    half, zone = clock["half"] or "", clock["zone"] or ""
    return "".join(
        [
            clock[1] + ("%I:%M" if half else "%H:%M"),
            ":%S" if clock["seconds"] else "",
            clock["fraction"][0] + "%f" if clock["fraction"] else "",
            half and half[:-2] + "%p",
            re.sub(r"[-+].*", "%z", zone),
        ]
    )


def _day_forms(shape: str) -> list[str]:
    """The strptime format of a day; two of them if either day or month could come first."""
    if _EAST_ASIAN_DAY.fullmatch(shape):
        return ["%Y年%m月%d日"]
    if not (day := _DAY.fullmatch(shape)):
        return []
    first, gap, second, late_gap, third = day.groups("")
    named = next(filter(None, (_MONTH_FORMS.get(part.lower()) for part in (first, second))), "")
    fields = "".join(
        "M" if part.lower() in _MONTH_FORMS else {"9": "n", "99": "n", "9999": "Y"}.get(part, "?")
        for part in filter(None, (first, second, third))
    )
    if not named and (gap == " " or (third and gap != late_gap)):
        return []
    if third == "9" and fields[0] != "Y":
        return []
    orders = _FIELD_ORDERS.get(fields, [])
    codes = [[named if code == "M" else f"%{code}" for code in order] + [""] for order in orders]
    return [f"{a}{gap}{b}{late_gap}{c}" for a, b, c, *_ in codes]
