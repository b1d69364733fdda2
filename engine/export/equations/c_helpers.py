"""The source of the functions that an exported C file may need, by name, each after its own."""

COMPARISON_NAMES = {
    "<": "below",
    "<=": "at_most",
    ">": "above",
    ">=": "at_least",
    "==": "equal",
    "!=": "unequal",
}
C_HELPERS = {
    "same": "static double same(const char *a, const char *b) { return a && strcmp(a, b) == 0; }",
    # Unlike fmin and fmax, these keep a NaN.
    "lesser": "static double lesser(double a, double b) { return a < b || isnan(a) ? a : b; }",
    "greater": "static double greater(double a, double b) { return a > b || isnan(a) ? a : b; }",
    "sign": "static double sign(double a) { return a > 0 ? 1 : a < 0 ? -1 : a; }",
    "filled": "static double filled(double a, double fill) { return isnan(a) ? fill : a; }",
    **{
        name: f"static double {name}(double a, double b) "
        f"{{ return isnan(a) || isnan(b) ? (double)NAN : a {operator} b; }}"
        for operator, name in COMPARISON_NAMES.items()
    },
    "wrap": "static double wrap(double a, double size) { return a - size * floor(a / size); }",
    "whole": """// Whole units of so many seconds since 1970 began.
static double whole(double days, double unit) { return floor(rint(days * 86400) / unit); }""",
    "months": """// Months since the year 0. Counting from 1 March puts leap days last.
static double months(double days)
{
    const double day = whole(days, 86400) + 719468;
    const double centuries = floor((4 * day + 3) / 146097);
    const double in_century = day - floor(146097 * centuries / 4);
    const double years = floor((4 * in_century + 3) / 1461);
    const double in_year = in_century - floor(1461 * years / 4);
    return 12 * (100 * centuries + years) + floor((5 * in_year + 2) / 153) + 2;
}""",
    "year": "static double year(double days) { return floor(months(days) / 12); }",
    "month": "static double month(double days) { return wrap(months(days), 12) + 1; }",
    "weekday": "static double weekday(double day) { return wrap(whole(day, 86400) + 3, 7) + 1; }",
    "hour": "static double hour(double days) { return wrap(whole(days, 3600), 24); }",
    "spline": """// A piecewise cubic. Past the outer knots it is level, or it repeats.
static double spline(double x, const double *knots, const double *pieces, int count, int periodic)
{
    const double low = knots[0], high = knots[count];
    int piece = 0;
    x = periodic ? low + wrap(x - low, high - low) : x < low ? low : x > high ? high : x;
    while (piece + 1 < count && x >= knots[piece + 1]) piece++;
    const double r = (x - knots[piece]) / (knots[piece + 1] - knots[piece]);
    const double *cubic = pieces + 4 * piece;
    return cubic[0] + r * (cubic[1] + r * (cubic[2] + r * cubic[3]));
}""",
    "bumps": """// A sum of Matern bumps. Each row of the table is a weight, then a centre.
static double bumps(const double *x, int inputs, const double *row, int count)
{
    double total = 0;
    for (int bump = 0; bump < count; bump++, row += 1 + inputs) {
        double squares = 0;
        for (int at = 0; at < inputs; at++) squares += pow(x[at] - row[1 + at], 2);
        total += row[0] * (1 + sqrt(squares)) * exp(-sqrt(squares));
    }
    return total;
}""",
}
C_NEEDS = {
    "year": ("months", "whole"),
    "month": ("months", "whole", "wrap"),
    "weekday": ("whole", "wrap"),
    "hour": ("whole", "wrap"),
    "spline": ("wrap",),
}
"""The other helpers that each one calls."""
