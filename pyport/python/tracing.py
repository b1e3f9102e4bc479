"""Trace a port by the rules of the Octave probes: each site's last value in each pass."""

import ast
import builtins
import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyport.core.compare import as_numbers
from pyport.core.runs import STATEMENT_BUDGET, STEP_COST, Site, SiteKind, Step
from pyport.python.edits import last_name, statement_beside
from pyport.python.scanner import assigned, names_in

_NAME = "__pyport__"
_RESHAPERS = {"float", "array", "asarray", "item", "append", "copy", "ravel", "flatten", "squeeze"}
_RESHAPERS |= {"concatenate", "hstack", "vstack", "column_stack", "list", "tolist"}


class Traced(NamedTuple):
    """A port's trace, with the code behind each site."""

    steps: list[Step]
    nodes: dict[Site, ast.AST]
    functions: dict[Site, str]  # "" at the top level
    guards: dict[Site, Site]  # the `if` that a site stands under
    repeated: set[Site]  # those that run more than once in a pass
    entry: str  # the function whose outer loops count the passes
    loop: Site | None  # the one of those that ran longest
    passes: int

    def inputs(self, step: Step) -> list[Step]:
        """The latest steps before this one that gave it what it reads."""
        node, function = self.nodes[step.site], self.functions[step.site]
        read = names_in(_value(node))
        read |= {step.site.variable} if isinstance(node, ast.AugAssign) else set()
        givers = {}
        for site, owner in self.functions.items():
            if owner == function and site.variable in read and site != step.site:
                givers[site] = site.variable
            elif owner != function and owner in read and site.kind is SiteKind.RETURN:
                givers[site] = owner
        latest: dict[str, Step] = {}
        for earlier in self.steps if givers else ():
            if earlier is step:
                break
            if earlier.site in givers:
                latest[givers[earlier.site]] = earlier
        return list(latest.values())

    def only_passes_on(self, site: Site) -> bool:
        """Whether the line does no arithmetic of its own."""
        harmless = _RESHAPERS | set(self.functions.values())
        return not isinstance(self.nodes[site], ast.AugAssign) and not any(
            isinstance(part, ast.BinOp | ast.UnaryOp | ast.Compare | ast.Slice | ast.IfExp)
            or (isinstance(part, ast.Call) and last_name(part.func) not in harmless)
            for part in ast.walk(_value(self.nodes[site]))
        )

    def returned(self) -> list[Step]:
        """What the function returned, in its order."""
        own = [s for s in self.steps[-50:] if self.functions[s.site] == self.entry]
        return [step for step in own if step.site.kind is SiteKind.RETURN]

    def outputs(self, names: Mapping[int, str]) -> dict[Site, str]:
        """The sites that give the outputs in these positions: the return, and the lines before."""
        found = {}
        for step in self.returned():
            if name := names.get(step.site.position):
                sources = self.inputs(step) if self.only_passes_on(step.site) else []
                found[step.site] = name
                if len(sources) == 1:
                    found[sources[0].site] = name
        return found


