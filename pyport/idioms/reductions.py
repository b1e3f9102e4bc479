"""Sums, means and other statistics."""

from pyport.idioms import edits
from pyport.idioms.entry import Form, Idiom, each

_TOTALS = "sum prod mean median any all"
_GAP = "gaps = v; gaps(2) = NaN"
_RUNNING = "cumsum cumprod"

REDUCTIONS = [
    Idiom(
        "std divisor",
        "Octave's std and var divide by m - 1; NumPy's divide by m, unless they are given ddof=1.",
        [
            *each("std var", "s = F(v)", "np.F(v, ddof=1)", "np.F(v)"),
            *each("std var", "r = F(A)", "np.F(A, axis=0, ddof=1)", "np.F(A, axis=0)"),
            *each("std var", "s = F(v, 0)", "np.F(v, ddof=1)"),
            *each("std var", "r = F(A, 0)", "np.F(A, axis=0, ddof=1)"),
            *each("std var", "r = F(A, 0, 1)", "np.F(A, axis=0, ddof=1)"),
            *each("std var", "c = F(A, 0, 2)", "np.F(A, axis=1, ddof=1)"),
            *each("std var", "s = F(v, 1)", "np.F(v)", "np.F(v, ddof=1)"),
            *each("std var", "r = F(A, 1)", "np.F(A, axis=0)"),
            *each("std var", "r = F(A, 1, 1)", "np.F(A, axis=0)"),
            *each("std var", "c = F(A, 1, 2)", "np.F(A, axis=1)"),
            Form("B = zscore(A)", "scipy.stats.zscore(A, axis=0, ddof=1)"),
            Form("w = zscore(v)", "scipy.stats.zscore(v, ddof=1)", "scipy.stats.zscore(v)"),
        ],
        edits.std_divisor,
    ),
    Idiom(
        "missing axis",
        "Octave's sum, mean and the like work down each column of a table; NumPy's take in the "
        "whole table, unless given axis=0. A vector needs no axis.",
        [
            *each(f"{_TOTALS} max min", "r = F(A)", "np.F(A, axis=0)", "np.F(A)"),
            *each(f"{_TOTALS} max min", "s = F(v)", "np.F(v)"),
            *each("sum prod mean median max min", "t = F(s)", "s"),
            *each("sum mean max min any all", "s = F(F(A))", "np.F(A)"),
            *each("any all", "flag = F(s)", "bool(s)"),
            *each(_TOTALS, "r = F(A, 1)", "np.F(A, axis=0)"),
            *each(_TOTALS, "c = F(A, 2)", "np.F(A, axis=1)", "np.F(A)"),
            *each(_TOTALS, "s = F(c, 1)", "np.F(c)"),
            *each(_TOTALS, "s = F(r, 2)", "np.F(r)"),
            *each("sum mean", "d = F(c, 2)", "c.copy()"),
            *each("sum mean", "q = F(r, 1)", "r.copy()"),
            *each("max min", "r = F(A, [], 1)", "np.F(A, axis=0)"),
            *each("max min", "c = F(A, [], 2)", "np.F(A, axis=1)", "np.F(A)"),
            *each("max min", "s = F(c, [], 1)", "np.F(c)"),
            *each("max min", "s = F(r, [], 2)", "np.F(r)"),
            *each(f"{_RUNNING} diff sort", "B = F(A)", "np.F(A, axis=0)", "np.F(A)"),
            *each(f"{_RUNNING} diff sort", "w = F(v)", "np.F(v)"),
            *each(f"{_RUNNING} sort", "B = F(A, 1)", "np.F(A, axis=0)"),
            *each(f"{_RUNNING} sort", "B = F(A, 2)", "np.F(A, axis=1)"),
            Form("w = diff(v, m)", "np.diff(v, m)", given="m = 2; v = [v(:); 1; 4]"),
            Form("r = range(A)", "np.ptp(A, axis=0)", "np.ptp(A)"),
            Form("s = range(v)", "np.ptp(v)"),
            Form("r = sumsq(A)", "np.sum(A**2, axis=0)"),
            Form("c = sumsq(A, 2)", "np.sum(A**2, axis=1)"),
            Form("s = sumsq(r, 2)", "np.sum(r**2)"),
            Form("r = meansq(A)", "np.mean(A**2, axis=0)"),
            Form("r = meansq(A, 1)", "np.mean(A**2, axis=0)"),
            Form("r = sumsq(A, 1)", "np.sum(A**2, axis=0)"),
            Form("s = meansq(v)", "np.mean(v**2)"),
            Form("s = sumsq(v)", "np.sum(v**2)"),
            Form("s = vecnorm(v)", "np.linalg.norm(v)"),
            Form("c = vecnorm(A, 2, 2)", "np.linalg.norm(A, axis=1)"),
            Form("r = vecnorm(A)", "np.linalg.norm(A, axis=0)", "np.linalg.norm(A)"),
        ],
        edits.missing_axis,
    ),
    Idiom(
        "table of one row",
        "If a table turns out to have one row, Octave's sum(A), mean(A) and the like work along "
        "that row; axis=0 still works down each column, as sum(A, 1) does.",
        [
            Form(
                "B = A(1:m - 1, :); r = mean(B)",
                "B = A[: m - 1]; down_or_along(np.mean, B)",
                "B = A[: m - 1]; np.mean(B, axis=0)",
            )
        ],
    ),
    Idiom(
        "skipped NaN",
        "Octave's max and min pass over NaN; "
        "NumPy's give NaN, so data with gaps needs nanmax or nanmin.",
        [
            *each("max min", "s = F(gaps)", "np.nanF(gaps)", "np.F(gaps)", given=_GAP),
            *each("max min", "[s, i] = F(gaps)", "np.nanF(gaps), np.nanargF(gaps) + 1", given=_GAP),
        ],
    ),
    Idiom(
        "variables in columns",
        "Octave's cov and corr take each column as a variable; "
        "NumPy takes each row, unless rowvar=False.",
        [
            *each("cov corr:corrcoef corrcoef", "B = F(A)", "np.F(A, rowvar=False)", "np.F(A)"),
            Form("s = cov(v)", "np.var(v, ddof=1)"),
            Form("s = corr(c, d)", "np.corrcoef(c, d)[0, 1]", "np.corrcoef(c, d)"),
        ],
    ),
    Idiom(
        "percentile method",
        'Octave and NumPy interpolate percentiles differently; method="hazen" is Octave\'s way.',
        [
            Form(
                "z = prctile(v, w)",
                'np.percentile(v, w, method="hazen")',
                "np.percentile(v, w)",
                given="w = [25 50 75]",
            ),
            Form("t = prctile(v, s)", 'np.percentile(v, s, method="hazen")', given="s = 30"),
            Form(
                "z = quantile(v, w)",
                'np.quantile(v, w, method="hazen")',
                "np.quantile(v, w)",
                given="w = [0.1 0.75]",
            ),
            Form("t = quantile(v, s)", 'np.quantile(v, s, method="hazen")', given="s = 0.3"),
        ],
    ),
    Idiom(
        "swapped arguments",
        "Octave's trapz and interp1 take their arguments in another order than "
        "NumPy's trapezoid and interp.",
        [
            Form("s = trapz(v, w)", "np.trapezoid(w, v)", "np.trapezoid(v, w)"),
            Form("s = trapz(v)", "np.trapezoid(v)"),
            Form(
                "x = interp1(v, w, x)",
                "np.interp(x, v, w, left=np.nan, right=np.nan)",
                "np.interp(v, w, x)",
                given="v = cumsum(abs(v) + 1) - 4",
            ),
        ],
    ),
    Idiom(
        "counts and fits",
        "Counting, the mode and polynomials work as in Octave, with the highest power first.",
        [
            Form("n = nnz(x)", "np.count_nonzero(x)"),
            Form("s = mode(v)", "scipy.stats.mode(v).mode"),
            Form("r = polyfit(v, w, n)", "np.polyfit(v, w, n)", given="n = 1"),
            Form("x = polyval(v, x)", "np.polyval(v, x)"),
            Form("r = polyder(v)", "np.polyder(v)"),
            Form("z = conv(v, w)", "np.convolve(v, w)"),
            Form("w = gradient(v)", "np.gradient(v)"),
        ],
    ),
]
