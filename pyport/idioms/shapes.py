"""Sizes, new arrays, reshaping and concatenation."""

from pyport.idioms.entry import Form, Idiom, each

SHAPES = [
    Idiom(
        "row-major order",
        "Octave's reshape and (:) run down the columns; "
        'NumPy runs along the rows, unless order="F".',
        [
            Form("c = reshape(x, n, 1)", 'np.reshape(x, n, order="F")', given="n = numel(x)"),
            Form("r = reshape(x, 1, n)", 'np.reshape(x, n, order="F")', given="n = numel(x)"),
            Form("c = reshape(x, [], 1)", 'np.ravel(x, order="F")'),
            Form("r = reshape(x, 1, [])", 'np.ravel(x, order="F")'),
            Form(
                "B = reshape(x, n, m)",
                'np.reshape(x, (n, m), order="F")',
                "np.reshape(x, (n, m))",
                given="x = sin(1:n * m)",
            ),
            Form("B = reshape(x, n, [])", 'np.reshape(x, (n, -1), order="F")', given="x = A'"),
            Form("B = reshape(x, [], n)", 'np.reshape(x, (-1, n), order="F")', given="x = A"),
            Form("c = A(:)", 'A.flatten(order="F")', "A.flatten()"),
            Form("c = vec(A)", 'A.ravel(order="F")', "A.ravel()"),
        ],
    ),
    Idiom(
        "axes from 0",
        "size(A, 1) is A.shape[0] and size(A, 2) is A.shape[1], since Python counts "
        "the axes from 0.",
        [
            Form("n = size(A, 1)", "A.shape[0]", "A.shape[1]"),
            Form("n = size(A, 2)", "A.shape[1]", "A.shape[2]"),
            Form("r = size(A)", "np.array(A.shape)"),
            Form("[m, n] = size(A)", "A.shape"),
            Form("n = size(c, 1)", "len(c)"),
            Form("n = size(c, 2)", "1"),
            Form("n = size(r, 1)", "1"),
            Form("n = size(r, 2)", "len(r)"),
            Form("[m, n] = size(c)", "len(c), 1"),
            Form("[m, n] = size(r)", "1, len(r)"),
            Form("r = size(c)", "np.array([len(c), 1])"),
            Form("q = size(r)", "np.array([1, len(r)])"),
            Form("n = ndims(A)", "A.ndim"),
            Form("n = rows(A)", "A.shape[0]"),
            Form("n = columns(A)", "A.shape[1]"),
            Form("n = rows(c)", "len(c)"),
            Form("n = columns(r)", "len(r)"),
        ],
    ),
    Idiom(
        "longest side",
        "length is the longest side and len is the first; "
        "they are equal for a vector or a tall table.",
        [
            Form("n = length(A)", "max(A.shape)", "len(A)"),
            *each("length numel", "n = F(v)", "len(v)"),
            *each("length numel", "n = F(text)", "len(text)"),
            Form("n = length(s)", "1"),
            Form("n = numel(A)", "A.size"),
            Form("n = numel(x)", "np.size(x)"),
            Form("flag = isempty(text)", "not text"),
            Form("flag = isempty(x)", "np.size(x) == 0"),
        ],
    ),
    Idiom(
        "flat vectors",
        "An n-by-1 column or a 1-by-n row becomes a flat array, of shape (n,).",
        [
            *each("zeros ones", "c = F(n, 1)", "np.F(n)", "np.F(n, 1)"),
            *each("zeros ones", "r = F(1, n)", "np.F(n)"),
        ],
    ),
    Idiom(
        "shape as one argument",
        "NumPy takes a shape as one tuple, and makes a vector of zeros(n), where "
        "Octave makes a square.",
        [
            *each("zeros ones", "A = F(m, n)", "np.F((m, n))", "np.F(m, n)"),
            *each("zeros ones", "A = F(n)", "np.F((n, n))"),
            *each("true:ones false:zeros", "c = F(n, 1)", "np.F(n, dtype=bool)"),
            *each("true:ones false:zeros", "r = F(1, n)", "np.F(n, dtype=bool)"),
            *each("true:ones false:zeros", "A = F(m, n)", "np.F((m, n), dtype=bool)"),
            *each("zeros ones", "y = F(size(x))", "np.F(np.shape(x))"),
            *each("NaN:nan nan Inf:inf inf", "c = F(n, 1)", "np.full(n, np.F)"),
            *each("NaN:nan nan Inf:inf inf", "r = F(1, n)", "np.full(n, np.F)"),
            *each("NaN:nan nan Inf:inf inf", "A = F(m, n)", "np.full((m, n), np.F)"),
            Form("A = eye(n)", "np.eye(n)"),
            Form("A = eye(m, n)", "np.eye(m, n)"),
        ],
    ),
    Idiom(
        "concatenation",
        "[a, b] puts columns side by side, as np.column_stack does; [a; "
        "b] stacks rows, as np.vstack does; "
        "flat vectors join end to end with np.concatenate.",
        [
            Form(
                "B = [c, A]",
                "np.column_stack([c, A])",
                "np.hstack([c, A])",
                "np.concatenate([c, A])",
                given="A = A'",
            ),
            Form("B = [A, c]", "np.column_stack([A, c])", given="A = A'"),
            Form("A = [c, d]", "np.column_stack([c, d])", "np.array([c, d])", "np.vstack([c, d])"),
            Form("C = [A, B]", "np.hstack([A, B])"),
            Form("C = [A; B]", "np.vstack([A, B])"),
            Form("B = [A; r]", "np.vstack([A, r])", "np.append(A, r)"),
            Form("B = [r; A]", "np.vstack([r, A])"),
            Form("A = [r; q]", "np.vstack([r, q])"),
            Form("c = [c; d]", "np.concatenate([c, d])", "np.vstack([c, d])"),
            Form("r = [r, q]", "np.concatenate([r, q])"),
            Form("d = [s; c]", "np.append(s, c)"),
            Form("d = [c; s]", "np.append(c, s)"),
            Form("q = [s, r]", "np.append(s, r)"),
            Form("q = [r, s]", "np.append(r, s)"),
            Form("C = horzcat(A, B)", "np.hstack([A, B])"),
            Form("C = vertcat(A, B)", "np.vstack([A, B])"),
        ],
    ),
    Idiom(
        "repeating",
        "repmat repeats the whole array, as np.tile does; np.repeat repeats each element.",
        [
            Form("d = repmat(c, n, 1)", "np.tile(c, n)", "np.repeat(c, n)"),
            Form("q = repmat(r, 1, n)", "np.tile(r, n)"),
            Form("A = repmat(c, m, n)", "np.tile(c[:, None], (m, n))", "np.tile(c, (m, n))"),
            *each("A r", "B = repmat(F, m, n)", "np.tile(F, (m, n))"),
            Form("c = repmat(s, n, 1)", "np.full(n, s)"),
            Form("r = repmat(s, 1, n)", "np.full(n, s)"),
            Form("A = repmat(s, m, n)", "np.full((m, n), s)"),
            Form("w = repelem(v, n)", "np.repeat(v, n)"),
        ],
    ),
    Idiom(
        "rearranging",
        "Flips, turns and grids have close counterparts.",
        [
            *each("fliplr flipud rot90 flip:flipud", "B = F(A)", "np.F(A).copy()"),
            Form("q = fliplr(r)", "r[::-1].copy()"),
            Form("d = flipud(c)", "c[::-1].copy()"),
            Form("w = flip(v)", "v[::-1].copy()"),
            Form("w = circshift(v, k)", "np.roll(v, k)"),
            Form("B = circshift(A, k)", "np.roll(A, k, axis=0)"),
            Form("[A, B] = meshgrid(v, w)", "np.meshgrid(v, w)"),
            Form("[A, B] = ndgrid(v, w)", 'np.meshgrid(v, w, indexing="ij")'),
        ],
    ),
]
