"""Searching and sorting."""

from pyport.idioms import edits
from pyport.idioms.entry import Form, Idiom, each

_TIES = "v = mod(1:60, 7)"

SEARCHING = [
    Idiom(
        "indices from 0",
        "Octave counts from 1 and Python from 0: the first element is v(1) in Octave and v[0] "
        "in Python, so an index is one less.",
        [
            Form("s = A(i, j)", "A[i - 1, j - 1]", "A[i, j]"),
            Form("c = A(:, j)", "A[:, j - 1]"),
            *each("max min", "[s, i] = F(v)", "np.F(v), np.argF(v) + 1", "np.F(v), np.argF(v)"),
            *each("max min", "[s, i] = F(c, [], 1)", "np.F(c), np.argF(c) + 1"),
            *each("max min", "[s, i] = F(r, [], 2)", "np.F(r), np.argF(r) + 1"),
            *each("max min", "[r, I] = F(A)", "np.F(A, axis=0), np.argF(A, axis=0) + 1"),
            *each("max min", "[r, I] = F(A, [], 1)", "np.F(A, axis=0), np.argF(A, axis=0) + 1"),
            *each("max min", "[c, I] = F(A, [], 2)", "np.F(A, axis=1), np.argF(A, axis=1) + 1"),
            Form("I = find(v)", "np.flatnonzero(v) + 1", "np.flatnonzero(v)"),
            Form("I = find(v, n)", "np.flatnonzero(v)[:n] + 1"),
            Form("I = find(v, n, 'first')", "np.flatnonzero(v)[:n] + 1"),
            Form("I = find(v, n, 'last')", "np.flatnonzero(v)[-n:] + 1"),
        ],
        edits.index_base,
    ),
    Idiom(
        "order of find",
        "In a table, find counts down the columns, from 1; NumPy counts along the rows, from 0.",
        [
            Form(
                "I = find(A)",
                "np.flatnonzero(A.T) + 1",
                "np.flatnonzero(A)",
                "np.flatnonzero(A) + 1",
            ),
            Form(
                "[I, J] = find(A)",
                "np.nonzero(A.T)[1] + 1, np.nonzero(A.T)[0] + 1",
                "np.nonzero(A)",
            ),
        ],
    ),
    Idiom(
        "stable sort",
        "Octave's sort keeps equal elements in their order; "
        'argsort does so only with kind="stable".',
        [
            Form(
                "[w, I] = sort(v)",
                'np.sort(v), np.argsort(v, kind="stable") + 1',
                "np.sort(v), np.argsort(v) + 1",
                given=_TIES,
            ),
            Form(
                "[w, I] = sort(v, 'descend')",
                'np.sort(v)[::-1], np.argsort(-v, kind="stable") + 1',
                "np.sort(v)[::-1], np.argsort(v)[::-1] + 1",
                given=_TIES,
            ),
            Form("w = sort(v, 'descend')", "np.sort(v)[::-1]"),
            Form(
                "[B, C] = sort(A)", 'np.sort(A, axis=0), np.argsort(A, axis=0, kind="stable") + 1'
            ),
            Form(
                "flag = issorted(v)", "np.all(np.diff(v) >= 0)", given="if m == 2, v = sort(v); end"
            ),
            Form("B = sortrows(A)", "A[np.lexsort(A.T[::-1])]"),
        ],
    ),
    Idiom(
        "sets",
        "The set functions sort their results in both languages.",
        [
            *each("v A", "w = unique(F)", "np.unique(F)"),
            Form("B = unique(A, 'rows')", "np.unique(A, axis=0)"),
            *each("union intersect setdiff", "z = F(v, w)", "np.F1d(v, w)"),
            Form("mask = ismember(x, v)", "np.isin(x, v)"),
        ],
    ),
]
