"""What a form's Python may need: imports, and a few lines where NumPy has no spelling."""

IMPORTS = {
    "math": "import math",
    "np": "import numpy as np",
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
