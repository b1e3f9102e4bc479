"""Tell a failure in code that only plots from one that bears on a function's answer."""

import ast
from types import FrameType

from pyport.python.effects import bound_in, changed_in
from pyport.python.inert import Inert
from pyport.python.reach import reach
from pyport.python.scanner import loaded
from pyport.python.source import Source


def only_plots(frame: FrameType, line: int, sources: dict[str, Source]) -> bool:
    """Whether a statement around this line draws, and leaves nothing that its function uses."""
    code, scope = frame.f_code, frame.f_globals | frame.f_locals
    function = sources[code.co_filename].definitions.get(code.co_firstlineno)
    if not isinstance(function, ast.FunctionDef):
        return False
    around = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.stmt) and node is not function
        if node.lineno <= line <= (node.end_lineno or line)
    ]
    blocks = [node for node in around if hasattr(node, "body")]  # from the outside in
    on_the_line = ast.Module([node for node in around if node not in blocks], [])
    for k, statement in enumerate([*blocks, on_the_line]):
        loops = [outer.lineno for outer in blocks[:k] if isinstance(outer, ast.For | ast.While)]
        inside, start = set(ast.walk(statement)), min([*loops, getattr(statement, "lineno", line)])
        later = {n.id for n in loaded(function) if n.lineno >= start and n not in inside}
        leaves = any(isinstance(node, ast.Return | ast.Break | ast.Continue) for node in inside)
        if leaves or later & {*bound_in(statement), *changed_in(statement)}:
            continue
        calls = (node.func for node in inside if isinstance(node, ast.Call))
        called = [scope.get(name.id) for callee in calls for name in loaded(callee)]
        reads = reach(called, sources.__contains__).reads
        if any(isinstance(v, Inert) for v in called + [r.namespace.get(r.name) for r in reads]):
            return True
    return False
