"""The Octave parser, and the alignment that rests on it."""

import ast
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport.core.runs import Case
from pyport.course.files import FUNCTIONS, ORIGINALS, PORTS
from pyport.explain.alignment import align, functions
from pyport.octave import tree
from pyport.octave.calls import Function
from pyport.octave.observing import noting_kinds
from pyport.octave.parser import ParseError
from pyport.octave.probes import probed, tracing
from pyport.octave.scanner import parse, scan
from pyport.octave.source import MFile
from pyport.python import scanner as python_scanner

# Statements, and the variables that each assigns.
EXAMPLES = {
    "a = b';": ["a"],
    "a = [b' 'it''s; x = 1'];": ["a"],
    "a = c{1}'; d = 'x';": ["a", "d"],
    'a = "q\\"; % x = 1";': ["a"],
    "x(end) = 1, y.z(2).w += 2": ["x", "y"],
    "[J grad] = f(a == 1);": ["J", "grad"],
    "[~, s.t, u(k)] = f();": ["s", "u"],
    "a = 1 + ... x = 2\n  3;": ["a"],
    "a = f(1,\n  2);": ["a"],
    "a = [1 2 % x = ]\n 3 4];": ["a"],
    "%{\nx = 1;\n%{\n%}\ny = 2;\n%}": [],
    "for i = 1:3, lambda = i; endfor": ["lambda"],
    "if (a) e = 1; else error = 2 end": ["e", "error"],
    "hold on; sum = 1;": ["sum"],
    "disp 'x = 1; y = 2'": [],
    "f = @(x) 'a;b'; k++;": ["f", "k"],
    "a == 1; b ~= 2; f(c = 3);": [],
    "try, a = 1; catch err, b = 2; end": ["a", "b"],
    "switch k, case 'x = 1', a = 1; end": ["a"],
    "s.end = 1.e3.^2;": ["s"],
}


def assignments(text):
    return [name for s in scan(text) if s.kind == "assign" for name in s.targets]


@pytest.mark.parametrize("text", EXAMPLES)
def test_examples(text):
    assert assignments(text) == EXAMPLES[text]


@given(st.lists(st.sampled_from(list(EXAMPLES))), st.sampled_from(["\n", "\n\n", "\n% it's\n"]))
def test_statements_do_not_disturb_each_other(texts, gap):
    assert assignments(gap.join(texts)) == [name for text in texts for name in EXAMPLES[text]]


@given(
    st.lists(st.sampled_from([*"'\"()[]{}%#@=;,.\\ \n\t1x한", "...", "end", "for ", "function "]))
)
def test_any_text_scans_into_ordered_statements(pieces):
    text, end = "".join(pieces), 0
    for statement in scan(text):
        assert end <= statement.start < statement.end <= len(text)
        assert statement.line == text.count("\n", 0, statement.start) + 1
        end = statement.end
    with suppress(ParseError):
        parse(text)


def outline(node):
    """A node as nested brackets, with neither places nor flags."""
    if isinstance(node, tuple):
        return f"[{' '.join(map(outline, node))}]"
    if not isinstance(node, tree.Node):
        return node
    parts = [outline(part) for part in list(vars(node).values())[1:] if part and part is not True]
    return parts[0] if len(parts) == 1 else f"({' '.join(parts)})"


TREES = {
    "-a^b'*c": "(* (- (' (^ a b))) c)",
    "2^-a^b": "(^ (^ 2 (- a)) b)",
    "a || b && ~c == 1:n+1": "(|| a (&& b (== (! c) (1 (+ n 1)))))",
    "[a -b, a - b, a (b), a(b); 1--2]": "[[a (- b) (- a b) a b (a [b])] [(- 1 (- 2))]]",
    "[~, i] = max(x(:, end))": "([~ i] (max [(x [: end])]))",
    "pkg.f(x).(k){1}": "((((pkg f) [x]) k) [1])",
    "f = @(t) g(t, @p.q)": "([f] ([t] (g [t p.q])))",
    "load ../a.txt 'b c'": "(load [../a.txt b c])",
    "k++": "([k] + 1)",
    "do k--; until k": "[(do [([k] - 1)]) (until k)]",
    "if a, 1, elseif b, 2, else 3, end": "[(if a [1]) (elseif b [2]) (else [3])]",
    "function f(x)\narguments\nx (1,1) double = 1\nend\nx\nend": (
        "(f [x] [[(arguments [(arguments [x])])] x])"
    ),
    "function f\n1\nfunction g\n2": "(f [1]) (g [2])",
    "1;\nfunction y = f(~, n = 2)\nend\nf %note": "1 (f [~ n] [y] [([n] 2)]) f note",
}


@pytest.mark.parametrize("text", TREES)
def test_trees(text):
    assert outline(parse(text))[1:-1] == TREES[text]


@pytest.mark.parametrize(
    "text",
    ["a = (1", "a = 'b", "a = 1 2", "if a", "end", "else", "for k = 1:2, else, end"]
    + ["a = " + "(" * 999 + "1" + ")" * 999, "a = " + "-+" * 999 + "1", "a = b" + "'" * 999]
    + ["if 1, " * 999 + "end " * 999],
    ids=lambda text: text[:12],
)
def test_a_fault_gets_its_line(text):
    with pytest.raises(ParseError, match="line 2"):
        parse("x = 1;\n" + text)
    assert scan("x = 1;\n" + text)[0].node.value.text == "1"


def test_a_long_sum_is_not_deep_nesting():
    nodes = list(tree.walk(*parse("a = " + " + ".join(["x"] * 5000))))
    assert sum(isinstance(node, tree.Binary) for node in nodes) == 4999


def test_octaves_own_files_still_parse_with_probes(octave, write):
    asker = Function(octave, MFile(write("f.m", "function y = f()\n  y = 1;\nend\n")))
    home = Path(str(asker.evaluate("fileparts(fileparts(which('std')))", 10)[0]))
    files = [MFile(path) for path in sorted(home.rglob("*.m"))]
    files = [file for file in files if file.header and "classdef" not in file.text]
    assert len(files) > 1000
    sites = []
    for k, file in enumerate(files):
        assert any(isinstance(node, tree.Function) for node in parse(file.text))
        text = probed(file.text, tracing(file, sites, counts_passes=True), noting_kinds(file, []))
        assert text.count("\n") == file.text.count("\n")
        write(f"probed/{k}/{file.path.name}", text.encode())
    assert len(sites) > 15_000
    parser = write(
        "broken.m",
        """\
        function bad = broken(pattern)
          bad = [];
          for file = glob(pattern)'
            number = str2double(strsplit(file{1}, '/'){end - 1});
            try, __parse_file__(file{1}); catch, bad(end + 1) = number; end
          end
        end
        """,
    )
    pattern = asker.evaluate(f"'{parser.parent}/probed/*/*.m'", 10)
    [run] = Function(octave, MFile(parser)).run([Case("", pattern)], 120)
    assert [files[int(k)].path for k in run.outputs[0].ravel()] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_port_has_its_originals_loops_and_assignments(name):
    def steps(statements):
        return [s for s in statements if s.kind in ("loop", "assign")]

    octave = MFile(ORIGINALS / f"{name}.m").statements
    python = functions(python_scanner.scan(ast.parse(PORTS.read_text())))[name]
    handling, *translated = steps(python)
    assert re.search(r"= _\w+\(", handling.code)
    outline = [[(s.kind, s.targets, s.loops) for s in side] for side in (steps(octave), translated)]
    assert outline[0] == outline[1]
    assert align(octave, python)[1:] == list(zip(steps(octave), translated, strict=True))
