"""A stand-in for plotting libraries, so that a port draws nothing and loads quickly."""

import builtins
import sys
from collections.abc import Iterator, Sequence
from dis import opmap

import numpy as np

PLOTTING = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "pylab", "IPython"}
_PYPLOT = (
    "axis clf contour figure grid legend plot scatter show subplot subplots title xlabel ylabel"
)


class Inert:
    """Stands in for a plotting library and for all that comes out of it."""

    __path__: Sequence[str] = ()
    __all__: Sequence[str] = _PYPLOT.split()

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> "Inert":
        return self

    def __iter__(self) -> Iterator["Inert"]:
        """As many as the caller unpacks, as in `figure, (a, b, c) = plt.subplots(3)`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if operation == opmap["UNPACK_SEQUENCE"] else 2))

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: object) -> None:
        pass


def stand_in(name: str) -> Inert:
    inert = Inert()
    if name.endswith("pylab"):  # which is NumPy too
        real = vars(np.linalg) | vars(np)
        real = {n: real[n] for n in real if n[0] != "_" and (n == "sum" or n not in vars(builtins))}
        vars(inert).update(real, np=np, __all__=[*real, "np", *Inert.__all__])
    return inert
