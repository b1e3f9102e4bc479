"""`time_limit`, on every system."""

import time
from contextlib import suppress

import pytest

from pyport.core.limits import OutOfTime, time_limit


def spin(seconds=60):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def test_a_late_block_is_stopped_and_nothing_rings_afterwards():
    with pytest.raises(OutOfTime) as late, time_limit(0.05):
        spin()
    assert late.value.args == (0.05,)
    spin(0.2)


def test_waiting_is_not_working():
    with time_limit(0.4):
        time.sleep(0.6)


def test_the_clock_ends_an_endless_wait():
    with pytest.raises(OutOfTime), time_limit(0.05):
        while True:
            time.sleep(0.01)


def test_it_rings_again_after_a_bare_except():
    rings = 0
    with pytest.raises(OutOfTime), time_limit(0.05):
        for _ in range(3):
            with suppress(BaseException):
                spin()
            rings += 1
    assert rings == 3


@pytest.mark.parametrize(("outer", "inner"), [(60, 0.05), (0.05, 60)])
def test_the_limit_that_is_late_rings(outer, inner):
    with pytest.raises(OutOfTime) as late, time_limit(outer), time_limit(inner):
        spin()
    assert late.value.args == (0.05,)


def test_many_short_limits_do_not_hide_an_outer_one():
    with pytest.raises(OutOfTime), time_limit(0.05):
        for _ in range(10**8):
            with time_limit(60):
                spin(1e-4)
