"""Stand-ins for what would draw or wait, so that a port needs no screen and no person."""

import builtins
import getpass
import sys
import time
from collections.abc import Iterator, Sequence
from dis import opmap

import numpy as np

_DRAWING = """
    matplotlib mpl_toolkits seaborn plotly pylab IPython ipywidgets google.colab
    pandas.plotting._matplotlib
"""
_PYPLOT = """
    axis bar clf close colorbar contour contourf draw figure gca gcf grid hist imshow ion legend
    plot savefig scatter show subplot subplots title xlabel xlim xticks ylabel ylim yticks
"""


class Inert(float):
    """Stands in for a plotting library and for all that comes out of it, axis limits included."""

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


def draws(module: str) -> bool:
    return any(f"{module}.".startswith(f"{library}.") for library in _DRAWING.split())


def stand_in(module: str) -> Inert:
    inert = Inert(1)
    if module.endswith("pylab"):  # which is NumPy too
        real = vars(np.linalg) | vars(np.random) | vars(np)
        real = {n: real[n] for n in real if n[0] != "_" and (n == "sum" or n not in vars(builtins))}
        real |= {"np": np, "numpy": np, "plt": Inert(1)}
        vars(inert).update(real, __all__=[*real, *Inert.__all__])
    return inert


def stop_waiting() -> None:
    """Prompts get Enter, and pauses end at once."""
    builtins.input = lambda *_, **__: ""
    getpass.getpass = lambda *_, **__: ""
    time.sleep = lambda *_, **__: None
