"""The source of the functions that an exported Python module may need, by name."""

HELPERS = {
    "_by_name": '''def _by_name(columns):
    """Each column is also found by its name with line breaks and spaces closed up."""
    given = {name: columns[name] for name in columns}
    return {**{" ".join(str(name).split()): cells for name, cells in given.items()}, **given}''',
    "_number": '''def _number(cells, missing=(), marks=(), comma=False, scale=1.0):
    """Numbers as they are, and text as the fitted table wrote it. NaN for anything else."""

    def read(cell):
        if not isinstance(cell, str):
            return float(cell) if hasattr(cell, "__float__") else np.nan
        for mark in marks:
            cell = cell.replace(mark, "")
        cell = "".join(cell.replace("'", "").split())
        cell = cell.replace("\\u2212", "-").replace("\\u2013", "-")
        cell = cell.replace(".", "").replace(",", ".") if comma else cell.replace(",", "")
        if cell.startswith("(") or cell.endswith("-"):  # As accountants write a negative number.
            cell = "-" + cell.strip("(-)")
        try:
            return float(cell) if scale == 1 else round(float(cell) * scale, 15)
        except ValueError:
            return np.nan

    values = np.asarray(cells)
    if values.dtype.kind not in "biuf":
        values = np.array([read(cell) for cell in np.asarray(cells, dtype=object)], dtype=float)
    return np.where(np.isin(values, missing), np.nan, values.astype(float))''',
    "_seconds": '''def _seconds(cells, minutes_first=False):
    """From seconds, durations, times of day, or text such as 10:05:00."""

    def read(cell):
        if hasattr(cell, "total_seconds"):
            return cell.total_seconds()
        text = str(cell).strip().lower().replace(",", ".")
        half = re.search(r"([ap])\\.?m\\.?$", text)
        parts = re.findall(r"(\\d+\\.?\\d*) ?([dhms])", text)
        days = r"(?:(\\d+)(?:\\.| ?d[a-z]*\\.? ?)(?=\\d+:))?"
        clock = re.search(days + r"(\\d+(:\\d+(\\.\\d+)?)*)", text)
        if parts and ":" not in text:  # Such as 1h 30m.
            units = {"d": 86400, "h": 3600, "m": 60, "s": 1}
            total = sum(float(number) * units[unit] for number, unit in parts)
        elif clock and (half or ":" in text):
            fields = [float(field) for field in clock[2].split(":")]
            if half:
                fields[0] = fields[0] % 12 + (12 if half[1] == "p" else 0)
            if half or not (minutes_first or "." in clock[2]):
                fields += [0.0] * (3 - len(fields))
            total = sum(field * 60**place for place, field in enumerate(reversed(fields)))
            total += 86400 * int(clock[1] or 0)
        else:
            return float(cell) if isinstance(cell, (int, float)) else np.nan
        return -total if text.startswith("-") else total

    cells = np.asarray(cells)
    if cells.dtype.kind == "m":
        return cells / np.timedelta64(1, "s")
    if cells.dtype.kind in "iuf":
        return cells.astype(float)
    return np.array([read(cell) for cell in cells], dtype=float)''',
    "_text": '''def _text(cells, spellings=()):
    """Each cell's level, or "" if it is missing. `spellings` are other ways to write a level."""
    usual = dict(spellings)

    def read(cell):
        if not isinstance(cell, str):
            return usual.get(cell, "")
        text = unicodedata.normalize("NFC", cell.replace("\\xa0", " ")).strip()
        return usual.get(cell, usual.get(text, text))

    return np.array([read(cell) for cell in np.asarray(cells, dtype=object)], dtype=str)''',
    "_date": '''def _date(cells, formats=(), first_year=1950):
    """Days since 1970-01-01, from those days, dates, ISO text or text in one of `formats`."""

    def moment_of(text):
        numbered = text  # strptime would expect the months' names in the system's language.
        months = "jan feb mar apr may jun jul aug sep oct nov dec"
        for number, month in enumerate(months.split(), 1):
            numbered = re.sub(f"(?i){month}[a-z]*", f"{number:02}", numbered)
        for form in formats:
            with contextlib.suppress(ValueError):
                moment = datetime.datetime.strptime(numbered, re.sub("%[bB]", "%m", form))
                if "%y" in form:
                    return moment.replace(year=first_year + (moment.year - first_year) % 100)
                return moment
        return datetime.datetime.fromisoformat(text)

    def read(cell):
        if isinstance(cell, (int, float)):
            if "%Y%m%d" in formats and cell >= 1e7:
                cell = f"{cell:.0f}"
            elif "%m.%Y" in formats and cell < 13:
                cell = f"{cell:.4f}"
            else:  # A spreadsheet's serial numbers start in 1899.
                return cell - 25569 if "serial" in formats else cell
        try:
            moment = moment_of(" ".join(str(cell).split()))
        except ValueError:
            return np.nan
        return moment.replace(tzinfo=moment.tzinfo or datetime.timezone.utc).timestamp() / 86400

    cells = np.asarray(cells)
    if cells.dtype.kind == "M":
        return (cells - np.datetime64("1970-01-01")) / np.timedelta64(86400, "s")
    if cells.dtype.kind in "iuf" and not {"%Y%m%d", "%m.%Y", "serial"} & set(formats):
        return cells.astype(float)
    return np.array([read(cell) for cell in cells.tolist()], dtype=float)''',
    "_date_part": '''def _date_part(days, part):
    """The year, the month from 1, the weekday from Monday as 1, or the hour."""
    known = np.abs(days) < 1e9
    moments = np.rint(np.where(known, days, 0.0) * 86400).astype("datetime64[s]")
    unit = {"year": "Y", "month": "M", "weekday": "D", "hour": "h"}[part]
    count = moments.astype(f"datetime64[{unit}]").astype(np.int64)
    parts = {"Y": count + 1970, "M": count % 12 + 1, "D": (count + 3) % 7 + 1, "h": count % 24}
    return np.where(known, parts[unit], np.nan)''',
    "_holds": '''def _holds(test, left, right):
    """1 or 0; NaN if either side is."""
    return np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right))''',
    "_filled": """def _filled(values, fill):
    return np.where(np.isnan(values), fill, values)""",
    "_spline": '''def _spline(x, knots, pieces, periodic=False):
    """A piecewise cubic. Past the outer knots it is level, or repeats if it is periodic."""
    if periodic:
        x = knots[0] + np.mod(x - knots[0], knots[-1] - knots[0])
    x = np.clip(x, knots[0], knots[-1])
    piece = np.clip(np.searchsorted(knots, x, side="right") - 1, 0, len(pieces) - 1)
    r = (x - knots[piece]) / (knots[piece + 1] - knots[piece])
    a, b, c, d = pieces[piece].T
    return a + r * (b + r * (c + r * d))''',
    "_bumps": '''def _bumps(inputs, bumps):
    """A sum of Matern bumps. Each row of `bumps` is a weight, then a centre."""
    total = 0.0
    for weight, *centre in bumps:
        distance = np.sqrt(sum((x - at) ** 2 for x, at in zip(inputs, centre)))
        total = total + weight * (1 + distance) * np.exp(-distance)
    return total''',
}
STANDARD_MODULES = {
    "_seconds": ("re",),
    "_text": ("unicodedata",),
    "_date": ("contextlib", "datetime", "re"),
}
"""What each helper imports."""
