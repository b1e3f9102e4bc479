"""How many faults does a recording of a single call catch?

    python tests/benchmarks/mutants.py [SEED [FUNCTION...]]

Each function of mutants.toml is recorded from one call. Its correct port is then mutated, one
change at a time. Whether a mutant really differs is decided without pyport or Octave: against the
correct port, on many random inputs from the function's domain.
"""

import ast
import copy
import sys
import tempfile
import tomllib
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from pyport.core.names import Synonyms
from pyport.octave.session import Octave
from pyport.parity.check import check_ports
from pyport.parity.judge import Options
from pyport.parity.references import recording
from pyport.parity.references.exercise import Exercise

PER_FUNCTION = 20
TRIALS = 300
IMPORTS = {"math": "import math", "np": "import numpy as np"}
IMPORTS |= {name: f"from scipy import {name}" for name in ("special", "stats")}

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE],
}
PAIRS = ["sum mean", "max min", "argmax argmin", "maximum minimum", "floor ceil", "zeros ones"]
OPPOSITES = {a: b for pair in PAIRS for a, b in (pair.split(), pair.split()[::-1])}


def changes(node, given):
    """(kind, replacement) for each way to get this node wrong."""

    def altered(**fields):
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.BinOp(left, op, right):
            yield from (("operator", altered(op=new())) for new in OPERATORS.get(type(op), []))
            yield from [("dropped term", left), ("dropped term", right)]
        case ast.AugAssign(op=op):
            yield from (("operator", altered(op=new())) for new in OPERATORS[type(op)][:1])
            yield "dropped term", ast.Pass()
        case ast.Compare(ops=[op]):
            yield from (("operator", altered(ops=[new()])) for new in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=inner) | ast.Attribute(inner, "T"):
            yield "dropped term", inner
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield "operator", altered(attr=OPPOSITES[name])
        case ast.Call(ast.Attribute(attr="abs" | "sqrt" | "sort" | "exp"), [inner]):
            yield "dropped term", inner
        case ast.Call(keywords=[ast.keyword("axis" | "order" as name, value), *rest]):
            yield "axis", altered(keywords=rest)
            if name == "axis":
                other = ast.keyword("axis", ast.Constant(int(not ast.literal_eval(value))))
                yield "axis", altered(keywords=[other, *rest])
        case ast.Slice(lower, upper) if lower or upper:
            yield "slice", ast.Slice()
            yield "slice", ast.Slice(lower or ast.Constant(1), upper or ast.Constant(-1))
        case ast.Constant(int() | float() as number):
            yield from (("constant", ast.Constant(n)) for n in {number + 1, number - 1})
    match node:
        case ast.Call(ast.Name("len")) | ast.Subscript(ast.Attribute(attr="shape")) | ast.Name():
            try:
                value = eval(ast.unparse(node), {}, given)
            except NameError:
                return
            if isinstance(value, int | float) and not isinstance(vars(node).get("ctx"), ast.Store):
                yield "hard-coded", ast.Constant(value)


def mutants(port, given):
    module = ast.parse(port)
    found = {}
    for node in ast.walk(module):
        for kind, new in changes(node, given):
            # A copy of the tree in which this one node is the new one.
            found[ast.unparse(copy.deepcopy(module, {id(node): new}))] = kind
    found.pop(ast.unparse(module), None)
    return sorted(found.items())


def random_inputs(code, random):
    """A quarter of the time, the values are halves, so that ties and boundaries occur."""
    coarse = random.random() < 0.25

    def rounded(values, to):
        return np.round(values * to) / to if coarse else values

    def smooth(*shape):
        return random.normal(size=shape)

    def normal(*shape):
        return rounded(smooth(*shape), 2)

    def labels(m, k):
        return random.permutation(np.r_[np.arange(2 * k) % k, random.integers(k, size=m)][:m]) + 1

    names = {
        "np": np,
        "random": random,
        "smooth": smooth,
        "normal": normal,
        "labels": labels,
        "m": int(random.integers(10, 30)),
        **{name: int(random.integers(2, 6)) for name in "njk"},
        "design": lambda m, n: np.c_[np.ones(m), normal(m, n - 1)],
        "between": lambda low, high, *shape: random.uniform(low, high, shape or None),
        "share": lambda *shape: rounded(random.uniform(0.15, 0.85, shape or None), 4),
        "mask": lambda *shape: (random.random(shape) < 0.6) * 1.0,
        "orthogonal": lambda n: np.linalg.qr(smooth(n, n))[0],
        "definite": lambda n: (a := smooth(n, n)) @ a.T + np.eye(n),
    }
    return eval(code, names)


