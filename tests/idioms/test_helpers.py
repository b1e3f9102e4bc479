"""The helpers against Octave, on many seeded values."""

import subprocess

import numpy as np

from pyport.idioms.helpers import HELPERS
from pyport.octave.install import find_octave, octave_environment

exec("\n".join(HELPERS.values()), helpers := {"np": np})


def in_octave(folder, values, expression):
    np.savetxt(folder / "values.txt", values, fmt="%.17g")
    code = f"for v = load('values.txt')', printf('%.17g\\n', {expression}); end"
    command = [find_octave(), "--norc", "--no-history", "--eval", code]
    printed = subprocess.check_output(command, cwd=folder, env=octave_environment(), timeout=120)
    return [float(number) for number in printed.split()]


def test_a_range_has_as_many_elements_as_in_octave(tmp_path):
    random = np.random.default_rng(0)
    starts = random.integers(-300, 300, 3000) / 100
    steps = random.choice([1, 0.1, 0.01, 0.05, 0.3, 0.7, -0.1, -0.02, -2], 3000)
    stops = (starts + steps * random.integers(-4, 400, 3000) / 2).round(4)
    ranges = np.column_stack([starts, steps, stops])
    counts = [len(helpers["colon"](*bounds)) for bounds in ranges]
    assert counts == in_octave(tmp_path, ranges, "numel(v(1):v(2):v(3))")


def test_rounding_at_the_edges(tmp_path):
    halves = np.arange(-300, 300) / 2
    values = np.r_[halves, np.nextafter(halves, 0), 2.0**52 + 1, np.inf, -np.inf, np.nan]
    rounded, saturated = helpers["round_half_away"](values), helpers["saturate"](values, np.int8)
    np.testing.assert_array_equal(rounded, in_octave(tmp_path, values, "round(v)"))
    np.testing.assert_array_equal(saturated, in_octave(tmp_path, values, "int8(v)"))
