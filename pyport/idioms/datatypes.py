"""Integers, logicals and text."""

from pyport.idioms import edits
from pyport.idioms.entry import Form, Idiom, each

INTEGERS = [
    Idiom(
        "integer array",
        "Octave's numbers are doubles; "
        "a NumPy array of integers or float32 cuts what is stored in it.",
        [
            Form(
                "r = [1 2]; r(1) = s; q = r",
                "r = np.array([1.0, 2]); r[0] = s; r",
                "r = np.array([1, 2]); r[0] = s; r",
            ),
            Form("t = double(s)", "float(s)"),
            Form("w = double(v)", "v.astype(float)"),
            Form("B = double(A)", "A.astype(float)"),
            Form("y = double(u)", "u.astype(float)"),
            Form("mask = logical(x)", "x != 0"),
        ],
        edits.integer_array,
    ),
    Idiom(
        "saturating integers",
        "Octave's integers round, and stop at the ends of their range; "
        "NumPy's cut the fraction off, and wrap round.",
        [
            *each(
                "uint8 int8 uint16 int16 uint32 int32",
                "y = F(x)",
                "saturate(x, np.F)",
                "x.astype(np.F)",
                "np.F(x)",
                given="x = x * 41",
            ),
            Form("u = u + s", "saturate(u.astype(float) + s, np.uint8)", given="s = 100 * s"),
            Form("u = u - s", "saturate(u.astype(float) - s, np.uint8)", given="s = 100 * s"),
        ],
    ),
    Idiom(
        "bits",
        "The bit functions are Python's operators.",
        each("bitand:& bitor:| bitxor:^", "k = F(n, m)", "n F m"),
    ),
]

TEXT = [
    Idiom(
        "text",
        "Text is a str, with methods of its own, and == compares the whole of it.",
        [
            Form("flag = strcmp(text, other)", "text == other"),
            Form("flag = strcmpi(text, other)", "text.lower() == other.lower()"),
            *each(
                "upper lower toupper:upper tolower:lower strtrim:strip",
                "other = F(text)",
                "text.F()",
            ),
            Form("text = [text, other]", "text + other"),
            Form("text = fullfile(text, other)", "os.path.join(text, other)"),
            Form("other = fileparts(text)", "os.path.dirname(text)", given="text = 'a/b.m'"),
            Form("s = str2double(text)", "float(text)", given="text = '2.5e3'"),
        ],
    ),
    Idiom(
        "digits of num2str",
        "num2str writes a whole number with no decimal point; str writes the float 3 as 3.0.",
        [
            Form("text = num2str(n)", "str(n)", "str(float(n))"),
            Form("text = int2str(n)", "str(round(n))"),
            Form("text = int2str(s)", "str(int(round_half_away(s)))"),
            Form("text = num2str(s)", "num2str(s)", given="s = s * 10 ^ (2 * n - 7) / 7"),
            Form("text = num2str(s, n)", 'format(s, "." + str(n) + "g")'),
        ],
    ),
]
