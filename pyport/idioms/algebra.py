"""Linear algebra."""

from pyport.idioms.entry import Form, Idiom, each

ALGEBRA = [
    Idiom(
        "backslash",
        "Backslash solves a square system and fits any other by least squares; "
        "np.linalg.solve does only the first, and lstsq does both.",
        [
            Form(r"d = M \ c", "np.linalg.solve(M, c)", "np.linalg.inv(M) * c"),
            Form(r"B = M \ A", "np.linalg.solve(M, A)", given="A = A'"),
            Form(
                r"d = A \ c",
                "np.linalg.lstsq(A, c)[0]",
                "np.linalg.solve(A, c)",
                "np.linalg.lstsq(A, c)",
                given="A = A'",
            ),
            Form(r"C = A \ B", "np.linalg.lstsq(A, B)[0]"),
            Form(r"s = c \ d", "c @ d / (c @ c)"),
            Form(r"x = s \ x", "x / s"),
            Form("C = A / B", "np.linalg.lstsq(B.T, A.T)[0].T"),
            Form("q = r / A", "np.linalg.lstsq(A.T, r)[0]"),
        ],
    ),
    Idiom(
        "matrix norm",
        "Octave's norm of a matrix is its largest singular value; "
        "NumPy's is the Frobenius norm, unless ord=2.",
        [
            Form("s = norm(A)", "np.linalg.norm(A, ord=2)", "np.linalg.norm(A)"),
            Form("s = norm(v)", "np.linalg.norm(v)"),
            Form("t = norm(s)", "abs(s)"),
            *each("A v", "s = norm(F, 'fro')", "np.linalg.norm(F)"),
            *each("A v", "s = norm(F, t)", "np.linalg.norm(F, t)", given="t = [1 2 Inf](n - 2)"),
        ],
    ),
    Idiom(
        "outputs of svd",
        "Octave's svd gives U, a diagonal matrix and V; "
        "NumPy's gives U, a vector and V transposed.",
        [
            Form(
                "[B, C, S] = svd(A)",
                "svd(A)",
                "np.linalg.svd(A)",
                any_sign=True,
                given="A = [P; 1:n]",
            ),
            Form("[B, C] = svd(A)", "svd(A)[:2]", any_sign=True, given="A = [P, c]"),
            Form("c = svd(A)", "np.linalg.svdvals(A)", "np.linalg.svd(A)"),
        ],
    ),
    Idiom(
        "outputs of eig",
        "Octave's eig gives the vectors first, then a diagonal matrix, in rising "
        "order if the matrix "
        "is symmetric; NumPy's gives the values first, in no set order.",
        [
            Form(
                "[B, C] = eig(S)",
                "eig(S)",
                "np.linalg.eig(S)",
                any_sign=True,
                given="if m == 2, S = P; end",
            ),
            Form(
                "c = eig(S)",
                "np.diag(eig(S)[1])",
                "np.linalg.eigvals(S)",
                given="if m == 2, S = P; end",
            ),
        ],
    ),
    Idiom(
        "triangle of chol",
        "Octave's chol gives the upper triangle; NumPy's gives the lower, unless upper=True.",
        [
            Form("B = chol(P)", "np.linalg.cholesky(P, upper=True)", "np.linalg.cholesky(P)"),
            Form("B = chol(P, 'lower')", "np.linalg.cholesky(P)"),
        ],
    ),
    Idiom(
        "size of qr",
        "Octave's qr gives a square Q; NumPy's drops the spare columns, unless mode=\"complete\".",
        [
            Form(
                "[B, C] = qr(A)",
                'np.linalg.qr(A, mode="complete")',
                "np.linalg.qr(A)",
                any_sign=True,
            ),
            Form("[B, C] = qr(A, 0)", "np.linalg.qr(A)", any_sign=True),
        ],
    ),
    Idiom(
        "matrix functions",
        "Most of linear algebra keeps its names, in np, np.linalg or scipy.linalg.",
        [
            Form("B = inv(S)", "np.linalg.inv(S)"),
            *each("inv pinv", "t = F(s)", "1 / s"),
            Form("r = pinv(c)", "np.linalg.pinv(c[:, None])[0]"),
            Form("B = pinv(A)", "np.linalg.pinv(A)"),
            *each("det cond rank:matrix_rank", "s = F(S)", "np.linalg.F(S)"),
            Form("s = trace(S)", "np.trace(S)"),
            *each("expm sqrtm", "B = F(P)", "scipy.linalg.F(P)", given="P = P / 100"),
            Form("s = dot(v, w)", "np.vdot(v, w)"),
            Form("r = dot(A, B)", "np.sum(A * B, axis=0)"),
            Form("z = cross(v, w)", "np.cross(v, w)", given="v = v(1:3); w = w(1:3)"),
            Form("C = kron(A, B)", "np.kron(A, B)"),
            Form("A = diag(v)", "np.diag(v)"),
            Form("c = diag(A)", "np.diag(A).copy()"),
            *each("triu tril", "B = F(A)", "np.F(A)"),
            *each("triu tril", "B = F(A, k)", "np.F(A, k)"),
        ],
    ),
]
