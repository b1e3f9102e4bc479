"""A function or a script, and what its code does with its variables."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from pyport.core.errors import PyportError
from pyport.core.statements import Node
from pyport.octave import tree
from pyport.octave.parser import ParseError
from pyport.octave.scanner import parse
from pyport.octave.source import MFile
from pyport.translate.kinds import Variables


@dataclass(eq=False)
class Routine:
    file: MFile
    node: Node | None  # a script has none
    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    body: list[Node]
    help: str = ""
    # The rest is learnt as it is translated.
    captured: Variables = field(default_factory=dict)
    may_return_argument: bool = False
    needs_rows: bool = False  # it sums down the columns of a table that it was given

    @property
    def is_anonymous(self) -> bool:
        return isinstance(self.node, tree.Lambda | tree.Handle)

    @cached_property
    def nodes(self) -> list[Node]:
        return list(tree.walk(*self.body))

    @cached_property
    def writes(self) -> defaultdict[str, dict[Node, Node]]:
        """For each variable, each target in it and the statement that assigns that."""
        writes: defaultdict[str, dict[Node, Node]] = defaultdict(dict)
        for node in self.nodes:
            for target in (node.target,) if isinstance(node, tree.For) else tree.targets(node):
                writes[tree.root(target)][target] = node
        return writes

    @cached_property
    def reads(self) -> defaultdict[str, set[Node]]:
        reads: defaultdict[str, set[Node]] = defaultdict(set)
        for node in self.nodes:
            if isinstance(node, tree.Name):
                by = self.writes[node.name].get(node)
                if by is None or isinstance(by, tree.Assign) and by.operator:
                    reads[node.name].add(node)
        return reads

    def has_variable(self, name: str) -> bool:
        return name in self.parameters or name in self.captured or bool(self.writes[name])

    @cached_property
    def subscripts(self) -> set[Node]:
        """All that stands in the subscripts of variables."""
        indexed = (n for n in self.nodes if isinstance(n, tree.Index))
        parts = (n.arguments for n in indexed if self.has_variable(tree.root(n)))
        return {node for arguments in parts for node in tree.walk(*arguments)}

    @cached_property
    def loops(self) -> list[Node]:
        return [node for node in self.nodes if tree.is_loop(node)]

    def any_after(self, place: Node, nodes: Iterable[Node]) -> bool:
        """Whether one of the nodes may run after this place."""
        around = (n.span for n in self.loops if n.span.start < place.span.start < n.span.end)
        start = min((span.start for span in around), default=place.span.end)
        return any(node.span.start >= start for node in nodes)

    def is_read(self, name: str, after: Node) -> bool:
        return name in self.outputs or self.any_after(after, self.reads[name])

    def is_altered(self, name: str, after: Node) -> bool:
        """Whether a part of the variable may be assigned, which Python does in place."""
        return self.any_after(after, (t for t in self.writes[name] if not isinstance(t, tree.Name)))

    def alters_argument(self, name: str) -> bool:
        """Whether a part of a parameter is assigned while it may still be the caller's array."""
        for target, by in self.writes[name].items():
            if not isinstance(target, tree.Name):
                return True
            if isinstance(by, tree.Assign) and by in self.body:
                break
        return False


def routines(file: MFile) -> list[Routine]:
    """A file's script, if it is one, and then its functions."""
    try:
        nodes = file.nodes or parse(file.text)  # which says why there are none
    except ParseError as error:
        raise PyportError(f"{file.path}, {error}") from None
    found = []
    if not file.header:
        text, body = _help([node for node in nodes if not isinstance(node, tree.Function)])
        found.append(Routine(file, None, file.path.stem, (), (), body, text))
    for f in file.functions:
        earlier = reversed(nodes[: nodes.index(f)] if file.header else ())
        above, _ = _help(list(takewhile(lambda n: isinstance(n, tree.Comment), earlier))[::-1])
        text, body = (above, list(f.body)) if above else _help(list(f.body))
        name = f.name if found else file.name
        found.append(Routine(file, f, name, f.parameters, f.outputs, body, text))
    return found


def _help(nodes: list[Node]) -> tuple[str, list[Node]]:
    """The text of the first run of comments, and the nodes after it."""
    run: list[tree.Comment] = []
    for node in nodes:
        is_apart = run and node.span.line > run[-1].span.last_line + 1
        if is_apart or not isinstance(node, tree.Comment):
            break
        run.append(node)
    return "\n".join(comment.text for comment in run), nodes[len(run) :]
