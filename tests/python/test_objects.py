"""A function that is passed as a port is checked as it is in memory."""

import importlib
import sys

from pyport import check
from pyport.course.files import ORIGINALS

PORT = """
    import my_settings

    def cost(X, y, theta):
        errors = X @ theta.ravel() - y.ravel()
        if my_settings.HALF is None:
            raise ValueError("no half")
        return my_settings.HALF * errors @ errors / len(y)
"""


def test_memory_counts_and_not_the_file(write, tmp_path, monkeypatch):
    write("my_settings.py", "HALF = 0.5"), write("my_port.py", PORT)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("my_port")
    try:
        assert check(ORIGINALS / "computeCostMulti.m", module.cost)
        module.my_settings.HALF = 1
        assert not check(ORIGINALS / "computeCostMulti.m", module.cost)
        module.my_settings.HALF = None
        assert "my_port.py:7" in repr(check(ORIGINALS / "computeCostMulti.m", module.cost))
    finally:
        del sys.modules["my_port"], sys.modules["my_settings"]
