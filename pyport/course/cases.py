"""The inputs to try on the course's functions."""

import numpy as np
from numpy.typing import ArrayLike

from pyport.core.names import bare
from pyport.core.runs import Case, Structure
from pyport.course.files import DATA, HOUSING
from pyport.course.lessons import LESSONS
from pyport.fitting.table import load
from pyport.octave.habits import Habits
from pyport.octave.source import MFile
from pyport.regression import Array, meanNormalization

OWN_RUN = "the course's own run"
OWN_RUN_FITTED = "the course's data, theta near its best"
ALPHA, ITERATIONS = LESSONS["housing"].alpha, LESSONS["housing"].iterations

# The course's functions, by their usual names, and how many arguments each takes.
_ROLES = {
    "computecostmulti": ("cost", 3),
    "computecost": ("cost", 3),
    "gradientdescentmulti": ("descent", 5),
    "gradientdescent": ("descent", 5),
    "meannormalization": ("normalize", 1),
    "featurenormalize": ("normalize", 1),
}


def case(label: str, *arguments: ArrayLike) -> Case:
    """A case from Python values. A flat one becomes a column, as the course's vectors are."""
    arrays = [np.asarray(argument, dtype=float) for argument in arguments]
    return Case(label, tuple(a if a.ndim == 2 else a.reshape(-1, 1) for a in arrays))


def role_of(name: str) -> tuple[str, int]:
    return _ROLES.get(bare(name), ("", -1))


def table_cases(role: str, table: Array, alpha: float, iterations: int) -> list[Case]:
    """What the notes' commands pass to one function, on this table."""
    raw, y = table[:, :-1], table[:, -1]
    if role == "normalize":
        return [case(OWN_RUN, raw)]
    x = _with_ones(meanNormalization(raw)[0])
    zero = np.zeros(x.shape[1])
    if role == "descent":
        return [case(OWN_RUN, x, y, zero, alpha, iterations)]
    near_best = 0.99 * np.linalg.lstsq(x, y)[0]
    return [case(OWN_RUN, x, y, zero), case(OWN_RUN_FITTED, x, y, near_best)]


def built_in_cases(file: MFile) -> list[Case]:
    """Cases for a function of the course; none for any other."""
    role, count = max(role_of(file.name), role_of(file.declared))
    if count != len(file.parameters):
        return []
    # The one-feature exercise may spell out theta(1) and theta(2), and knows no third.
    spelt_out = 2 in Habits(file).spelt_out
    table = load(HOUSING)[:, [0, 2]] if spelt_out else load(HOUSING)
    cases = table_cases(role, table, ALPHA, ITERATIONS)
    random = np.random.default_rng(1)
    for m, features, iterations in ((9, 2, 5), (7, 2, 1), (6, 1, 4), (23, 4, 12), (8, 2, 3)):
        n = 1 if spelt_out else features
        raw = random.normal(1, 2, (m, n)) * random.uniform(0.5, 1.5, n)
        x, y, theta = _with_ones(raw), random.normal(3, 2, m), random.normal(0, 1, n + 1)
        if m == 8:  # whole numbers, which a port may be given as integers
            raw, x, y, theta = raw.round(), x.round(), y.round(), np.ceil(np.abs(theta))
        size = f"{m} rows, {n} feature{'s' * (n > 1)}"
        if role == "normalize":
            cases.append(case(size, raw))
        elif role == "cost":
            cases.append(case(f"{size}, non-zero theta", x, y, theta))
        else:
            label = f"{size}, non-zero theta, {iterations} iteration{'s' * (iterations > 1)}"
            cases.append(case(label, x, y, theta, 0.03, iterations))
    return cases + _telling_cases(role, 1 if spelt_out else 2)


def _telling_cases(role: str, features: int) -> list[Case]:
    """Those that show an early stop, a rate that adapts, or an intercept taken for granted."""
    lesson = LESSONS["study-hours"]
    table, label = load(DATA / lesson.file), "the study-hours lesson"
    if role == "normalize":
        return [case(label, table[:, :-1])]
    hours = _with_ones(table[:, :-1]), table[:, -1]
    random = np.random.default_rng(3)
    x = _with_ones(random.normal(0, 1, (7, features)))
    y, theta = random.normal(3, 2, 7), random.normal(0, 1, features + 1)
    other = x + np.eye(1, features + 1) * random.normal(0, 0.5, (7, 1))
    if role == "cost":
        cases, settings = [case(label, *hours, [70, 3])], []
    else:
        stable = 2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1]
        cases, settings = (
            [
                case(label, *hours, [0, 0], lesson.alpha, lesson.iterations),
                case("a run that converges", x, y, theta, round(0.7 * stable, 2), 150),
                case("a run that diverges", x, y, theta, round(1.5 * stable, 2), 40),
            ],
            [0.03, 3],
        )
    without = case("a first column that is not ones", other, y, theta, *settings)
    return [*cases, without._replace(derived=True, breaks=Structure.ONES)]


def _with_ones(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])
