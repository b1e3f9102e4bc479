"""Which names mean the same thing, for functions and for their arguments."""

import difflib
import re

_FILLER = {"compute", "calc", "calculate", "get", "my", "run", "do", "func", "function", "fn", "py"}
_FILLER |= {"multi", "multivariate", "vectorized", "vec", "np", "the", "batch", "perform"}
_FUNCTIONS = [
    "cost j loss mse error squarederror meansquarederror msecost linearcost costlinear",
    "gradientdescent graddescent graddesc descent descend gd train fit optimize",
    "meannormalize featurenormalize normalize standardize scale featurescale scalefeature zscore "
    "normalizefeature standardizefeature zscorenormalize normalizedata norm featurenorm meannorm",
]
_ARGUMENTS = [
    "x xs features feature data inputs design designmatrix xtrain xdata xmat xb xnorm samples",
    "y ys target targets labels label prices ytrain ydata ytrue actual outputs",
    "theta thetas w weights weight params parameters beta coef coefs coeffs coefficients th "
    "theta0 inittheta initialtheta thetainit w0 win winit",
    "alpha lr rate learningrate eta step stepsize learnrate",
    "iterations iters iter numiters numiter niters niter numiterations niterations epochs nepochs "
    "numepochs steps nsteps numsteps maxiter maxiters",
    "lambda lam lmbda lamb lamda lmbd lmd reg regparam regularization",
]
_ROWS = {
    "m",
    "nsamples",
    "numsamples",
    "nexamples",
    "numexamples",
    "nrows",
    "rows",
    "size",
    "count",
}
_COLUMNS = {"n", "nfeatures", "numfeatures", "ncols", "cols"}


def bare(name: str) -> str:
    return name.lower().replace("_", "")


def same_argument(a: str, b: str) -> bool:
    return bare(a) == bare(b) or _listed_together(bare(a), bare(b), _ARGUMENTS)


def axis_named(name: str) -> int | None:
    """0 if this is a usual name for the number of rows, 1 for that of columns."""
    return 0 if bare(name) in _ROWS else 1 if bare(name) in _COLUMNS else None


def likeness(a: str, b: str) -> int:
    """How surely two function names mean the same: from 0, not at all, to 5."""
    if bare(a) == bare(b):
        return 5
    if sorted(_words(a)) == sorted(_words(b)):
        return 4
    one, other = ([word for word in _words(name) if word not in _FILLER] for name in (a, b))
    if one and sorted(one) == sorted(other):
        return 3 if ("multi" in bare(a)) == ("multi" in bare(b)) else 2
    left, right = "".join(one), "".join(other)
    close = len(one) == len(other) and difflib.SequenceMatcher(None, left, right).ratio() >= 0.9
    return int(bool(one) and close or _listed_together(left, right, _FUNCTIONS))


def share_a_word(a: str, b: str) -> bool:
    return bool(set(_words(a)) & set(_words(b)) - _FILLER)


def _words(name: str) -> list[str]:
    words = (word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name))
    stems = (re.sub(r"i[sz](e|ed|ation|ing)$", "ize", word) for word in words)
    return [re.sub(r"(?<=\w{3}[^s])s$", "", stem).replace("scaling", "scale") for stem in stems]


def _listed_together(a: str, b: str, groups: list[str]) -> bool:
    return any({a, b} <= set(group.split()) for group in groups)
