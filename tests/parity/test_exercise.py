"""What `record` takes from an exercise, and what it leaves alone."""

import os
import stat
import zipfile

import numpy as np
import pytest

from pyport.core.allowance import Allowance
from pyport.core.errors import PyportError
from pyport.core.values import arrays_in
from pyport.octave.causes import OctaveCause
from pyport.parity.references import recording
from pyport.parity.references.exercise import Exercise

TWICE = "function y = twice(x)\ny = 2 * x;\nend\n"


@pytest.fixture
def record(octave, write):
    """record(script) gives the references by name. `twice.m` is beside the script."""

    def record(script, seconds=60):
        write("ex/twice.m", TWICE)
        entries = Exercise([write("ex/s.m", script)], [], []).record(octave, seconds, lambda _: [])
        assert isinstance(entries, list), entries
        return {entry.reference.name: entry.reference for entry in entries}

    return record


def variable(script, name):
    return script.runs[0].outputs[script.outputs.index(name)]


def test_several_scripts_with_options(command, write, tmp_path):
    write("twice.m", TWICE), write("spare.m", "function y = spare(x)\ny = x + 1;\nend\n")
    write("secret.m", "function y = secret(x)\ny = x;\nend\n")
    write("a.m", "twice([1 2]);\nsecret(1);\n")
    write("b.m", "twice(half([4; 6; 8]));\nfunction y = half(x)\ny = x / 2;\nend\n")
    options = ["--only", "twice,half", "--only", "spare", "--call", "spare(magic(3))"]
    options += ["--allow", "sign", "--tolerance", "1e-6", "--tolerance", "half=1e-3"]
    assert command("record", "a.m", "b.m", "-o", "ex.npz", *options).returncode == 0
    found = {reference.name: reference for reference in recording.read(tmp_path / "ex.npz")[1]}
    labels = {
        name: [r.case.label for r in found[name].runs if not r.case.derived] for name in found
    }
    assert labels == {
        "twice": ["call 1 of a.m", "call 1 of b.m"],
        "half": ["call 1 of b.m"],
        "spare": ["extra call 1"],
    }
    assert found["twice"].allowed == Allowance.parse("sign", 1e-6)
    assert found["half"].allowed.tolerance == 1e-3
    assert found["half"].runs[0].trace[0].site[:2] == ("b.m", 3)


@pytest.mark.parametrize(
    "options, words",
    [
        (["--only", "thrice"], "choose from twice"),
        (["--call", "thrice(1)"], "not a call"),
        (["--tolerance", "thrice=1e-3"], "choose from twice"),
        (["--tolerance", "loose"], "write 1e-3"),
        (["--allow", "anything"], "zero-based"),
    ],
)
def test_bad_options_are_refused(command, write, tmp_path, options, words):
    write("twice.m", TWICE)
    done = command("record", write("s.m", "twice(1);"), "-o", "s.npz", *options)
    assert done.returncode == 2 and words in done.stderr and not (tmp_path / "s.npz").exists()


def test_two_functions_of_one_name_are_never_merged(write):
    scripts = [write(f"{k}.m", f"1;\nfunction y = f(x)\ny = {k};\nend\nf(1);\n") for k in "ab"]
    with pytest.raises(PyportError, match="different functions called f"):
        Exercise(scripts, [], [])


def test_only_a_recording_is_replaced_and_it_keeps_its_permissions(command, write, tmp_path):
    write("twice.m", TWICE), write("s.m", "twice(1);")
    np.savez(tmp_path / "weights.npz", w=np.ones(3))
    before = (tmp_path / "weights.npz").read_bytes()
    assert "not a recording" in command("record", "s.m", "-o", "weights.npz").stderr
    assert (tmp_path / "weights.npz").read_bytes() == before
    os.chmod(write("s.npz", ""), 0o600)
    assert command("record", "s.m", "-o", "s.npz").returncode == 0
    assert stat.S_IMODE((tmp_path / "s.npz").stat().st_mode) == 0o600


