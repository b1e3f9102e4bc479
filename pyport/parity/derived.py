"""Cases made from the given ones."""

import numpy as np

from pyport.core.runs import Case
from pyport.core.values import Value, largest


def non_zero_probes(cases: list[Case]) -> list[Case]:
    """Each case that has all-zero arguments, again with seeded values in their place.

    First all of them at once, then each alone, in case Octave rejects one.
    """
    random = np.random.default_rng(2)
    probes = []
    for label, arguments, *_ in cases:
        if not all(isinstance(a, np.ndarray) for a in arguments):
            continue
        zeros = [k for k, a in enumerate(arguments) if a.dtype == float and a.size and not a.any()]
        # Small enough that a product with the data cannot saturate an exp or a sigmoid.
        tables = [a for a in arguments if a.ndim == 2 and min(a.shape) > 1]
        scale = 1 / max([1.0, *(largest(np.abs(table).sum(axis=1)) for table in tables)])
        for chosen in [zeros] * bool(zeros) + [[k] for k in zeros] * (len(zeros) > 1):
            filled: list[Value] = list(arguments)
            for k in chosen:
                shape = filled[k].shape
                filled[k] = (
                    np.ones(shape) if shape == (1, 1) else scale * random.uniform(0.2, 1, shape)
                )
            which = " and ".join(str(k + 1) for k in chosen)
            probes.append(
                Case(f"{label}, with argument {which} made non-zero", tuple(filled), True)
            )
    return probes
