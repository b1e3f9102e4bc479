"""Which variables depend on what Python cannot repeat, and which are never used."""

from collections.abc import Iterable, Iterator

from pyport.core.statements import Node
from pyport.octave import tree
from pyport.octave.source import MFile
from pyport.octave.stubs import DRAWING

_DRAWN = """
    rand rande randg randi randn randp randperm randsample sprand sprandn
    binornd exprnd mvnrnd normrnd poissrnd unidrnd unifrnd
"""
_CLOCKS = "clock cputime date now tic time toc"
RANDOM = frozenset(_DRAWN.split() + _CLOCKS.split())
FIGURES = frozenset(DRAWING)

_IDLE = ("columns", "length", "numel", "rows", "size", "zeros")  # they compute no result
# Past the solution and its cost, their outputs say only how Octave's own search went.
_OPTIMISERS = ("fminbnd", "fmincon", "fminsearch", "fminunc", "fsolve", "fzero", "sqp")
_JUMPED = ""  # among tainted names: whether we get here at all is tainted


def variables(*nodes: Node) -> set[str]:
    """The names that this code assigns or takes, which are therefore no functions."""
    found: set[str] = set()
    for node in tree.walk(*nodes):
        if isinstance(node, tree.Assign):
            found.update(map(tree.root, node.targets))
        elif isinstance(node, tree.For):
            found.update(tree.names(node.target))
        elif isinstance(node, tree.Declare):
            found.update(map(tree.root, node.variables))
        elif isinstance(node, tree.Lambda | tree.Function):
            found.update(node.parameters)
    return found - {""}


def tainted(file: MFile, sources: frozenset[str]) -> dict[Node, set[str]]:
    """The names that depend on a call of one of `sources`, after each command of the file.

    They include the sources themselves, and each function of the family that passes one's value on.
    """
    functions = [
        (member.name if member.header and k == 0 else function.name, function)
        for member in file.family
        for k, function in enumerate(member.functions)
    ]
    names = set(sources) - {name for name, _ in functions}
    while passing := {
        name
        for name, function in functions
        if name not in names
        and _after(function.body, names - variables(function)) & {*function.outputs}
    }:
        names |= passing
    names -= variables(*file.commands) | {*file.parameters}
    states = {}
    for command in file.commands:
        states[command] = names = _after([command], names)
    return states


def tainted_output(file: MFile, sources: frozenset[str]) -> int | None:
    """The line from which one of a function's outputs depends on one of `sources`."""
    line = None
    for command, names in tainted(file, sources).items():
        line = (line or command.span.line) if names & {*file.outputs} else None
    return line


def _after(nodes: Iterable[Node], before: set[str], forced: bool = False) -> set[str]:
    names = set(before)
    for node in nodes:
        forced = forced or _JUMPED in names
        if isinstance(node, tree.Assign):
            targets = set(map(tree.root, node.targets))
            if forced or names.intersection(_reads(node)):
                names |= targets - {""}
            else:
                names -= targets - {""}
        elif isinstance(node, tree.Jump) and forced:
            names.add(_JUMPED)
        elif isinstance(node, tree.For | tree.Block):
            names = _after_block(node, names, forced)
    return names


def _after_block(block: tree.For | tree.Block, before: set[str], forced: bool) -> set[str]:
    names = set(before)
    clauses = block.clauses if isinstance(block, tree.Block) else ()
    is_loop = tree.is_loop(block)
    while True:
        known = len(names)
        tests = [block.values] if isinstance(block, tree.For) else [c.value for c in clauses]
        forced = forced or bool(names.intersection(tree.names(*tests)))
        if isinstance(block, tree.For):
            names.update(tree.names(block.target) if forced else ())
            names |= _after(block.body, names, forced)
        names = names.union(*(_after(clause.body, names, forced) for clause in clauses))
        if not is_loop or len(names) == known:
            break
    returns = any(isinstance(n, tree.Jump) and n.keyword == "return" for n in tree.walk(block))
    return names - {_JUMPED} if is_loop and not returns and _JUMPED not in before else names


def _reads(assign: tree.Assign) -> list[str]:
    """`x(i) = 0` and `x += 1` read x too."""
    partial = [t for t in assign.targets if assign.operator or not isinstance(t, tree.Name)]
    return tree.names(assign.value, *partial)


def never_used(script: MFile) -> list[tuple[str, Node]]:
    """Each variable that a command computes and no later one reads. Plotting it does not count."""
    unread: dict[str, Node] = {}
    lost = []
    own = variables(*script.commands)
    for command in script.commands:
        read, computed = set(), []
        for node in _simple(command):
            if isinstance(node, tree.Assign):
                targets = [name for name in map(tree.root, node.targets) if name]
                reads = set(_reads(node))
                read.update(reads - {*targets})
                is_setting = node is command and is_literal(node)
                answers = targets[:2] if tree.root(node.value) in _OPTIMISERS else targets
                computed += [] if is_setting or tree.root(node.value) in _IDLE else answers
                unread = {n: by for n, by in unread.items() if n not in reads}
                lost += [(n, unread.pop(n)) for n in targets if n in unread and node is command]
            elif not (isinstance(node, tree.Evaluate) and tree.root(node.value) in FIGURES - own):
                read.update(tree.names(node))
        unread |= dict.fromkeys(computed, command)
        unread = {name: by for name, by in unread.items() if name not in read}
    return [*lost, *unread.items()]


def is_literal(assign: tree.Assign) -> bool:
    """Whether it only sets a variable to a value that is typed in."""
    computes = tree.Name | tree.Binary | tree.Lambda
    is_whole = not assign.operator and isinstance(assign.targets[0], tree.Name)
    return is_whole and not any(isinstance(node, computes) for node in tree.walk(assign.value))


def _simple(command: Node) -> Iterator[Node]:
    """The simple statements in a command, and the values in its blocks' first lines."""
    for node in tree.walk(command):
        if isinstance(node, tree.Assign | tree.Evaluate):
            yield node
        elif isinstance(node, tree.For):
            yield node.values
        elif isinstance(node, tree.Clause) and node.value:
            yield node.value
