"""Trace a port by the rules of the Octave probes: each site's last value in each pass."""

import ast
import builtins
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from pyport.core.compare import as_numbers
from pyport.core.runs import STATEMENT_BUDGET, STEP_COST, Site, Step
from pyport.python.edits import last_name
from pyport.python.program import Program
from pyport.python.scanner import assigned, names_in
from pyport.python.source import parse

_NAME = "__pyport__"
_RESHAPERS = {"float", "array", "asarray", "item", "append", "copy", "ravel", "flatten", "squeeze"}
_RESHAPERS |= {"concatenate", "hstack", "vstack", "column_stack", "list", "tolist"}


class Traced(NamedTuple):
    """A port's trace, with the code behind each site. Returned values are "return 0" and so on."""

    steps: list[Step]
    nodes: dict[Site, ast.AST]
    functions: dict[Site, str]
    guards: dict[Site, Site]  # the `if` that a site stands under
    repeated: set[Site]  # those that run more than once in a pass

    def inputs(self, step: Step) -> list[Step]:
        """The latest steps before this one that gave it what it reads."""
        node, function = self.nodes[step.site], self.functions[step.site]
        read = names_in(_value(node))
        read |= {step.site.variable} if isinstance(node, ast.AugAssign) else set()
        latest: dict[str, Step] = {}
        for earlier in self.steps:
            if earlier is step:
                break
            variable, owner = earlier.site.variable, self.functions[earlier.site]
            if owner == function and variable in read and earlier.site != step.site:
                latest[variable] = earlier
            elif owner != function and owner in read and variable.startswith("return "):
                latest[owner] = earlier
        return list(latest.values())

    def only_passes_on(self, site: Site) -> bool:
        """Whether the line does no arithmetic of its own."""
        harmless = _RESHAPERS | set(self.functions.values())
        return not isinstance(self.nodes[site], ast.AugAssign) and not any(
            isinstance(part, ast.BinOp | ast.UnaryOp | ast.Compare | ast.Slice | ast.IfExp)
            or (isinstance(part, ast.Call) and last_name(part.func) not in harmless)
            for part in ast.walk(_value(self.nodes[site]))
        )

    def outputs(self, names: list[str]) -> dict[Site, str]:
        """The sites that give the function's outputs: its return, and the lines just before."""
        entry, found = self.functions[self.steps[-1].site], {}
        for step in self.steps[-len(names) - 9 :]:
            kind, _, position = step.site.variable.partition(" ")
            if kind == "return" and self.functions[step.site] == entry:
                for name in names[int(position) :][:1]:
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
    """Makes copies of a program's code, in `trees`, that report to a Tracer."""

    def __init__(self, program: Program, *, helpers: bool = True) -> None:
        self.sites: list[Site] = []
        self.nodes: dict[Site, ast.AST] = {}
        self.functions: dict[Site, str] = {}
        self.guards: dict[Site, Site] = {}
        self._guard: Site | None = None
        self._wanted = [(file, node.lineno) for file, node in program.definitions()]
        self._wanted = self._wanted if helpers else self._wanted[:1]
        self._function, self._counts_passes = "", False
        self.trees: dict[str, ast.Module] = {}
        for file, source in program.sources.items():
            self._file = file
            self.trees[file] = ast.fix_missing_locations(self.visit(parse(source.code)))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, place = (self._function, self._counts_passes), (self._file, node.lineno)
        if self._function or place in self._wanted:
            self._function, self._counts_passes = node.name, [place] == self._wanted[:1]
        self.generic_visit(node)
        self._function, self._counts_passes = outer
        return node

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.stmt]:
        outermost, self._counts_passes = self._counts_passes, False
        self.generic_visit(node)
        self._counts_passes = outermost
        if not outermost:
            return node
        node.body.insert(0, _statement(f"{_NAME}.next_pass()", node))
        return [node, _statement(f"{_NAME}.leave()", node)]

    visit_While = visit_For

    def visit_If(self, node: ast.If) -> ast.AST:
        outer, self._guard = self._guard, Site(self._file, node.lineno, "if")
        self.generic_visit(node)
        self._guard = outer
        return node

    def visit_Break(self, node: ast.Break) -> list[ast.stmt]:
        return [_statement(f"{_NAME}.see({self._site(node, 'break')}, 1)", node), node]

    def visit_Assign(self, node: ast.stmt) -> list[ast.stmt]:
        for part in ast.walk(node):  # what np.empty holds is chance, where Octave's holds zeros
            if (
                isinstance(part, ast.Attribute)
                and part.attr in ("empty", "empty_like")
                and last_name(part.value) == "np"
            ):
                part.attr = part.attr.replace("empty", "zeros")
        names = [n for n in ast.walk(node) if isinstance(n, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        probes = [
            f"{name} = " * (name in bound) + f"{_NAME}.see({self._site(node, name)}, {name})"
            for name in assigned(node)
            if self._function
        ]
        return [node, *(_statement(probe, node) for probe in probes)]

    visit_AugAssign = visit_AnnAssign = visit_Expr = visit_Assign

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if not self._function or node.value is None:
            return node
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        if not any(isinstance(value, ast.Starred) for value in values):
            for k, value in enumerate(values):
                see = ast.Attribute(ast.Name(_NAME, ast.Load()), "see", ast.Load())
                values[k] = ast.Call(
                    see, [ast.Constant(self._site(value, f"return {k}")), value], []
                )
            node.value = node.value if isinstance(node.value, ast.Tuple) else values[0]
        return node

    def _site(self, node: ast.stmt | ast.expr, variable: str) -> int:
        site = Site(self._file, node.lineno, variable)
        self.sites.append(site)
        self.nodes[site], self.functions[site] = node, self._function
        self.guards |= {site: self._guard} if self._guard else {}
        return len(self.sites) - 1


def _statement(code: str, beside: ast.stmt) -> ast.stmt:
    statement = ast.parse(code).body[0]
    for part in ast.walk(statement):
        ast.copy_location(part, beside)
    return statement


class Tracer:
    """Collects what the probes see. With `swap`, it forces that one value on the port."""

    def __init__(self, probes: Probes, swap: Step | None = None) -> None:
        self._probes, self._swap = probes, swap
        self._steps: list[Step] = []
        self._seen: dict[int, tuple[tuple[int, ...], Any]] = {}
        self._spent: Counter[int] = Counter()
        self._repeated: set[int] = set()
        self._turn = 0
        setattr(builtins, _NAME, self)

    def see(self, site: int, value: Any) -> Any:
        if site in self._seen:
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

    def next_pass(self) -> None:
        if self._swap and 0 < self._swap.turn == self._turn:
            raise SystemExit  # the swap has shown all that it can
        self._flush(last=self._turn == 0)
        self._turn += 1

    def leave(self) -> None:
        self._flush(last=True)
        self._turn = 0

    def take(self) -> Traced:
        self.leave()
        probes = self._probes
        repeated = {probes.sites[site] for site in self._repeated}
        return Traced(self._steps, probes.nodes, probes.functions, probes.guards, repeated)

    def _flush(self, *, last: bool) -> None:
        for site, (shape, value) in self._seen.items():
            if last or self._spent[site] < STATEMENT_BUDGET:
                size = math.prod(shape)
                self._spent[site] += max(size, STEP_COST)
                kept = as_numbers(value) if size <= STATEMENT_BUDGET else None
                self._steps.append(Step(self._probes.sites[site], self._turn, shape, kept))
        self._seen = {}
