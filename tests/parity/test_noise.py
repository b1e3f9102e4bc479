"""How far rounding can move an output, from a few versions of it."""

import numpy as np

from pyport.parity.references.noise import spread_of


def test_an_overflow_that_rounding_moves_is_uncertain_to_its_end():
    versions = [np.array([[0.5, 1e300, np.inf]]), np.array([[0.5, np.inf, np.inf]])]
    assert spread_of(versions).tolist() == [[0, np.inf, np.inf]]


def test_an_overflow_that_stays_put_is_certain():
    assert spread_of([np.array([[0.5, np.inf, np.nan]])] * 2).tolist() == [[0, 0, 0]]