def with_imports(port):
    used = {node.id for node in ast.walk(ast.parse(port)) if isinstance(node, ast.Name)}
    return "\n".join([*(line for name, line in IMPORTS.items() if name in used), port, ""])


def answers(port, name, trials):
    namespace = {}
    exec(with_imports(port), namespace)
    for arguments in trials:
        try:
            outputs = namespace[name](*copy.deepcopy(arguments))
            outputs = outputs if isinstance(outputs, tuple) else (outputs,)
            yield [np.squeeze(np.asarray(output, float)) for output in outputs]
        except Exception:
            yield None


def differs(port, name, trials, expected):
    for ours, theirs in zip(expected, answers(port, name, trials), strict=True):
        if ours is None or not all(np.isfinite(output).all() for output in ours):
            continue  # outside the domain
        if theirs is None or [a.shape for a in ours] != [b.shape for b in theirs]:
            return True
        if not all(np.allclose(a, b, 1e-8, 1e-12) for a, b in zip(ours, theirs, strict=True)):
            return True
    return False


def plain(value):
    if isinstance(value, dict):
        return {name: plain(part) for name, part in value.items()}
    if value.size > 1:
        return value.squeeze()
    return int(value.item()) if value.item() == int(value.item()) else value.item()


def recorded(name, subject, folder):
    (folder / f"{name}.m").write_text(subject["octave"] + "\nend\n", encoding="utf-8")
    (folder / "run_once.m").write_text(subject["call"] + ";\n", encoding="utf-8")
    with Octave() as octave:
        [entry] = Exercise([folder / "run_once.m"], [name], []).record(octave, 120, lambda _: [])
    assert not entry.reference.failure, entry.reference.failure
    recording.write(folder / "once.npz", octave.engine, [entry.reference])
    return recording.read(folder / "once.npz")[1][0]


def verdicts(reference, ports, folder):
    paths = []
    for k, port in enumerate(ports):
        (folder / str(k)).mkdir()
        paths.append(folder / str(k) / "port.py")
        paths[-1].write_text(with_imports(port), encoding="utf-8")
    results = check_ports([reference], paths, Options(5, explain=False), Synonyms())
    return [result.verdict for result in results]


def measure(name, subject, random, tally):
    with tempfile.TemporaryDirectory() as scratch:
        reference = recorded(name, subject, Path(scratch))
        port, correct = subject["port"], [subject["port"], *subject.get("others", [])]
        call = tuple(map(plain, reference.runs[0].case.arguments))
        parameters = [argument.arg for argument in ast.parse(port).body[0].args.args]
        possible = mutants(port, dict(zip(parameters, call, strict=True)))
        trials = [call, *(random_inputs(subject["inputs"], random) for _ in range(TRIALS))]
        expected = list(answers(port, name, trials))
        assert not any(differs(other, name, trials, expected) for other in correct), name
        chosen = [possible[k] for k in random.permutation(len(possible))[:PER_FUNCTION]]
        wrong = [(code, kind) for code, kind in chosen if differs(code, name, trials, expected)]
        found = verdicts(reference, [*correct, *(code for code, _ in wrong)], Path(scratch))
    tally.update(functions=1, cases=len(reference.runs), correct=len(correct), mutants=len(chosen))
    for code, verdict in zip(correct, found, strict=False):
        if verdict != "match":
            tally["correct, but not a match"] += 1
            print(f"A correct port is {verdict}:\n{code}\n", flush=True)
    for (code, kind), verdict in zip(wrong, found[len(correct) :], strict=True):
        hidden = not differs(code, name, trials[:1], expected[:1])
        tally.update(["really differ", f"  {verdict}"] + ["right on the recorded call"] * hidden)
        if verdict == "match":
            changed = set(code.split("\n")) - set(ast.unparse(ast.parse(port)).split("\n"))
            print(f"Missed in {name} ({kind}): {' '.join(changed).strip()}", flush=True)


def main(seed="0", *names):
    warnings.simplefilter("ignore")
    subjects = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    tally = Counter()
    for name in names or subjects:
        measure(name, subjects[name], np.random.default_rng([int(seed), *name.encode()]), tally)
    for label, count in tally.items():
        print(f"{count:5}  {label}")
    caught = 1 - tally["  match"] / tally["really differ"]
    print(f"{caught:.1%} of the mutants that really differ are not called a match")
    return caught < 0.99 or bool(tally["correct, but not a match"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
