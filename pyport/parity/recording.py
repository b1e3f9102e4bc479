"""Octave runs, saved as one NumPy archive. docs/exercises.md describes the format."""

import hashlib
import json
import math
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from pyport.core.errors import PyportError
from pyport.core.files import cannot, replacing
from pyport.core.runs import Case, Reference, Run, Site
from pyport.core.values import Array as Value
from pyport.octave.calls import steps_from

FORMAT = 1
MAX_BYTES = 500_000_000  # once unpacked
MAX_ARRAYS = 50_000
MAX_STEPS = 2_000_000


def write(path: Path, engine: str, references: list[Reference]) -> None:
    arrays: dict[str, Any] = {}

    def store(value: Value) -> str:
        """Arrays are named by content, so a table that many calls share is stored once."""
        value = np.asarray(value)
        content = f"{value.dtype}{value.shape}".encode() + value.tobytes()
        name = "a" + hashlib.sha256(content).hexdigest()[:20]
        arrays[name] = value
        return name

    def saved(run: Run) -> dict[str, Any]:
        sites = {site: k for k, site in enumerate(dict.fromkeys(s.site for s in run.trace), 1)}
        steps = [
            (sites[s.site], s.turn, s.shape[0], math.prod(s.shape), s.value is not None)
            for s in run.trace
        ]
        numbers = [step.value.ravel(order="F") for step in run.trace if step.value is not None]
        return {
            "label": run.case.label,
            "arguments": list(map(store, run.case.arguments)),
            "outputs": list(map(store, run.outputs)),
            "noise": list(map(store, run.noise)),
            "sites": [site[:3] for site in sites],
            "steps": store(np.array(steps, dtype=np.int64).reshape(-1, 5).T),
            "numbers": store(np.concatenate([np.empty(0), *numbers])),
        }

    fields = ("name", "alias", "parameters", "outputs", "digest")
    functions = [
        {field: getattr(reference, field) for field in fields}
        | {"cases": list(map(saved, reference.runs))}
        for reference in references
    ]
    manifest = json.dumps({"format": FORMAT, "octave": engine, "functions": functions})
    arrays["manifest"] = np.frombuffer(manifest.encode(), np.uint8)
    steps = sum(len(run.trace) for reference in references for run in reference.runs)
    if _too_large(sum(a.nbytes + 128 for a in arrays.values()), len(arrays), steps):
        raise PyportError(
            f"the recording would be over {_LIMITS}; split the script, or cut its data"
        )
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read(path: Path) -> tuple[str, list[Reference]]:
    """The engine's name, and the references."""
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if _too_large(sum(member.file_size for member in members), len(members), 0):
                raise PyportError(f"{path} is over {_LIMITS}; record a smaller script")
            arrays = {m.filename.removesuffix(".npy"): _array(archive, m) for m in members}
        manifest = json.loads(arrays["manifest"].tobytes())
        if manifest["format"] > FORMAT:
            raise PyportError(
                f"{path} has format {int(manifest['format'])}, and this pyport reads up to "
                f"{FORMAT}; upgrade pyport"
            )
        cases = [case for function in manifest["functions"] for case in function["cases"]]
        if _too_large(0, 0, sum(arrays[case["steps"]].size // 5 for case in cases)):
            raise PyportError(f"{path} is over {_LIMITS}; record a smaller script")
        references = [_reference(function, arrays) for function in manifest["functions"]]
        _require(manifest["format"] == FORMAT and references)
        return f"recording of {manifest['octave']}", references
    except PyportError:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise cannot("read", path, error) from None
    except Exception:  # zipfile, zlib, NumPy and json each have their own errors for bad bytes
        raise PyportError(
            f"{path} is damaged, or is not a recording; copy it afresh, or run `pyport record` "
            "again"
        ) from None


_LIMITS = f"the limit of {MAX_BYTES // 10**6} MB, {MAX_ARRAYS:,} arrays or {MAX_STEPS:,} steps"


def _too_large(size: int, arrays: int, steps: int) -> bool:
    return size > MAX_BYTES or arrays > MAX_ARRAYS or steps > MAX_STEPS


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Value:
    with archive.open(member) as file:
        array = np.lib.format.read_array(file, allow_pickle=False)
        _require(not file.read(1) and array.dtype.kind in "biufcU")  # reading on checks the CRC
    return array


def _reference(function: dict[str, Any], arrays: dict[str, Value]) -> Reference:
    name, parameters, outputs = function["name"], function["parameters"], function["outputs"]
    _require(all(word == "~" or word.isidentifier() for word in [name, *parameters, *outputs]))
    runs = []
    for case in function["cases"]:
        arguments, values, noise = (
            [arrays[key] for key in case[part]] for part in ("arguments", "outputs", "noise")
        )
        sites = [
            Site(str(file), int(line), str(variable)) for file, line, variable in case["sites"]
        ]
        trace = steps_from(sites, arrays[case["steps"]], arrays[case["numbers"]])
        _require(outputs and len(values) == len(outputs))
        _require(all(value.ndim >= 2 and value.dtype.kind != "U" for value in values))
        _require(not noise or [n.shape for n in noise] == [value.shape for value in values])
        runs.append(
            Run(
                Case(
                    str(case["label"]),
                    tuple(str(a) if a.dtype.kind == "U" else a for a in arguments),
                ),
                values,
                None,
                trace,
                noise,
            )
        )
    _require(runs)
    alias, digest = str(function["alias"]), str(function["digest"])
    return Reference(name, parameters, outputs, runs, None, alias, f"{name}.m", digest)
