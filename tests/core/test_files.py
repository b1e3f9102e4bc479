"""Reading users' source files."""

import os

import pytest

from pyport.core.errors import PyportError
from pyport.core.files import MAX_CODE_BYTES, read_text


def test_the_limit_is_exact(write):
    assert len(read_text(write("a.py", b"#" * MAX_CODE_BYTES))) == MAX_CODE_BYTES
    with pytest.raises(PyportError, match="over the limit of 1 MB"):
        read_text(write("b.py", b"#" * (MAX_CODE_BYTES + 1)))


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.py")
    with pytest.raises(PyportError, match="is a pipe"):
        read_text(tmp_path / "a.py")
