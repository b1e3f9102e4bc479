"""Functions of each element, and constants."""

from pyport.idioms.entry import Form, Idiom, each

ELEMENTWISE = [
    Idiom(
        "same name",
        "Most functions of each element keep their name, with np. in front.",
        [
            *each(
                "exp abs sign floor ceil sin cos tan sinh cosh tanh expm1", "y = F(x)", "np.F(x)"
            ),
            *each("real imag conj angle deg2rad rad2deg cbrt", "y = F(x)", "np.F(x)"),
            *each("sqrt log log2 log10 log1p", "y = F(x)", "np.F(x)", given="x = abs(x) + 1"),
            *each(
                "isnan isinf isfinite", "mask = F(x)", "np.F(x)", given="x(1) = NaN; x(end) = Inf"
            ),
            Form("x = hypot(x, y)", "np.hypot(x, y)"),
        ],
    ),
    Idiom(
        "another name",
        "Some functions have another name in NumPy, or live in scipy.special.",
        [
            *each(
                "asin:arcsin acos:arccos atan:arctan atanh:arctanh",
                "y = F(x)",
                "np.F(x)",
                given="x = x / 20",
            ),
            *each("fix:trunc asinh:arcsinh", "y = F(x)", "np.F(x)"),
            *each(
                "atan2:arctan2 power:float_power",
                "x = F(x, y)",
                "np.F(x, y)",
                given="x = abs(x) + 1",
            ),
            *each(
                "erf erfc gamma gammaln factorial",
                "y = F(x)",
                "scipy.special.F(x)",
                given="x = ceil(abs(x)) + 1",
            ),
            *each("sind:sin cosd:cos tand:tan", "y = F(x)", "np.F(np.deg2rad(x))"),
            Form("flag = isreal(x)", "np.isrealobj(x)"),
            Form("mask = xor(x, y)", "np.logical_xor(x, y)"),
            Form("k = nchoosek(n, m)", "math.comb(n, m)"),
            *each("gcd lcm", "k = F(n, m)", "math.F(n, m)"),
        ],
    ),
    Idiom(
        "constants",
        "The constants live in NumPy.",
        [
            *each("pi e Inf:inf inf NaN:nan nan", "s = F", "np.F"),
            *each("eps realmax:max realmin:tiny", "s = F", "np.finfo(float).F"),
            *each("true:True false:False", "flag = F", "F"),
        ],
    ),
    Idiom(
        "rounding halves",
        "Octave rounds a half away from zero, so 2.5 becomes 3; "
        "Python rounds it to the even neighbour, 2.",
        [
            Form(
                "y = round(x)",
                "round_half_away(x)",
                "np.round(x)",
                "np.rint(x)",
                "np.around(x)",
                "round(x)",
            ),
        ],
    ),
    Idiom(
        "sign of the remainder",
        "rem takes the sign of the first number, as np.fmod does; "
        "mod takes that of the second, as % does.",
        [
            Form("x = rem(x, y)", "np.fmod(x, y)", "np.remainder(x, y)", "np.mod(x, y)", "x % y"),
            Form("x = mod(x, y)", "x % y", "np.fmod(x, y)"),
        ],
    ),
    Idiom(
        "larger of two",
        "With two arguments, Octave's max compares element by element, as np.maximum does; "
        "np.max would take the second for an axis.",
        each("max min", "x = F(x, y)", "np.Fimum(x, y)", "np.F(x, y)", "F(x, y)"),
    ),
    Idiom(
        "complex root",
        "Octave's sqrt and log of a negative number are complex; "
        "NumPy's are NaN, unless they come from np.emath.",
        each("sqrt log", "y = F(x)", "np.emath.F(x)", "np.F(x)", given="x = -abs(x) - 1"),
    ),
]
