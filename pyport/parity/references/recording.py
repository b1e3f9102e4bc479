"""Octave runs, saved as one NumPy archive. docs/recording-format.md describes the format."""

import hashlib
import json
import math
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from pyport.core.allowance import Allowance
from pyport.core.errors import PyportError
from pyport.core.files import cannot, replacing
from pyport.core.findings import Finding
from pyport.core.runs import Case, Reference, Run, Site, SiteKind, Structure
from pyport.core.traces import PackedTrace
from pyport.core.values import Array, Cell, Value
from pyport.octave.causes import OctaveCause

FORMAT = 3
MAX_BYTES = 500_000_000  # once unpacked
MAX_ARRAYS = 50_000
MAX_STEPS = 2_000_000

Arrays: TypeAlias = Callable[[str], Array]  # those of an archive, by name

_LIMITS = f"the limit of {MAX_BYTES // 10**6} MB, {MAX_ARRAYS:,} arrays or {MAX_STEPS:,} steps"
_REASONS = {
    "random": OctaveCause.RANDOM,
    "figure": OctaveCause.DRAWN,
    "large": OctaveCause.TOO_LARGE,
    "kind": OctaveCause.HOLDS,
}


def write(path: Path, engine: str, references: list[Reference]) -> None:
    arrays: dict[str, Any] = {}
    manifest = {
        "format": FORMAT,
        "octave": engine,
        "functions": [_saved(r, arrays) for r in references if not r.script],
        "scripts": [_saved(r, arrays) | _saved_script(r) for r in references if r.script],
    }
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    steps = sum(len(run.trace) for reference in references for run in reference.runs)
    if _too_large(sum(a.nbytes + 128 for a in arrays.values()), len(arrays), steps):
        raise PyportError(f"the recording would be over {_LIMITS}; narrow it with --only")
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _saved(reference: Reference, arrays: dict[str, Any]) -> dict[str, Any]:
    fields = ("name", "alias", "file", "parameters", "outputs", "digest", "solver")
    return {field: getattr(reference, field) for field in fields} | {
        "allow": sorted(convention.value for convention in reference.allowed.conventions),
        "tolerance": reference.allowed.tolerance,
        "unreached": [(*site[:3], site.kind.name.lower()) for site in reference.unreached],
        "cases": [_saved_run(run, arrays) for run in reference.runs],
    }


def _saved_script(reference: Reference) -> dict[str, Any]:
    names = {cause: name for name, cause in _REASONS.items()}
    left_out = {
        variable: {"reason": names[finding.cause], **finding.facts}  # type: ignore[index]
        for variable, finding in reference.left_out.items()
    }
    printed = {name: site[:3] for name, site in reference.printed.items()}
    return {"results": reference.results, "printed": printed, "left_out": left_out}


def _saved_run(run: Run, arrays: dict[str, Any]) -> dict[str, Any]:
    def store(value: Value) -> Any:
        if isinstance(value, str):
            return {"text": value}
        if isinstance(value, dict):
            return {"struct": {name: store(part) for name, part in value.items()}}
        if isinstance(value, Cell):
            items = list(map(store, value.items))
            return {"structs" if value.structs else "cell": items, "shape": value.shape}
        # Arrays are named by content, so a table that many calls share is stored once.
        content = f"{value.dtype}{value.shape}".encode() + value.tobytes()
        name = "a" + hashlib.sha256(content).hexdigest()[:20]
        arrays[name] = value
        return name

    sites = {site: k for k, site in enumerate(dict.fromkeys(s.site for s in run.trace), 1)}
    steps = [
        (sites[s.site], s.turn, s.shape[0], math.prod(s.shape), s.value is not None)
        for s in run.trace
    ]
    numbers = [step.value.ravel(order="F") for step in run.trace if step.value is not None]
    return {
        "label": run.case.label,
        "derived": run.case.derived,
        "breaks": run.case.breaks and run.case.breaks.name.lower(),
        "arguments": list(map(store, run.case.arguments)),
        "outputs": list(map(store, run.outputs)),
        "noise": list(map(store, run.noise)),
        "sites": [site[:3] for site in sites],
        "steps": store(np.array(steps, dtype=np.int64).reshape(-1, 5).T),
        "numbers": store(np.concatenate([np.empty(0), *numbers])),
    }


def is_recording(path: Path) -> bool:
    """Whether it says that it is one, of any format."""
    try:
        with zipfile.ZipFile(path) as archive:
            _require(archive.getinfo("manifest.npy").file_size <= MAX_BYTES)
            return {"format", "functions"} <= set(json.loads(_array(archive, "manifest").tobytes()))
    except Exception:  # as in `read`
        return False


def read(path: Path, most: int | None = None, *, trace: bool = True) -> tuple[str, list[Reference]]:
    """The engine's name, and the references: the functions, then the scripts.

    Only the first `most` cases of each are read.
    """
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            return _read(path, archive, most, trace)
    except (FileNotFoundError, PermissionError) as error:
        raise cannot("read", path, error) from None
    except PyportError:
        raise
    except Exception:  # zipfile, zlib, NumPy and json each have their own for bad bytes
        raise PyportError(
            f"{path} is damaged, or is not a recording; copy it afresh, or run `pyport record` "
            "again"
        ) from None


