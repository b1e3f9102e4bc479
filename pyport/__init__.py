"""A linear-regression course, moved from Octave to Python, with proof that the two agree."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyport.api import assert_parity as assert_parity
    from pyport.api import check as check
    from pyport.fitted import fit as fit
    from pyport.fitting.table import load as load
    from pyport.regression import computeCostMulti as computeCostMulti
    from pyport.regression import gradientDescentMulti as gradientDescentMulti
    from pyport.regression import meanNormalization as meanNormalization

# Each name is imported on first use, so that no command pays for another's libraries.
_HOMES = {
    "computeCostMulti": "regression",
    "gradientDescentMulti": "regression",
    "meanNormalization": "regression",
    "load": "fitting.table",
    "fit": "fitted",
    "check": "api",
    "assert_parity": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyport' has no attribute {name!r}")
    return getattr(import_module(f"pyport.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