def _value(node: ast.AST) -> ast.AST:
    """The expression whose value a site takes."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):  # of `.append`
        return ast.Tuple(node.value.args)
    return getattr(node, "value", node) if isinstance(node, ast.stmt) else node


class Probes(ast.NodeTransformer):
    """Changes `trees` in place, so that their code reports to a Tracer.

    It traces the `definitions`, each a file and the line of a def. Passes are counted in the
    first of them, or at the top level of the file `script`, which is then traced too.
    """

    def __init__(
        self, trees: dict[str, ast.Module], definitions: Sequence[tuple[str, int]], script: str = ""
    ) -> None:
        self.trees, self.entry = trees, ""
        self.sites: list[Site] = []
        self.nodes: dict[Site, ast.AST] = {}
        self.functions: dict[Site, str] = {}
        self.guards: dict[Site, Site] = {}
        self._wanted, self._first = definitions, None if script else next(iter(definitions), None)
        self._function = ""
        self._guard: Site | None = None
        for file, tree in trees.items():
            self._file = file
            self._traces = self._counts_passes = file == script
            ast.fix_missing_locations(self.visit(tree))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._function, self._traces, self._counts_passes, self._guard
        place = self._file, node.lineno
        self._traces = place in self._wanted or self._traces and bool(self._function)
        self._function, self._counts_passes, self._guard = node.name, place == self._first, None
        self.entry = node.name if self._counts_passes else self.entry
        self.generic_visit(node)
        self._function, self._traces, self._counts_passes, self._guard = outer
        return node

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.stmt]:
        outermost, self._counts_passes = self._counts_passes, False
        self.generic_visit(node)
        self._counts_passes = outermost
        if not outermost:
            return node
        site = self._site(node, SiteKind.TEST)
        node.body.insert(0, statement_beside(f"{_NAME}.next_pass({site})", node))
        return [node, statement_beside(f"{_NAME}.leave()", node)]

    visit_While = visit_For

    def visit_If(self, node: ast.If) -> ast.AST:
        outer, self._guard = self._guard, Site(self._file, node.lineno, "", SiteKind.TEST)
        self.generic_visit(node)
        self._guard = outer
        return node

    def visit_Break(self, node: ast.Break) -> list[ast.stmt]:
        if not self._traces:
            return [node]
        return [statement_beside(f"{_NAME}.see({self._site(node, SiteKind.BREAK)}, 1)", node), node]

    def visit_Assign(self, node: ast.stmt) -> list[ast.stmt]:
        if not self._traces:
            return [node]
        bound = set()
        for part in ast.walk(node):
            match part:
                case ast.Attribute(ast.Name("np"), "empty" | "empty_like"):
                    # What np.empty holds is chance, where Octave's holds zeros.
                    part.attr = part.attr.replace("empty", "zeros")
                case ast.Name(name, ast.Store()):
                    bound.add(name)
        probes = []
        for name in assigned(node):
            see = f"{_NAME}.see({self._site(node, SiteKind.ASSIGNMENT, name)}, {name})"
            probes.append(statement_beside(f"{name} = {see}" if name in bound else see, node))
        return [node, *probes]

    visit_AugAssign = visit_AnnAssign = visit_Expr = visit_Assign

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if not self._traces or node.value is None:
            return node
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        if not any(isinstance(value, ast.Starred) for value in values):
            for k, value in enumerate(values):
                see = ast.Attribute(ast.Name(_NAME, ast.Load()), "see", ast.Load())
                site = self._site(value, SiteKind.RETURN, position=k)
                values[k] = ast.Call(see, [ast.Constant(site), value], [])
            node.value = node.value if isinstance(node.value, ast.Tuple) else values[0]
        return node

    def _site(
        self, node: ast.stmt | ast.expr, kind: SiteKind, variable: str = "", position: int = 0
    ) -> int:
        site = Site(self._file, node.lineno, variable, kind, position)
        self.sites.append(site)
        self.nodes[site], self.functions[site] = node, self._function
        if self._guard:
            self.guards[site] = self._guard
        return len(self.sites) - 1


class Enough(BaseException):
    """Ends a traced run that has shown all that was asked of it."""


class Tracer:
    """Collects what the probes see. With `swap`, it forces that one value on the port.

    Given `turns`, it looks at no other passes, which is much quicker.
    """

    def __init__(
        self, probes: Probes, swap: Step | None = None, turns: Container[int] | None = None
    ) -> None:
        self._probes, self._swap, self._turns = probes, swap, turns
        self._looking = True
        self._steps: list[Step] = []
        self._seen: dict[int, tuple[tuple[int, ...], Any]] = {}
        self._spent: Counter[int] = Counter()
        self._repeated: set[int] = set()
        self._turn = self._passes = 0
        self._loop: Site | None = None
        setattr(builtins, _NAME, self)

    def see(self, site: int, value: Any) -> Any:
        if not self._looking:
            return value
        if self._seen.pop(site, None):  # so that steps are in the order of their last runs
            self._repeated.add(site)
        swap = self._swap
        if swap and (swap.site, swap.turn) == (self._probes.sites[site], self._turn):
            value = np.array(swap.value).reshape(np.shape(value))[()]
        if isinstance(value, float | int):
            self._seen[site] = (), value
        elif isinstance(value, list) and len(value) > STATEMENT_BUDGET:
            self._seen[site] = (len(value),), None
        elif isinstance(value, np.ndarray) and value.size > STATEMENT_BUDGET:
            self._seen[site] = value.shape, None
        elif isinstance(value, list) and value and isinstance(value[0], float):
            self._seen[site] = (len(value),), value.copy()  # a growing history: convert if kept
        elif (numbers := as_numbers(value)) is not None:
            self._seen[site] = numbers.shape, numbers.copy()
        return value

    def next_pass(self, loop: int) -> None:
        if self._swap and 0 < self._swap.turn == self._turn:
            raise Enough
        if self._seen:
            self._flush(last=self._turn == 0)
        self._turn += 1
        self._looking = self._turns is None or self._turn in self._turns
        if self._turn > self._passes:
            self._passes, self._loop = self._turn, self._probes.sites[loop]

    def leave(self) -> None:
        self._flush(last=True)
        self._turn, self._looking = 0, True

    def take(self) -> Traced:
        self.leave()
        probes = self._probes
        repeated = {probes.sites[site] for site in self._repeated}
        code = probes.nodes, probes.functions, probes.guards
        return Traced(self._steps, *code, repeated, probes.entry, self._loop, self._passes)

    def _flush(self, *, last: bool) -> None:
        for site, (shape, value) in self._seen.items():
            if last or self._spent[site] < STATEMENT_BUDGET:
                size = math.prod(shape)
                self._spent[site] += max(size, STEP_COST)
                kept = as_numbers(value) if size <= STATEMENT_BUDGET else None
                self._steps.append(Step(self._probes.sites[site], self._turn, shape, kept))
        self._seen = {}
