"""What a function's code does with its arguments. It decides which other inputs are fair to try."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import TypeVar

from pyport.core.statements import Node, Span
from pyport.octave import tree
from pyport.octave.flow import variables
from pyport.octave.source import MFile


class Use(Flag):
    NONE = 0
    COUNT = auto()  # a size, a power, or an end of a range
    INDEX = auto()
    MATCHED = auto()  # tested for equality, as labels are
    WHOLE = auto()  # handed to something like `mod`
    TESTED = auto()  # tested for zero, or taken from 1
    ARITHMETIC = auto()
    RESHAPED = auto()
    SOLVED = auto()  # the matrix of a `\` or `/`


@dataclass
class Treatment:
    """What the code does with a value."""

    use: Use = Use.NONE
    options: set[float | str] = field(default_factory=set)  # what it is tested for
    limits: set[float] = field(default_factory=set)  # the numbers that it is compared with


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SOLVERS = _words(
    """fminbnd fmincon fminsearch fminunc fsolve fzero glpk lsqnonneg pqpnonneg qp sqp bicg bicgstab
    cgs gmres pcg eigs svds dblquad integral integral2 quad quadcc quadgk quadl quadv lsode ode23
    ode23s ode45"""
)
_INVERSES = _words("\\ chol cond det eig inv inverse linsolve mldivide null pinv polyfit rank svd")
_ORDERINGS = _words("< <= > >= == != cummax cummin histc lookup max median min mode sort sortrows")
ROUNDINGS = _words("ceil fix floor idivide int16 int32 int64 int8 mod rem round uint8")

_PASSING = (ROUNDINGS - {"mod", "rem"}) | _words("abs cumsum double max min sort sum unique")
_PASSING_FIRST = _words("fliplr flipud mod rem repmat reshape transpose")
_TAKING = {
    **dict.fromkeys(_words("cell eye false Inf magic nan NaN ones true zeros"), (Use.COUNT, 0)),
    **dict.fromkeys(_words("diff nthroot power repmat reshape vander"), (Use.COUNT, 1)),
    **dict.fromkeys(_words("linspace logspace polyfit"), (Use.COUNT, 2)),
    **dict.fromkeys(_words("factorial nchoosek primes"), (Use.COUNT, 0)),
    **dict.fromkeys(_words("accumarray ind2sub sparse sub2ind"), (Use.INDEX, 0)),
    **dict.fromkeys(_words("eq intersect isequal ismember mode setdiff unique"), (Use.MATCHED, 0)),
    **dict.fromkeys(_words("strcmp strcmpi strncmp"), (Use.MATCHED, 0)),
    **dict.fromkeys(_words("bitand bitor bitshift bitxor dec2bin gcd lcm"), (Use.WHOLE, 0)),
    **dict.fromkeys(_words("circshift idivide isprime mod rem"), (Use.WHOLE, 0)),
    **dict.fromkeys(_words("all any find logical nnz not xor"), (Use.TESTED, 0)),
}  # how a function uses its arguments, from this one on

_NOWHERE = Span(0, 0, 0, 0)
_Variable = tuple[str, str]  # its function, and its name


class Habits:
    """Read from the function and all that it calls, but for the inside of a solver."""

    def __init__(self, file: MFile) -> None:
        self._functions = {
            member.name if k == 0 else function.name: function
            for member in reversed(file.family)
            for k, function in enumerate(member.functions)
            if member.header
        }
        if not file.header:
            self._functions[file.name] = tree.Function(_NOWHERE, "", (), (), (), file.commands)
        self._main = file.name
        self._treatments: dict[_Variable, Treatment] = defaultdict(Treatment)
        self._flows: dict[_Variable, set[_Variable]] = defaultdict(set)  # where a value goes on to
        self._feeds: dict[str, set[str]] = defaultdict(set)  # all that a name is computed from
        self.words: set[str] = set()  # the functions, operators and keywords
        self.numbers: set[float | None] = set()  # typed in as a size, a setting or a label
        self.thresholds: set[float] = set()  # numbers that something is compared with
        self.spelt_out: set[float] = set()  # last indices, as in `theta(2)` and `for j = 1:3`
        self.compared: set[str] = set()  # variables that bear on a comparison or a rounding
        self.takes_steps = False  # through a range whose points may be rounded
        self.divisors: set[float] = set()  # numbers that something is divided by
        self.solvers: set[str] = set()  # Octave's own, and functions that are handed a function
        waiting = [file.name] if file.name in self._functions else []
        for name in waiting:
            waiting += [called for called in self._read(name) if called not in waiting]
        self.solvers |= self.words & _SOLVERS
        self.compared = _reached(self.compared, self._feeds)
        self.inverts = bool(self.words & _INVERSES)
        self.chooses = bool(self.words & (_ORDERINGS | ROUNDINGS))

    def treatment(self, parameter: str) -> Treatment:
        """That of the parameter, and of each variable that its value goes on to."""
        whole = Treatment()
        for variable in _reached({(self._main, parameter)}, self._flows):
            part = self._treatments[variable]
            whole.use |= part.use
            whole.options |= part.options
            whole.limits |= part.limits
        return whole

    def _read(self, name: str) -> list[str]:
        """Learn from one function. Returns those that it calls, without a handle."""
        function = self._functions[name]
        self._in, self._variables = name, variables(function)
        nodes = list(tree.walk(function))
        assigns = [(tree.root(n.targets[0]), n.value) for n in nodes if isinstance(n, tree.Assign)]
        counts = Counter(to for to, _ in assigns)
        handles = {to for to, value in assigns if isinstance(value, tree.Lambda | tree.Handle)}
        self._sizes = {to for to, value in assigns if tree.root(value) == "size"}
        once = [(to, _number(value)) for to, value in assigns if counts[to] == 1]
        self._constants = {to: number for to, number in once if number is not None}
        self.numbers.update(self._constants.values())
        called = set(tree.names(function)) - self._variables
        for node in nodes:
            self._learn(node)
            if isinstance(node, tree.Index) and tree.root(node) in self._functions:
                handed = (
                    isinstance(a, tree.Lambda | tree.Handle) or tree.root(a) in handles
                    for a in node.arguments
                )
                if any(handed):
                    self.solvers.add(tree.root(node))
                    called.discard(tree.root(node))
        self.words |= called - self._functions.keys()
        self._feeds[name].update(function.outputs)
        return sorted(called & self._functions.keys())

    def _learn(self, node: Node) -> None:
        if isinstance(node, tree.Assign):
            self._flow(node.value, (self._in, tree.root(node.targets[0])))
            for target in node.targets:
                self._feeds[tree.root(target)].update(tree.names(node.value))
        elif isinstance(node, tree.For):
            self._flow(node.values, (self._in, tree.root(node.target)))
            self._spell(node.values)
        elif isinstance(node, tree.Range):
            self._note(Use.COUNT, node.first, node.last)
            self.numbers.add(_number(node.last))
            self.takes_steps |= may_step_by_a_fraction(node)
        elif isinstance(node, tree.Binary):
            self._learn_operator(node)
        elif isinstance(node, tree.Unary) and node.operator == "!":
            self._note(Use.TESTED, node.operand)
        elif isinstance(node, tree.Index) and not self._is_call(node):
            self._note(Use.INDEX, *node.arguments)
            if not node.braces and tree.root(node) not in self._sizes:
                self._spell(*node.arguments)
        elif isinstance(node, tree.Index):
            self._learn_call(tree.root(node), node.arguments)
        elif isinstance(node, tree.Block):
            first, *others = node.clauses
            self.words.add(first.keyword)
            if first.keyword == "switch":
                self._match(first.value, *(clause.value for clause in others))
            else:
                self._note(Use.TESTED, *(clause.value for clause in node.clauses))
        elif isinstance(node, tree.Jump):
            self.words.add(node.keyword)

    def _is_call(self, node: tree.Index) -> bool:
        return isinstance(node.base, tree.Name) and node.base.name not in self._variables

    def _learn_operator(self, node: tree.Binary) -> None:
        sign, sides = node.operator, (node.left, node.right)
        self.words.add(sign)
        if sign in _ORDERINGS:
            self._compare(sides, in_order=sign not in ("==", "!="))
        if sign in ("==", "!="):
            self._match(*sides)
        elif sign in ("&", "&&", "|", "||"):
            self._note(Use.TESTED, *sides)
        elif sign not in _ORDERINGS:  # an inner sum or product notes its own sides
            self._note(Use.ARITHMETIC, *(side for side in sides if not _is_arithmetic(side)))
        if sign in ("/", "./"):
            self.divisors.add(self._constants.get(tree.root(node.right), _number(node.right)) or 1)
        if sign == "-" and _number(node.left) == 1:
            self._note(Use.TESTED, node.right)
        elif sign in ("^", ".^"):
            self._note(Use.COUNT, node.right)
        elif sign in ("\\", "/"):
            self._note(Use.SOLVED, node.left if sign == "\\" else node.right)

    def _learn_call(self, name: str, arguments: tuple[Node, ...]) -> None:
        if name in self._functions:
            for argument, parameter in zip(
                arguments, self._functions[name].parameters, strict=False
            ):
                self._flow(argument, (name, parameter))
                self._feeds[parameter].update(tree.names(argument))
            return
        use, first = _TAKING.get(name, (Use.NONE, 0))
        if use == Use.MATCHED:
            self._match(*arguments)
        else:
            self._note(use, *arguments[first : 1 if name == "accumarray" else None])
        self.numbers.update(map(_number, arguments[first:] if use == Use.COUNT else ()))
        if name == "reshape":
            self._note(Use.RESHAPED, *arguments[:1])
        if name in _ORDERINGS | ROUNDINGS:
            self._compare(arguments if len(arguments) == 2 else arguments[:1])

    def _compare(self, sides: Sequence[Node], *, in_order: bool = True) -> None:
        self.compared.update(tree.names(*sides))
        numbers = (self._constants.get(tree.root(side), _number(side)) for side in sides)
        limits = {number for number in numbers if number is not None and (in_order or number)}
        self.thresholds |= limits
        for variable in self._carried(*sides):
            self._treatments[variable].limits |= limits

    def _match(self, *sides: Node | None) -> None:
        items = [item for side in sides for item in _items(side)]
        options = {n.value if isinstance(n, tree.Text) else _number(n) for n in items}
        known = {option for option in options if option is not None}
        self.numbers.update(map(_number, items))
        self._note(Use.TESTED if known == {0} else Use.MATCHED, *sides)
        for variable in self._carried(*sides):
            self._treatments[variable].options |= known

    def _spell(self, *indices: Node) -> None:
        for index in indices:
            for item in _items(index.last if isinstance(index, tree.Range) else index):
                self.spelt_out.add(_number(item) or 0)

    def _note(self, use: Use, *nodes: Node | None) -> None:
        for variable in self._carried(*nodes):
            self._treatments[variable].use |= use

    def _flow(self, node: Node, to: _Variable) -> None:
        for variable in self._carried(node):
            self._flows[variable].add(to)

    def _carried(self, *nodes: Node | None) -> Iterator[_Variable]:
        """The variables whose values come through in these expressions, whole if they were."""
        waiting = list(nodes)
        for node in waiting:
            if isinstance(node, tree.Unary) and node.operator != "!":
                waiting.append(node.operand)
            elif isinstance(node, tree.Binary) and _is_arithmetic(node):
                waiting += [node.left, node.right]
            elif isinstance(node, tree.Matrix):
                waiting += _items(node)
            elif node and tree.root(node) in self._variables:
                yield self._in, tree.root(node)
            elif isinstance(node, tree.Index) and not self._is_call(node):
                waiting.append(node.base)
            elif isinstance(node, tree.Index):
                name = tree.root(node)
                if name in self._functions:
                    yield from ((name, output) for output in self._functions[name].outputs[:1])
                elif name in _PASSING | _PASSING_FIRST | {"lower", "upper"}:
                    waiting += node.arguments[: None if name in ("min", "max") else 1]


def may_step_by_a_fraction(node: tree.Range) -> bool:
    return bool(node.step) and not (_number(node.step) or 0.5).is_integer()


def _is_arithmetic(node: Node) -> bool:
    return isinstance(node, tree.Binary) and node.operator.strip(".") in "+-*/"


def _items(node: Node | None) -> list[Node]:
    if isinstance(node, tree.Matrix):
        return [item for row in node.rows for item in row]
    return [node] if node else []


def _number(node: Node | None) -> float | None:
    if isinstance(node, tree.Unary) and node.operator == "-":
        number = _number(node.operand)
        return None if number is None else -number
    with suppress(ValueError):  # such as 1i and 0x1F
        return float(node.text) if isinstance(node, tree.Number) else None
    return None


_Item = TypeVar("_Item")


def _reached(start: set[_Item], edges: dict[_Item, set[_Item]]) -> set[_Item]:
    found = list(start)
    seen = set(start)
    for item in found:
        new = edges.get(item, set()) - seen
        found += new
        seen |= new
    return seen
