"""Put each Octave statement opposite its translation, judging from the two sources alone."""

import ast
import re
from collections.abc import Mapping
from functools import cache

from pyport.core.errors import PyportError
from pyport.core.names import Synonyms, bare
from pyport.core.statements import Statement
from pyport.octave import scanner as octave_scanner
from pyport.python import scanner as python_scanner

MAX_STATEMENTS = 1000  # in one function

_NO_SYNONYMS = Synonyms()

Pair = tuple[Statement, Statement]


def functions(statements: list[Statement]) -> dict[str, list[Statement]]:
    """The statements of each function; those outside any are under ""."""
    grouped: dict[str, list[Statement]] = {}
    for statement in statements:
        if statement.kind == "function":
            grouped[statement.function] = []  # a later definition replaces an earlier one
        grouped.setdefault(statement.function, []).append(statement)
    return grouped


def counterpart(
    octave: list[Statement],
    python: dict[str, list[Statement]],
    synonyms: Synonyms = _NO_SYNONYMS,
    *,
    surely: bool,
) -> str | None:
    """The Python function with the closest name or, unless `surely`, the closest body."""
    names = [name for name in python if bool(name) == bool(octave[0].function)]
    closest = max((synonyms.likeness(name, octave[0].function) for name in names), default=0)
    if surely and not closest:
        return None
    names = [name for name in names if synonyms.likeness(name, octave[0].function) == closest]
    if len(names) == 1:
        return names[0]

    def total(name: str) -> float:
        return sum(_score(*pair, synonyms) for pair in align(octave, python[name], synonyms))

    return max(names, key=total, default=None)


def align(
    octave: list[Statement],
    python: list[Statement],
    synonyms: Synonyms = _NO_SYNONYMS,
    paired: Mapping[tuple[int, int], float] | None = None,
) -> list[Pair]:
    """The pairing, in order on both sides, with the best total score.

    `paired` adds to the score of statements that start on these lines, Octave's and Python's.
    """
    if max(len(octave), len(python)) > MAX_STATEMENTS:
        raise PyportError(f"a function has over {MAX_STATEMENTS} statements, the limit; split it")
    final = next((statement for statement in reversed(octave) if statement.kind == "assign"), None)
    best = [[0.0] * (len(python) + 1) for _ in range(len(octave) + 1)]
    for i in reversed(range(len(octave))):
        for j in reversed(range(len(python))):
            score = _score(octave[i], python[j], synonyms)
            score += 1.2 if octave[i] is final and _is_a_formula(python[j]) else 0
            score += paired.get((octave[i].line, python[j].line), 0) if paired else 0
            best[i][j] = max(best[i + 1][j], best[i][j + 1], score and score + best[i + 1][j + 1])
    pairs, i, j = [], 0, 0
    while i < len(octave) and j < len(python):
        if best[i][j] == best[i][j + 1]:  # of two equal choices, the later
            j += 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            pairs.append((octave[i], python[j]))
            i, j = i + 1, j + 1
    return pairs


def facing_lines(octave_text: str, function: ast.FunctionDef, synonyms: Synonyms) -> dict[int, int]:
    """For lines of the Python function, the one opposite in the file's first function."""
    octave = next(iter(functions(octave_scanner.scan(octave_text)).values()), [])
    python = functions(python_scanner.scan(ast.Module([function], [])))[function.name]
    if max(len(octave), len(python)) > MAX_STATEMENTS:
        return {}
    pairs = align(octave, python, synonyms)
    return {line: a.line for a, b in pairs for line in range(b.line, b.last_line + 1)}


def _score(octave: Statement, python: Statement, synonyms: Synonyms) -> float:
    """How alike two statements are; 0 if they should not face each other."""
    if octave.kind != python.kind and (octave.kind, python.kind) != ("assign", "return"):
        return 0
    ours, theirs = _words(octave.code), _words(python.code)
    shared = len(ours & theirs) / max(len(ours | theirs), 1)
    level = 0.5 * (octave.loops == python.loops)
    if octave.kind == "function":
        return 100
    if octave.kind in ("loop", "if"):
        return 0.5 + level + shared + (octave.targets == python.targets)
    if python.kind == "return" and not _is_a_formula(python):
        return 0
    same = any(_same(synonyms, a, b) for a in octave.targets for b in python.targets)
    if same:  # less if only one of the two is a placeholder
        return 1 + level + 3 * shared + (_is_blank(octave) == _is_blank(python))
    return level + 2 * shared if shared >= 0.2 else 0


_same = cache(Synonyms.same_variable)


def _is_a_formula(python: Statement) -> bool:
    """Whether it is a `return` that computes something."""
    return python.kind == "return" and not re.fullmatch(r"return[\w\s,()]*", python.code)


def _is_blank(statement: Statement) -> bool:
    return bool(re.search(r"= *(0\.?0?$|\[\]|(np\.)?(zeros|empty))", statement.code))


@cache
def _words(code: str) -> frozenset[str]:
    words = (bare(word) for word in re.findall(r"[^\W\d]\w*", code))
    spelt = {"length": "len", "numel": "len", "size": "shape"}
    return frozenset(spelt.get(word, word) for word in words) - {"np", "return", "range", "in"}
