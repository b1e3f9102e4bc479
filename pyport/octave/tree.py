"""The tree of an Octave file. Nodes are frozen, and equal only to themselves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

from pyport.core.statements import Node

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[_Class]) -> type[_Class]:
    return dataclass(frozen=True, eq=False)(cls)


# Expressions


@_node
class Number(Node):
    text: str  # as written


@_node
class Text(Node):
    value: str  # without quotes, and with the escapes of a double-quoted string undone


@_node
class Name(Node):
    name: str


@_node
class Mark(Node):
    """A lone `:`, the `end` of an index, or the `~` of an unwanted value."""

    sign: str


@_node
class Unary(Node):
    """`-x`, `+x`, `!x`, `x'` or `x.'`. `~` is spelled `!`."""

    operator: str
    operand: Node


@_node
class Binary(Node):
    """`~=` is spelled `!=`, `**` is `^`, and `.+` is `+`. A long sum is deep: use `walk`."""

    operator: str
    left: Node
    right: Node


@_node
class Range(Node):
    first: Node
    step: Node | None
    last: Node


@_node
class Index(Node):
    """`base(...)` or `base{...}`: a call or an index. `hold on` is `hold('on')`."""

    base: Node
    arguments: tuple[Node, ...]
    braces: bool = False


@_node
class Field(Node):
    """`base.name`, also of a package; or `base.(name)`."""

    base: Node
    name: str | Node


@_node
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]
    braces: bool = False


@_node
class Handle(Node):
    name: str


@_node
class Lambda(Node):
    parameters: tuple[str, ...]
    value: Node


# Statements


@_node
class Assign(Node):
    """Also an expression, as in `a = b = 0`. `k++` is `k += 1`."""

    targets: tuple[Node, ...]
    operator: str  # the `+` of `+=`, or nothing
    value: Node
    shown: bool = False  # no semicolon follows


@_node
class Evaluate(Node):
    value: Node
    shown: bool = False


@_node
class Jump(Node):
    keyword: str  # break, continue or return


@_node
class Declare(Node):
    """`global a b = 1`, `persistent c`, or a line of an `arguments` block."""

    keyword: str
    variables: tuple[Node, ...]  # each a Name or an Assign


@_node
class Comment(Node):
    text: str  # without its marks
    trailing: bool  # code comes before it on its line


@_node
class Clause(Node):
    """A keyword, what follows it on its line, and the statements up to the next keyword."""

    keyword: str
    value: Node | None
    body: tuple[Node, ...] = ()


@_node
class Block(Node):
    """An if, switch, while, do, try, unwind_protect or arguments. `until` is a last clause."""

    clauses: tuple[Clause, ...]


@_node
class For(Node):
    target: Node
    values: Node
    body: tuple[Node, ...] = ()


@_node
class Function(Node):
    name: str
    parameters: tuple[str, ...]  # "~" for one that is ignored
    outputs: tuple[str, ...]
    defaults: tuple[Assign, ...]
    body: tuple[Node, ...] = ()


def walk(*nodes: Node | None) -> Iterator[Node]:
    """The nodes and all that is in them, each before its parts. It does not recurse."""
    waiting: list[object] = [nodes]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += reversed(vars(item).values())
        elif type(item) is tuple:
            waiting += reversed(item)


def names(*nodes: Node | None) -> list[str]:
    """The variables and functions that are mentioned, once each. Fields are not among them."""
    return list(dict.fromkeys(n.name for n in walk(*nodes) if isinstance(n, Name | Handle)))


def targets(node: Node) -> tuple[Node, ...]:
    """What a node assigns to, if it is an assignment."""
    return node.targets if isinstance(node, Assign) else ()


def is_loop(node: Node) -> bool:
    is_while = isinstance(node, Block) and node.clauses[0].keyword in ("while", "do")
    return is_while or isinstance(node, For)


def root(node: Node) -> str:
    """The `x` of `x`, `x(i)` or `x.a{2}`. Other expressions have none."""
    while isinstance(node, Index | Field):
        node = node.base
    return node.name if isinstance(node, Name) else ""
