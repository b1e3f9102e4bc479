"""Trace a port by the rules of the Octave probes: each site's last value in each pass."""

import ast
import builtins
import copy
import math
from collections import Counter
from typing import Any

import numpy as np

from pyport.parity.compare import as_numbers
from pyport.ports.program import Program, Trees
from pyport.ports.scanner import assigned
from pyport.runs import STATEMENT_BUDGET, STEP_COST, Site, Step

_NAME = "__pyport__"


class Tracer(ast.NodeTransformer):
    """Makes probed copies of a program's code in `trees`, and collects what the probes see."""

    def __init__(self, program: Program) -> None:
        self.sites: list[Site] = []
        self.nodes: dict[Site, ast.AST] = {}  # what each site evaluates
        self.owners: dict[Site, str] = {}  # the function that each site is in
        self._steps: list[Step] = []
        self._seen: dict[int, tuple[tuple[int, ...], Any]] = {}
        self._spent: Counter[int] = Counter()
        self._turn = 0
        definitions = program.definitions()
        self._wanted = {(file, node.lineno) for file, node in definitions}
        self._entry = [(file, node.lineno) for file, node in definitions[:1]]
        self._function, self._counts_passes = "", False
        trees = {}
        for self._file, source in program.sources.items():
            trees[self._file] = ast.fix_missing_locations(self.visit(copy.deepcopy(source.tree)))
        self.trees: Trees = trees
        setattr(builtins, _NAME, self)

    # Placing the probes.

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._function, self._counts_passes
        if self._function or (self._file, node.lineno) in self._wanted:
            self._function, self._counts_passes = (
                node.name,
                (self._file, node.lineno) in self._entry,
            )
        self.generic_visit(node)
        self._function, self._counts_passes = outer
        return node

    def visit_For(self, node: ast.For | ast.While) -> ast.AST | list[ast.stmt]:
        outermost, self._counts_passes = self._counts_passes, False
        self.generic_visit(node)
        self._counts_passes = outermost
        if not outermost:
            return node
        node.body.insert(0, self._probe(node, "next_pass()"))
        return [node, self._probe(node, "leave()")]

    visit_While = visit_For

    def visit_Assign(self, node: ast.stmt) -> list[ast.stmt]:
        names = assigned(node) if self._function else []
        calls = [f"see({self._site(node.lineno, name, node)}, {name})" for name in names]
        return [node, *(self._probe(node, call) for call in calls)]

    visit_AugAssign = visit_AnnAssign = visit_Expr = visit_Assign

    def visit_Return(self, node: ast.Return) -> ast.AST:
        """Returned values are sites named "return 0", "return 1" and so on."""
        if not self._function or node.value is None:
            return node
        values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        if not any(isinstance(value, ast.Starred) for value in values):
            for k, value in enumerate(values):
                site = ast.Constant(self._site(value.lineno, f"return {k}", value))
                see = ast.Attribute(ast.Name(_NAME, ast.Load()), "see", ast.Load())
                values[k] = ast.Call(see, [site, value], [])
            node.value = node.value if isinstance(node.value, ast.Tuple) else values[0]
        return node

    def _site(self, line: int, variable: str, node: ast.AST) -> int:
        site = Site(self._file, line, variable)
        self.sites.append(site)
        self.nodes[site], self.owners[site] = node, self._function
        return len(self.sites) - 1

    def _probe(self, node: ast.stmt, call: str) -> ast.stmt:
        probe = ast.parse(f"{_NAME}.{call}").body[0]
        for part in ast.walk(probe):
            ast.copy_location(part, node)
        return probe

    # What the probes call.

    def see(self, site: int, value: Any) -> Any:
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
        self._flush(last=self._turn == 0)
        self._turn += 1

    def leave(self) -> None:
        self._flush(last=True)
        self._turn = 0

    def take(self) -> list[Step]:
        self.leave()
        return self._steps

    def _flush(self, *, last: bool) -> None:
        for site, (shape, value) in self._seen.items():
            if last or self._spent[site] < STATEMENT_BUDGET:
                size = math.prod(shape)
                self._spent[site] += max(size, STEP_COST)
                kept = as_numbers(value) if size <= STATEMENT_BUDGET else None
                self._steps.append(Step(self.sites[site], self._turn, shape, kept))
        self._seen = {}
