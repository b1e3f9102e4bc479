"""Where the course's files are."""

from pyport.core.files import PACKAGE

_ROOT = PACKAGE if (PACKAGE / "octave_ref").is_dir() else PACKAGE.parent  # a wheel, or a checkout
ORIGINALS = _ROOT / "octave_ref"
DATA = _ROOT / "data"
HOUSING = DATA / "ex1data2.txt"
PORTS = PACKAGE / "regression.py"
FUNCTIONS = ("computeCostMulti", "gradientDescentMulti", "meanNormalization")
