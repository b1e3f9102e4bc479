"""`pyport parity`: the check, applied to the project's own originals and ports."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyport import regression
from pyport.core.errors import PyportError
from pyport.core.limits import MAX_SECONDS
from pyport.core.results import Result
from pyport.core.runs import Reference
from pyport.course.cases import ALPHA, ITERATIONS, role_of, table_cases
from pyport.course.chain import wholeChain
from pyport.course.files import FUNCTIONS, HOUSING
from pyport.course.names import SYNONYMS
from pyport.course.shipped import chain_case, chain_file, originals, shipped_references
from pyport.fitting.choices import Choices, Selection
from pyport.fitting.refusals import check_settings
from pyport.fitting.table import load, read_table
from pyport.octave.calls import Function
from pyport.octave.install import MISSING, find_octave
from pyport.octave.session import Octave
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.parity.references.live import from_cases

MAX_NUMBERS = 1_000_000  # in the table: the originals loop over each of them


class Parity(NamedTuple):
    engine: str
    recorded: bool
    alone: list[Result]  # of each function
    chain: Result
    references: list[Reference]  # the chain's, then each function's
    setting: str
    selection: Selection


def parity(
    path: Path = HOUSING,
    alpha: float = ALPHA,
    iterations: int = ITERATIONS,
    *,
    choices: Choices | None = None,
    trace: bool = False,
) -> Parity:
    check_settings(alpha, iterations)
    table, selection = read_table(path, choices or Choices(), MAX_NUMBERS)
    files = [chain_file(), *originals()]
    cases = [[chain_case(table, alpha, iterations)]]
    cases += [table_cases(role_of(name)[0], table, alpha, iterations) for name in FUNCTIONS]
    work = table.size + iterations * table.shape[1] * (1 + table.size / 1e4)
    seconds = min(60 + work / 1000, MAX_SECONDS)  # far more than it takes, unless it hangs
    ports = [wholeChain, *(getattr(regression, name) for name in FUNCTIONS)]
    options = Options(seconds, explain=False, evidence=trace, outputs=True)
    recorded = not find_octave()
    if not recorded:
        # Noise only widens what matches, and takes twice as long to measure as the answers do.
        for noise in [True] if trace else [False, True]:
            with Octave() as octave:
                references = [
                    from_cases(
                        Function(octave, file), own, [], seconds, trace=trace and k > 0, noise=noise
                    )
                    for k, (file, own) in enumerate(zip(files, cases, strict=True))
                ]
            engine, results = octave.engine, check_ports(references, ports, options, SYNONYMS)
            if all(result.verdict == "match" for result in results):
                break
    elif (alpha, iterations) == (ALPHA, ITERATIONS) and np.array_equal(table, load(HOUSING)):
        engine, shipped = shipped_references(files, max(map(len, cases)), trace=trace)
        references = [
            replace(r, runs=r.runs[: len(own)]) for r, own in zip(shipped, cases, strict=True)
        ]
        results = check_ports(references, ports, options, SYNONYMS)
    else:
        raise PyportError(f"{MISSING}. The shipped recording has only the course's own run")
    chain, *alone = (replace(result, port="pyport/regression.py") for result in results)
    if chain.verdict != "match" and all(result.verdict == "match" for result in alone):
        alone[1] = replace(chain, function=alone[1].function)  # a chain fails at its descent
    setting = f"{path.name}: {len(table):,} rows, alpha {alpha:g}, {iterations} iterations"
    return Parity(engine, recorded, alone, chain, references, setting, selection)
