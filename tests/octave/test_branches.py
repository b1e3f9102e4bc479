"""Which lines of a function its cases leave out."""

import numpy as np
import pytest

from pyport.core.runs import Case, SiteKind
from pyport.octave.calls import Function
from pyport.octave.source import MFile


@pytest.mark.parametrize(
    "body, lines, tests",
    [
        ("y = 2 * x;", [], []),
        ("if x > 5\ny = 'big';\nelse\ny = 'small';\nend", [3], []),
        ("switch x\ncase 1\ny = 3;\ncase 7\ny = 4;\notherwise\ny = 5;\nend", [6], []),
        ("y = x;\nif (x < 5) y = 1 end", [], [3]),
        ("y = x;\nif x < 2, y = 0; end", [], []),
        ("y = 0;\nif x < 5, return; end\ny = 1;", [4], []),
        ("y = 0;\nfor k = 1:3\ny++;\nif y > 9, break; end\nend", [5], []),
        ("y = g(x);\nend\nfunction z = g(x)\nz = x;\nif x > 5\nz = 5;\nend", [7], []),
        ("if x < 0, m = 'below 0'; error(m); end\ny = x;", [], []),
        ("if nargin < 1 || isempty(x), x = 1; end\ny = x;", [], []),
        ("y = x;\nif nargout > 0, y = 2; end", [], []),
        ("try\ny = x;\ncatch\ny = 0;\nend", [], []),
        ("y = x;\nif x > 5, old = y; disp(old); end", [], []),
    ],
)
def test_lines_that_bear_on_the_answer_and_did_not_run(octave, write, body, lines, tests):
    function = Function(octave, MFile(write("f.m", f"function y = f(x)\n{body}\nend\n")))
    sites = function.unreached([Case("", (np.array([[x]]),)) for x in (1.0, 3.0)], 30)
    assert [site.line for site in sites if site.kind is not SiteKind.TEST] == lines
    assert [site.line for site in sites if site.kind is SiteKind.TEST] == tests
