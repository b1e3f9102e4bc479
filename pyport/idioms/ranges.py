"""Ranges, indexing and assignment."""

from pyport.idioms import edits
from pyport.idioms.entry import Form, Idiom

RANGES = [
    Idiom(
        "missing copy",
        "Octave copies an array when it is assigned or passed to a function. Python only gives "
        "the same array a second name, so use .copy() before you change it.",
        [Form("w = v; w(1) = 0; z = v", "w = v.copy(); w[0] = 0; v", "w = v; w[0] = 0; v")],
        edits.missing_copy,
    ),
    Idiom(
        "range off by one",
        "Octave's 1:n runs from 1 to n; Python's range(n) runs from 0 to n - 1, since ranges "
        "and slices stop just before their end.",
        [
            Form("r = m:n", "np.arange(m, n + 1)", "np.arange(m, n)"),
            Form("w = v(m:n)", "v[m - 1 : n]", "v[m:n]"),
            Form("w = v(2:end)", "v[1:]", "v[2:]"),
            Form("s = v(end)", "v[-1]", "v[len(v)]"),
        ],
        edits.range_off_by_one,
    ),
    Idiom(
        "end of a range",
        "Octave's a:h:b includes b if a step lands on it; np.arange leaves b out, "
        "and rounding makes its length unsure when h is a fraction.",
        [
            Form(
                "r = s:h:t",
                "colon(s, h, t)",
                "np.arange(s, t, h)",
                "np.arange(s, t + h, h)",
                given="s = 0; h = [0.1 0.3 -0.25](n - 2); t = [0.3 2 -1](n - 2)",
            ),
            Form("r = s:t", "colon(s, 1, t)"),
        ],
    ),
    Idiom(
        "points of linspace",
        "Without a count, Octave's linspace gives 100 points and NumPy's gives 50.",
        [
            Form("r = linspace(s, t)", "np.linspace(s, t, num=100)", "np.linspace(s, t)"),
            Form("r = linspace(s, t, n)", "np.linspace(s, t, n)"),
            Form("r = logspace(s, t, n)", "np.logspace(s, t, n)"),
        ],
    ),
    Idiom(
        "rows and columns by list",
        "Two lists of indices pick a block in Octave; "
        "NumPy pairs them up, unless they go through np.ix_.",
        [Form("B = A(I, J)", "A[np.ix_(I - 1, J - 1)]", "A[I - 1, J - 1]")],
    ),
    Idiom(
        "order of a mask",
        "A mask picks from a table column by column in Octave, and row by row in NumPy.",
        [Form("c = A(A > s)", "A.T[A.T > s]", "A[A > s]")],
    ),
    Idiom(
        "growing and shrinking",
        "A NumPy array keeps its size; np.append and np.delete make a new one.",
        [
            Form("v(end + 1) = s; w = v", "np.append(v, s)", "v[len(v)] = s; v"),
            Form("v(i) = []; w = v", "np.delete(v, i - 1)", "del v[i - 1]; v"),
        ],
    ),
]
