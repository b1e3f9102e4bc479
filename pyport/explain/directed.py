"""Edits that a finding calls for: they need the port's signature, its globals or its values."""

import ast
from collections.abc import Iterator

from pyport.core.calls import Call
from pyport.core.causes import PortCause
from pyport.explain.drafts import Edit, Edits
from pyport.explain.examining import FunctionExaminer
from pyport.explain.inputs import imported, in_order, other_defaults, own_data, own_sizes
from pyport.explain.outputs import holders, reordered, return_line, returned, returned_too, returns
from pyport.explain.proof import Standing
from pyport.explain.writing import Writer
from pyport.idioms.matching import MISSING_COPY
from pyport.idioms.slips import MISSING_OUTPUT, NEVER_FILLED, OUTPUT_ORDER, WRONG_VARIABLE
from pyport.python.calls.search import Search
from pyport.python.edits import Splice, last_name
from pyport.python.scanner import assigned, names_in

_OF_OUTPUTS = {PortCause.CHANGED_ARGUMENT, PortCause.OUTPUT_ORDER, PortCause.MISSING_OUTPUT}


class Director(FunctionExaminer):
    """Unless it `writes`, it only rearranges what the port has."""

    def __init__(self, search: Search, calls: list[Call], *, writes: bool) -> None:
        super().__init__(search, calls)
        self.writes = writes

    def directed(self, edits: Edits, case: int, standing: Standing) -> Iterator[Edit]:
        facts = {finding.cause: finding.facts for finding in standing.flaws.values()}
        if (crash := standing.crash) and crash.cause is PortCause.MISSING_GLOBAL:
            yield from imported(self.drafts, crash.file, crash.line or 0, crash.facts["name"])
        if facts.keys() - _OF_OUTPUTS:
            yield from in_order(self.drafts, self.search)
            yield from other_defaults(self.drafts, self.search, case)
            added = [name for edit in edits for name, _ in edit.parameters]
            yield from own_data(self.drafts, self.search, added)
            yield from own_sizes(self.drafts, self.search)
        if PortCause.CHANGED_ARGUMENT in facts:
            yield from sorted(self.drafts.offered(MISSING_COPY), key=lambda edit: edit.adds_a_line)
        file, function = self.subject.definitions[0]
        if not isinstance(function, ast.FunctionDef):
            return
        if PortCause.OUTPUT_ORDER in facts:
            for splices in reordered(function, self.drafts.codes[file]):
                yield Edit(OUTPUT_ORDER, file, return_line(function), tuple(splices))
        if PortCause.MISSING_OUTPUT in facts:
            # An earlier edit may have supplied only some. This one takes its place.
            rest = tuple(edit for edit in edits if edit.idiom is not MISSING_OUTPUT)
            flaws = (self.standing(rest, case) or standing).flaws
            for finding in [f for f in flaws.values() if f.cause is PortCause.MISSING_OUTPUT][:1]:
                if splices := self._completed(function, finding.facts["absent"], rest, case):
                    yield Edit(MISSING_OUTPUT, file, return_line(function), tuple(splices))

    def exchanged(self, wrong: list[str], edits: Edits, case: int) -> Iterator[Edit]:
        """The variable that holds each of these outputs, in place of what is returned for it."""
        for name, variable in self._holders(wrong, edits, case).items():
            yield from self._returning(name, variable, [])

    def replaced(self, misfits: list[str], edits: Edits, case: int) -> Iterator[Edit]:
        """Each of these outputs worked out anew, if the port has no variable or helper for it."""
        (_, function), *helpers = self.subject.definitions
        same, others = (
            self.bench.synonyms.same_variable,
            {getattr(f, "name", "") for _, f in helpers},
        )
        outputs = {name for node in returns(function) for name in names_in(node)}
        stores = (
            n for n in ast.walk(function) if isinstance(n, ast.stmt) and outputs & {*assigned(n)}
        )
        if any(names_in(store) & others for store in stores):
            return
        for name in misfits:
            if not any(same(name, variable) for variable in names_in(function)):
                yield from self._returning(name, *self._supplied(name, edits, case))

    def filled_in(self, wrong: list[str], edits: Edits, case: int) -> Iterator[Edit]:
        """Each of these outputs kept pass by pass, if the port only makes room for it."""
        file, function = self.subject.definitions[0]
        stores = [node for node in ast.walk(function) if isinstance(node, ast.stmt)]
        has_a_loop = any(isinstance(node, ast.For | ast.While) for node in stores)
        if not isinstance(function, ast.FunctionDef) or not has_a_loop:
            return
        values = [value for node in list(returns(function))[-1:] for value in returned(node)]
        for name, value in zip(self.bench.reference.outputs, values, strict=False):
            own = [store for store in stores if assigned(store) == [ast.unparse(value)]]
            match own:
                case [ast.Assign([ast.Name(variable)], ast.Call(maker)) as room] if (
                    name in wrong and last_name(maker) in ("zeros", "empty")
                ):
                    if supply := Writer(self, edits, case, file).supplied(function, name, variable):
                        gone = Splice(*self.drafts.codes[file].lines(room), "")
                        yield Edit(NEVER_FILLED, file, room.lineno, (gone, *supply))

    def _returning(self, name: str, variable: str, supply: list[Splice]) -> Iterator[Edit]:
        (file, function), k = self.subject.definitions[0], self.bench.reference.outputs.index(name)
        for node in list(returns(function))[-1:] if variable else ():
            for value in returned(node)[k : k + 1]:
                splices = self.drafts.codes[file].replace(value, variable)
                yield Edit(WRONG_VARIABLE, file, value.lineno, (*supply, *splices))

    def _supplied(self, name: str, edits: Edits, case: int) -> tuple[str, list[Splice]]:
        """A new variable, and the statements that give it this output. Both empty if none do."""
        file, function = self.subject.definitions[0]
        taken = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        variable = f"{name}_out" if name in taken else name
        if not isinstance(function, ast.FunctionDef) or not self.writes:
            return "", []
        supply = Writer(self, edits, case, file).supplied(function, name, variable)
        return variable if supply else "", supply

    def _holders(self, outputs: list[str], edits: Edits, case: int) -> dict[str, str]:
        expected = self.bench.expected_of(self.call(edits), case)
        wanted = {name: expected[self.bench.reference.outputs.index(name)] for name in outputs}
        return holders(self.trace(edits, case)[0], wanted, self.bench.synonyms)

    def _completed(
        self, function: ast.FunctionDef, absent: list[str], edits: Edits, case: int
    ) -> list[Splice]:
        """The function, returning as many of these outputs as it has or can be given."""
        names, splices = self.bench.reference.outputs, []
        held = self._holders(absent, edits, case)
        for name in [name for name in absent if name not in held]:
            variable, supply = self._supplied(name, edits, case)
            held |= {name: variable} if supply else {}
            splices += supply
        added = [held.get(name) for name in names if name in held or name not in absent]
        code = self.drafts.codes[self.subject.definitions[0][0]]
        return splices + returned_too(function, code, added) if held else []
