"""The branches of a function that bear on its answer, and probes that show which are taken."""

from collections.abc import Iterable, Iterator

from pyport.core.runs import Site, SiteKind
from pyport.core.statements import Node
from pyport.octave import probes, tree
from pyport.octave.source import MFile

_COMPLAINTS = {"error", "print_usage", "rethrow", "usage", "warning"}
_COUNTS = {"exist", "nargin", "nargout"}
_CHECKS = _COUNTS | {"isa", "ischar", "isempty", "isfield", "isfloat", "islogical", "isnumeric"}
_SHAPES = {"columns", "iscolumn", "ismatrix", "isrow", "issquare", "isvector", "rows", "size"}


def marking(file: MFile, sites: list[Site]) -> probes.Probes:
    """A probe at each statement that matters, and on the unwritten `else` of each such `if`.

    Each site is added to `sites`, with its function for a variable.
    """
    closers = {s.end: s.start for s in file.statements if s.kind == "end"}
    first = len(sites)
    for function in file.functions:
        if not function.outputs or not any(isinstance(n, tree.Block) for n in tree.walk(function)):
            continue
        for node in _telling(function.body, function, _needed(function)):
            mark = f" {probes.slot(len(sites))} = 1; "
            is_test = isinstance(node, tree.Block)
            kind = SiteKind.TEST if is_test else SiteKind.ASSIGNMENT
            sites.append(Site(file.path.name, node.span.line, function.name, kind))
            yield (closers[node.span.end], f" else,{mark}") if is_test else (node.span.start, mark)
    yield from probes.declarations(file, range(first, len(sites)))


def _needed(function: tree.Function) -> set[str]:
    """Its outputs, and the names that it reads other than to print or plot them."""
    nodes = list(tree.walk(function))
    idle = {part for node in nodes if isinstance(node, tree.Evaluate) for part in tree.walk(node)}
    idle.update(target for node in nodes for target in tree.targets(node))
    return {*function.outputs, *(n.name for n in {*nodes} - idle if isinstance(n, tree.Name))}


def _telling(body: Iterable[Node], function: tree.Function, needed: set[str]) -> Iterator[Node]:
    """A block stands for the way past it."""
    for node in body:
        if isinstance(node, tree.Jump) or needed.intersection(map(tree.root, tree.targets(node))):
            yield node
        elif isinstance(node, tree.For):
            yield from _telling(node.body, function, needed)
        elif isinstance(node, tree.Block):
            first, last = node.clauses[0], node.clauses[-1]
            bodies = (c.body for c in node.clauses if not _is_a_check(c, function))
            inner = [part for some in bodies for part in _telling(some, function, needed)]
            yield from inner
            is_open = last.keyword in ("if", "elseif") and not _COUNTS & {*tree.names(first.value)}
            # The way past a jump has statements of its own.
            if is_open and inner and not any(isinstance(part, tree.Jump) for part in inner):
                yield node


def _is_a_check(clause: tree.Clause, function: tree.Function) -> bool:
    """Whether it only complains, or fills in or converts arguments."""
    calls = {tree.root(node.value) for node in clause.body if isinstance(node, tree.Evaluate)}
    if calls & _COMPLAINTS or clause.keyword == "catch":
        return True
    assigned = {tree.root(t) for node in tree.walk(*clause.body) for t in tree.targets(node)}
    fills_in = bool(assigned) and assigned <= {*function.parameters}
    return fills_in and bool(_CHECKS & {*tree.names(clause.value)})


def tested_for_shape(file: MFile) -> set[str]:
    """The variables whose shape a test looks at, itself or through a size that was put by."""
    nodes = list(tree.walk(*file.commands))
    tests = [n.value for n in nodes if isinstance(n, tree.Clause) and n.keyword != "while"]
    read = set(tree.names(*tests))
    tests += [
        n.value for n in nodes if isinstance(n, tree.Assign) and read & {*tree.names(*n.targets)}
    ]
    calls = (n for n in tree.walk(*tests) if isinstance(n, tree.Index) and tree.root(n) in _SHAPES)
    return {name for call in calls for name in tree.names(*call.arguments[:1])}
