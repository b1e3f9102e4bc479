"""What a form's Python may need: imports, and a few lines where NumPy has no spelling."""

import ast

IMPORTS = {
    "copy.deepcopy": "import copy",
    "math": "import math",
    "os.path": "import os",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "scipy.integrate": "import scipy.integrate",
    "scipy.io": "import scipy.io",
    "scipy.optimize": "import scipy.optimize",
    "scipy.linalg": "import scipy.linalg",
    "scipy.special": "import scipy.special",
    "scipy.stats": "import scipy.stats",
}

HELPERS = {
    "round_half_away": '''\
def round_half_away(x):
    """Round as Octave does: a half goes away from zero."""
    fraction, whole = np.modf(x)
    return whole + np.trunc(2 * fraction)
''',
    "colon": '''\
def colon(start, step, stop):
    """Octave's start:step:stop, which includes stop if a step lands on it."""
    slack = 3 * np.finfo(float).eps * max(abs(start), abs(stop)) / abs(step)
    count = np.floor((stop - start) / step + slack) + 1
    return np.clip(start + step * np.arange(count), min(start, stop), max(start, stop))
''',
    "saturate": '''\
def saturate(x, dtype):
    """Make integers as Octave does: round, and stop at the ends of the type's range."""
    fraction, whole = np.modf(np.nan_to_num(x))
    limits = np.iinfo(dtype)
    return np.clip(whole + np.trunc(2 * fraction), limits.min, limits.max).astype(dtype)
''',
    "num2str": '''\
def num2str(x):
    """A number as Octave writes it, with up to four decimals."""
    digits = 5 + int(np.log10(np.clip(np.nan_to_num(abs(x)), 1, 1e11)))
    return f"{x:.{digits}g}"
''',
    "grown": '''\
def grown(x, *shape):
    """x, with zeros added until it has room for this shape. Octave does so unasked."""
    if x.size == 0:
        return np.zeros(shape, x.dtype)
    return np.pad(x, [(0, max(n - x.shape[axis], 0)) for axis, n in enumerate(shape)])
''',
    "down_or_along": '''\
def down_or_along(f, A, *more, **options):
    """Apply f down the columns or, as Octave does if A has one row, along that row."""
    return f(A, *more, axis=1 if len(A) == 1 else 0, **options)
''',
    "fminunc": '''\
def fminunc(f, start, jac):
    """The best point, its value, and 1 on success. With jac, f gives its gradient too."""
    found = scipy.optimize.minimize(f, start, jac=jac)
    return found.x.reshape(np.shape(start)), found.fun, int(found.success)
''',
    "svd": '''\
def svd(A):
    """U, S and V as Octave gives them: A is U @ S @ V.T."""
    U, values, Vh = np.linalg.svd(A)
    return U, scipy.linalg.diagsvd(values, *A.shape), Vh.conj().T
''',
    "eig": '''\
def eig(A):
    """The eigenvectors, then a diagonal matrix of the eigenvalues, as Octave gives them."""
    symmetric = np.array_equal(A, A.conj().T)
    values, vectors = np.linalg.eigh(A) if symmetric else np.linalg.eig(A)
    return vectors, np.diag(values)
''',
}


def helpers_in(code: str) -> list[str]:
    """The source of each helper that some Python calls."""
    names = _names(code)
    return [source for name, source in HELPERS.items() if name in names]


def imports_in(code: str) -> list[str]:
    """The imports that some Python needs, with its helpers."""
    names = _names("\n".join([code, *helpers_in(code)]))
    return [line for name, line in IMPORTS.items() if name in names]


def _names(code: str) -> set[str]:
    """Each `name` and `name.attribute` in it."""
    names = set()
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(name):
                names.add(name)
            case ast.Attribute(ast.Name(name), attribute):
                names.add(f"{name}.{attribute}")
    return names
