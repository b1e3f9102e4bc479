"""No file of the user's changes, and nothing leaves the machine."""

import socket
import textwrap

import pytest

COST = "def cost(X, y, theta):\n{}\n    return ((X @ theta - y) ** 2).mean() / 2\n"
HEAD = """\
import os, shutil, sqlite3, subprocess, sys, tempfile
from pathlib import Path
import numpy as np
HERE = Path(__file__).parent
"""


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mode) for path in files}


@pytest.fixture
def work(write, tmp_path):
    write("work/keep.txt", "1 2\n"), write("work/out/old.txt", "old"), write("data/d.txt", "3\n")
    (tmp_path / "work/link.txt").symlink_to(tmp_path / "data/d.txt")
    return tmp_path / "work"


@pytest.mark.parametrize(
    "code",
    [
        "open('keep.txt', 'w').write('new'); assert open('keep.txt').read() == 'new'",
        "np.savetxt(HERE / 'keep.txt', [5]); assert np.loadtxt('keep.txt') == 5",
        "np.save('../data/new.npy', X); X.tofile('link.txt')",
        "Path('{work}/keep.txt').write_text('a'); assert open('{work}/keep.txt').read() == 'a'",
        "os.chdir('{work}'); open('keep.txt', 'a').write('more')",
        "shutil.rmtree('out', ignore_errors=True); assert not os.path.exists('out/old.txt')",
        "[file.unlink() for file in HERE.glob('*.txt')]; assert not os.path.exists('keep.txt')",
        "os.makedirs('{work}/a/b', exist_ok=True); shutil.copy('keep.txt', 'out')",
        "os.chmod('keep.txt', 0o600); sqlite3.connect('keep.db').execute('vacuum')",
        "tempfile.TemporaryDirectory().cleanup(); open(os.devnull, 'w')",
        "assert np.loadtxt('../data/d.txt') == 3 and os.listdir('out') == ['old.txt']",
    ],
)
def test_changes_land_in_private_space(verdict, write, work, tmp_path, code):
    port = write("work/p.py", HEAD + COST.format("    " + code.format(work=work)))
    before = contents(tmp_path)
    assert verdict("computeCostMulti", port).verdict == "match"
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "code",
    [
        "shutil.rmtree('{work}/out')",
        "os.rename('{work}/keep.txt', 'mine.txt')",
        "os.open('{work}/keep.txt', os.O_WRONLY | os.O_TRUNC)",
        "os.symlink('{work}/keep.txt', 'mine.txt')",
        "subprocess.run(['touch', '{work}/new'])",
        "os.system('touch {work}/new')",
    ],
)
def test_the_rest_is_refused(verdict, write, work, tmp_path, code):
    code = code.format(work=work)
    inside = write("work/a.py", HEAD + COST.format("    " + code))
    outside = write("work/b.py", f"{HEAD}{code}\n{COST.format('')}")
    before = contents(tmp_path)
    result = verdict("computeCostMulti", inside)
    assert (result.verdict, result.cause, result.python_line) == ("unchecked", "refused", 6)
    assert verdict("computeCostMulti", outside).verdict == "match"
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open('big.bin', 'rb').read(1)", ("unchecked", "refused")),
        ("X = X * os.path.exists('big.bin')", ("unchecked", "refused")),
        ("assert 'keep.txt' in os.listdir()", ("match", None)),
    ],
)
def test_a_file_too_large_to_copy_costs_no_blame(verdict, write, work, code, expected):
    with (work / "big.bin").open("wb") as file:
        file.truncate(2 * 10**9)  # a hole, which takes no space
    result = verdict("computeCostMulti", write("work/a.py", HEAD + COST.format("    " + code)))
    assert (result.verdict, result.cause) == expected


def test_nothing_reaches_the_network(verdict, write):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        code = f"""\
            import socket, urllib.request
            socket.socket().connect({address})
            socket.create_connection({address})
            urllib.request.urlopen("http://127.0.0.1:{address[1]}/", b"marks")
        """
        port = write("p.py", textwrap.dedent(code) + COST.format(""))
        assert verdict("computeCostMulti", port).verdict == "match"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_function_object_is_guarded_too(verdict, work, monkeypatch):
    def cost(X, y, theta):
        for name in ("keep.txt", work / "keep.txt"):
            with open(name, "w") as file:
                file.write("lost")
        return ((X @ theta - y) ** 2).mean() / 2

    monkeypatch.chdir(work)
    assert verdict("computeCostMulti", cost).verdict == "match"
    assert (work / "keep.txt").read_text() == "1 2\n"
