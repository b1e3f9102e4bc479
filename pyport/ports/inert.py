"""A stand-in for plotting libraries, so that a port draws nothing and loads quickly."""

import sys
from collections.abc import Iterator, Sequence
from dis import opmap

PLOTTING = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython"}


class Inert:
    """Stands in for a plotting library and for all that comes out of it."""

    __path__: Sequence[str] = ()
    __all__: Sequence[str] = ()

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