def _read(
    path: Path, archive: zipfile.ZipFile, most: int | None, trace: bool
) -> tuple[str, list[Reference]]:
    too_large = PyportError(f"{path} is over {_LIMITS}; record a smaller script")
    members = archive.infolist()
    if _too_large(sum(member.file_size for member in members), len(members), 0):
        raise too_large
    arrays = cache(partial(_array, archive))
    manifest = json.loads(arrays("manifest").tobytes())
    if manifest["format"] > FORMAT:
        raise PyportError(
            f"{path} has format {int(manifest['format'])}, and this pyport reads up to "
            f"{FORMAT}; get the project's newer source, and run `pip install -U .` in it"
        )
    functions, scripts = manifest["functions"], manifest.get("scripts", [])
    for saved in functions + scripts:
        saved["cases"] = saved["cases"][:most]
    cases = [case for saved in functions + scripts for case in saved["cases"]]
    for case in () if trace else cases:
        case["steps"] = None
    if trace and _too_large(0, 0, sum(arrays(case["steps"]).size // 5 for case in cases)):
        raise too_large
    references = [_reference(saved, arrays) for saved in functions]
    _require(all(reference.name.isidentifier() for reference in references))
    references += [_script(saved, arrays) for saved in scripts]
    _require(manifest["format"] in range(1, FORMAT + 1) and references)
    return f"recording of {manifest['octave']}", references


def _too_large(size: int, arrays: int, steps: int) -> bool:
    return size > MAX_BYTES or arrays > MAX_ARRAYS or steps > MAX_STEPS


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(f"{name}.npy") as file:
        array = np.lib.format.read_array(file, allow_pickle=False)
        _require(not file.read(1) and array.dtype.kind in "biufcU")  # reading on checks the CRC
    return array


def _reference(saved: dict[str, Any], arrays: Arrays) -> Reference:
    name, parameters, outputs = str(saved["name"]), saved["parameters"], saved["outputs"]
    _require(all(word == "~" or word.isidentifier() for word in parameters))
    _require(all(re.fullmatch(r"\w+|varargout\{\d+\}", word) for word in outputs))
    runs = [_run(case, arrays) for case in saved["cases"]]
    _require(runs and outputs and all(len(run.outputs) == len(outputs) for run in runs))
    try:
        allowed = Allowance.parse(saved.get("allow", ()), saved.get("tolerance"))
    except PyportError:
        raise ValueError from None
    return Reference(
        name,
        parameters,
        outputs,
        runs,
        alias=str(saved["alias"]),
        file=str(saved.get("file", f"{name}.m")),
        digest=str(saved["digest"]),
        solver=bool(saved.get("solver")),
        allowed=allowed,
        unreached=[_site(*site) for site in saved.get("unreached", ())],
    )


def _script(saved: dict[str, Any], arrays: Arrays) -> Reference:
    left_out = {
        str(name): Finding(_REASONS[why["reason"]], {"kind": str(why.get("kind", ""))})
        for name, why in saved["left_out"].items()
    }
    _require(set(saved["results"]) <= {*saved["outputs"], *left_out})
    printed = {str(name): _site(*site) for name, site in saved["printed"].items()}
    reference = _reference(saved, arrays)
    return replace(
        reference, script=True, results=saved["results"], printed=printed, left_out=left_out
    )


def _run(case: dict[str, Any], arrays: Arrays) -> Run:
    arguments, outputs = ([_value(v, arrays) for v in case[k]] for k in ("arguments", "outputs"))
    noise = list(map(arrays, case["noise"]))
    shapes = [value.shape if isinstance(value, np.ndarray) else (1, 1) for value in outputs]
    _require(not noise or [array.shape for array in noise] == shapes)
    sites = [_site(*site) for site in case["sites"]]
    steps = case["steps"]
    trace = () if steps is None else PackedTrace(sites, arrays(steps), arrays(case["numbers"]))
    breaks = Structure[case["breaks"].upper()] if case.get("breaks") else None
    given = Case(str(case["label"]), tuple(arguments), bool(case.get("derived")), breaks)
    return Run(given, outputs, None, trace, noise)


def _site(file: object, line: int, variable: object, kind: str = "assignment") -> Site:
    return Site(str(file), int(line), str(variable), SiteKind[kind.upper()])


def _value(saved: Any, arrays: Arrays) -> Value:
    if isinstance(saved, str):
        array = arrays(saved)
        if array.dtype.kind == "U":  # text, in format 1
            return str(array)
        _require(array.ndim >= 2)
        return array
    if "text" in saved:
        return str(saved["text"])
    if "struct" in saved:
        return {name: _value(part, arrays) for name, part in saved["struct"].items()}
    items = tuple(_value(item, arrays) for item in saved.get("structs", saved.get("cell")))
    shape = tuple(map(int, saved["shape"]))
    _require(len(shape) >= 2 and math.prod(shape) == len(items))
    return Cell(shape, items, structs="structs" in saved)
