"""Where the two languages say the same thing differently. A test runs both sides of each entry."""

import re
from typing import NamedTuple

OCTAVE_SETUP = "A = [1 2 3; 4 5 7]; v = [2; 3; 5];"
PYTHON_SETUP = "A = np.array([[1., 2, 3], [4, 5, 7]]); v = np.array([2., 3, 5])"


class Idiom(NamedTuple):
    name: str
    sign: str  # a pattern that finds it in an Octave statement
    octave: str  # statements, ending in an expression
    python: str
    note: str


IDIOMS = [
    Idiom(
        "Indexing from 1",
        r"^\w+ ?\(.*\) *[-+]?=|\w\(:,|\b[A-Za-z]\(\d",
        "A(1, 3)",
        "A[0, 2]",
        "Octave counts from 1, in round brackets; Python counts from 0, in square ones.",
    ),
    Idiom(
        "Inclusive ranges",
        r"[\w)] *: *[\w(]",
        "v(1:2)",
        "v[0:2]",
        "1:n includes n, while range(n) and slices stop just before it; both have n elements.",
    ),
    Idiom(
        "Transpose",
        r"'",
        "A'",
        "A.T",
        "Octave's ' is .T, but a flat vector needs none: (theta' * x')' is just x times theta.",
    ),
    Idiom(
        "Matrix product",
        r"' *\*|\b[A-Z]\w* *\* *[A-Za-z]",
        "A * v",
        "A @ v",
        "Octave's * is the matrix product: a @ b, or a.dot(b), in NumPy.",
    ),
    Idiom(
        "Elementwise product",
        r"\.[*/]",
        "v .* v",
        "v * v",
        "Octave's .* and ./ work element by element, as NumPy's plain * and / do.",
    ),
    Idiom(
        "Power",
        r"\.\^",
        "v .^ 2",
        "v ** 2",
        "Octave's .^ is **; Python's ^ is exclusive or.",
    ),
    Idiom(
        "size",
        r"\bsize ?\(",
        "size(A, 2)",
        "A.shape[1]",
        "size(x, 2) is x.shape[1], since the axes count from 0 too.",
    ),
    Idiom(
        "length",
        r"\blength ?\(",
        "length(A)",
        "max(A.shape)",
        "length is the longest side and len the first: the same for a vector or a tall table.",
    ),
    Idiom(
        "Columns and flat vectors",
        r"\b(zeros|ones) ?\(.*, *1\)",
        "zeros(3, 1) - v",
        "np.zeros(3) - v",
        "An n-by-1 column becomes a flat (n,) array; mixing the two broadcasts to n-by-n.",
    ),
    Idiom(
        "The divisor of std",
        r"\b(std|var) ?\(",
        "std(v)",
        "np.std(v, ddof=1)",
        "Octave's std divides by m - 1; NumPy's divides by m unless it is given ddof=1.",
    ),
    Idiom(
        "The default axis",
        r"\b(sum|mean) ?\(",
        "sum(A) + mean(A)",
        "A.sum(axis=0) + A.mean(axis=0)",
        "On a vector, sum and mean agree; on a table, NumPy needs axis=0 to work by column.",
    ),
    Idiom(
        "Column-major order",
        r"\breshape ?\(|\(:\)",
        "reshape(A, 3, 2)",
        'A.reshape(3, 2, order="F")',
        'reshape and (:) run down the columns; NumPy runs along the rows unless order="F".',
    ),
    Idiom(
        "Passing by value",
        r"^\w+ *= *[A-Za-z_]\w*$|^function\b.*\b(\w+)\b.*=.*\(.*\b\1\b",
        "w = v; w(1) = 0; v",
        "w = v.copy(); w[0] = 0; v",
        "Octave copies on assignment and on a call; Python shares, so copy before you write.",
    ),
]


def idioms_in(code: str) -> list[Idiom]:
    return [idiom for idiom in IDIOMS if re.search(idiom.sign, code[:500])]