def test_a_script_changes_no_file_by_any_path(record, write, tmp_path):
    names = ("ex/a.txt", "ex/b.txt", "ex/c.txt", "ex/d.txt", "other/log.txt", "other/far.txt")
    for name in names:
        write(name, "7\n")
    write("ex/twice.m", TWICE)
    script = f"""
        cd {tmp_path}/ex
        y = twice(2); save -ascii a.txt y
        eval(['save -ascii ', '{tmp_path}/ex/b.txt y']);
        back = load('{tmp_path}/ex/b.txt');
        s.field = 1; save('-struct', 's', '{tmp_path}/ex/new.txt');
        f = fopen('{tmp_path}/other/log.txt', 'a'); fprintf(f, '8\\n'); fclose(f);
        logged = dlmread('{tmp_path}/other/log.txt');
        delete('{tmp_path}/ex/c.txt'); system('rm {tmp_path}/ex/d.txt');
        copyfile('a.txt', '{tmp_path}/ex/d.txt'); movefile('{tmp_path}/ex/d.txt', 'e.txt');
        mkdir('{tmp_path}/made'); csvwrite('{tmp_path}/made/x.csv', y);
        imwrite(ones(2), '{tmp_path}/made/x.png');
        cd('{tmp_path}/other'); load far.txt; save far.txt y
    """
    write("ex/s.m", script)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = contents()
    found = record(script)
    assert contents() == before
    values = [variable(found["s"], name).ravel().tolist() for name in ("back", "logged", "far")]
    assert values == [[4], [7, 8], [7]] and found["twice"].runs


def test_plot_stubs_answer_well_enough(record):
    script = """
        plot(1:3); a = axis; line([a(1) a(2)], [a(3) a(4)]); top = ylim()(2);
        across = get(gca, 'XLim'); c = colormap; text(across(2), top, 'x'); c(3, :);
        y = twice(2)
    """
    found = record(script)["s"]
    assert found.outputs == ["y"] and found.left_out["top"].cause is OctaveCause.DRAWN


def test_a_large_call_becomes_small_ones(record, write, tmp_path):
    write("ex/score.m", "function p = score(X, w, y)\np = mean((X * w > 0) + 1 == y);\nend\n")
    found = record("X = randn(5000, 400); score(X, randn(400, 1), 1 + mod(1:5000, 2)');")
    runs = found["score"].runs
    assert len(runs) > 3 and all(a.size < 1000 for r in runs for a in arrays_in(*r.case.arguments))
    assert all(set(run.case.arguments[2].flat) >= {1, 2} for run in runs)


def test_a_function_that_is_too_slow_costs_only_its_entry(record, write):
    slow = "y = x;\nwhile isempty(getenv('PYPORT_SCRIPT')), end"
    write("ex/slow.m", f"function y = slow(x)\n{slow}\nend\n")
    found = record("slow(1); twice(1);", seconds=12)
    assert found["slow"].failure.cause is OctaveCause.TOO_SLOW and found["twice"].runs


def test_no_path_is_recorded(record, write, tmp_path):
    write("ex/letters.m", "function n = letters(s)\nn = numel(s.where);\nend\n")
    write("ex/place.m", "function p = place(x)\np = pwd();\nend\n")
    found = record("home = '~/notes'; n = letters(struct('where', home)), place(1); here = pwd;")
    assert [found[name].failure.cause for name in ("letters", "place")] == [OctaveCause.PATH] * 2
    recording.write(tmp_path / "s.npz", "Octave", [found["s"]])
    with zipfile.ZipFile(tmp_path / "s.npz") as archive:
        manifest = archive.read("manifest.npy")
    assert found["s"].outputs == ["n"] and b"/" not in manifest


def test_a_scripts_results_and_what_is_left_out(record):
    script = record(
        """
        rate = 0.5; x = [1 2 4];
        total = sum(x)
        clear all
        x = [2 4]; total = 0;
        for k = 1:2, total += x(k); end
        fprintf('%d %s\\n', total, num2str(max(x) * 2));
        unused = twice(x);
        if rand() > 0.5, coin = 1; else, coin = 2; end
        f = @sin;
        """
    )["s"]
    assert script.results[:4] == ["total_3", "total", "ans_7", "unused"]
    assert [variable(script, name).item() for name in script.results[:3]] == [7, 6, 8]
    causes = {name: finding.cause for name, finding in script.left_out.items()}
    assert causes == {"coin": OctaveCause.RANDOM, "f": OctaveCause.HOLDS}
    steps = [(s.turn, s.value.item()) for s in script.runs[0].trace if s.site.variable == "total"]
    assert steps == [(0, 7), (0, 0), (1, 2), (2, 6)]
