"""Products, powers, transposes and logic."""

from pyport.idioms import edits
from pyport.idioms.entry import Form, Idiom, each

_COMPARISONS = "~=:!= != == < <= > >="

OPERATORS = [
    Idiom(
        "wrong operator",
        "Octave's * is the matrix product: in Python, @ or .dot. Octave's .* and .^ work "
        "element by element: in Python, * and **.",
        [
            Form("C = A * B", "A @ B", "A * B", given="B = B'"),
            Form("d = A * c", "A @ c", "A * c"),
            Form("q = r * A", "r @ A", given="A = A'"),
            Form("s = r * c", "r @ c"),
            Form("x = s * x", "s * x"),
            Form("x = x * s", "x * s"),
            Form("x = x .* y", "x * y", "x @ y"),
            Form("x = x .^ y", "x**y", "x ^ y", given="x = abs(x) + 1"),
            Form("h = s ^ t", "s**t", given="s = abs(s)"),
            *each("+ -", "x = x F y", "x F y"),
            Form("y = -x", "-x"),
            Form("x = x ./ y", "x / y"),
            Form("x = x / s", "x / s"),
            Form("x = x .\\ y", "y / x", given="x = abs(x) + 1"),
        ],
        edits.product_by_name,
    ),
    Idiom(
        "division by zero",
        "Octave's 1 / 0 is Inf and its 0 / 0 is NaN, as with np.divide; "
        "Python's own numbers raise an error.",
        [Form("h = rdivide(s, t)", "np.divide(s, t)", given="t = t * (n > 3)")],
    ),
    Idiom(
        "outer product",
        "A column times a row is a table; flat vectors are neither, so NumPy needs np.outer.",
        [Form("A = c * r", "np.outer(c, r)", "c @ r", "np.dot(c, r)", "c @ r.T")],
    ),
    Idiom(
        "matrix power",
        "Octave's ^ multiplies a matrix by itself; Python's ** raises each element.",
        [Form("B = S ^ n", "np.linalg.matrix_power(S, n)", "S**n")],
    ),
    Idiom(
        "transpose",
        "Octave's ' (transpose) is .T in NumPy, and a flat vector needs none. On complex "
        "numbers, ' is .conj().T.",
        [
            Form("Z = Z'", "Z.conj().T", "Z.T"),
            Form("B = A'", "A.T", "A.T()"),
            Form("B = A.'", "A.T"),
            *each("' .'", "r = cF", "c"),
            *each("' .'", "c = rF", "r"),
            *each("' .'", "t = sF", "s"),
            Form("B = transpose(A)", "A.T"),
            Form("r = transpose(c)", "c"),
            Form("c = transpose(r)", "r"),
        ],
    ),
    Idiom(
        "logic on arrays",
        "Octave's & and | take any number but 0 as true; "
        "NumPy's work on bits, so give them comparisons.",
        [
            *each("& |", "mask = mask F marks", "mask F marks"),
            *each("&:and |:or", "flag = flag F also", "flag F also"),
            Form("mask = !mask", "~mask"),
            Form("flag = !s", "not s"),
            Form("mask = x & y", "np.logical_and(x, y)", "x and y"),
            Form("mask = x | y", "np.logical_or(x, y)", "x or y"),
            *each("! ~", "mask = Fx", "np.logical_not(x)", "not x"),
            Form("mask = not(x)", "np.logical_not(x)"),
        ],
    ),
    Idiom(
        "comparisons",
        "Comparisons are written alike, but for ~=, which is !=.",
        [
            *each(_COMPARISONS, "mask = x F y", "x F y"),
            Form("flag = isequal(A, B)", "np.array_equal(A, B)", given="if m == 2, B = A; end"),
            Form("flag = isequal(s, t)", "s == t"),
            Form("flag = isequal(c, d)", "np.array_equal(c, d)"),
            Form("flag = isequal(r, q)", "np.array_equal(r, q)"),
        ],
    ),
    Idiom(
        "column against a table",
        "A flat vector meets a table as a row; to meet it as a column, it needs [:, None].",
        [
            Form("B = A - d", "A - d[:, None]", given="A = A'"),
            Form("B = d .* A", "d[:, None] * A", given="A = A'"),
            Form("A = d == r", "d[:, None] == r"),
        ],
    ),
]
