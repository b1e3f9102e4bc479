"""References that this process has made already, so that a test suite runs Octave once for each.

One is reused only if all that could bear on it is known and unchanged: the code, the calls, the
files that they load, and the Octave. Code that uses any function not listed here is run each time.
"""

import hashlib
from collections.abc import Hashable, Sequence
from pathlib import Path

from pyport.core.runs import Case, Reference
from pyport.core.values import content
from pyport.octave import tree
from pyport.octave.flow import variables
from pyport.octave.install import octave_command
from pyport.octave.scanner import scan
from pyport.octave.session import Octave
from pyport.octave.source import MFile
from pyport.parity.references.live import from_calls

KEPT = 32
_LOADERS = {"csvread", "dlmread", "load"}
_PURE = """
    abs accumarray acos all any asin assert atan atan2 bsxfun cat ceil cell chol circshift columns
    cond conv corr cos cov cross cumprod cumsum deal det diag diff disp dot double e eig eps error
    exp eye false fieldnames find fix fliplr flipud floor fprintf hilb horzcat i ind2sub Inf inf inv
    ischar isempty isequal isfield isfinite isinf ismember isnan isnumeric isscalar isvector j kron
    length linspace log log10 log1p log2 logical logspace magic max mean median meshgrid min mod
    mode NaN nan nargin nargout ndims nnz norm num2str numel ones permute pi pinv polyfit polyval
    power printf prod qr range rank real rem repmat reshape round rows sign sin size sort sortrows
    sprintf sqrt squeeze std struct sub2ind sum sumsq svd tan tanh trace transpose tril triu true
    unique var vertcat xor zeros
"""

_made: dict[Hashable, tuple[str, Reference]] = {}


def live_reference(
    file: MFile, calls: Sequence[str], seconds: float, known: list[Case]
) -> tuple[str, Reference]:
    """The engine's name, and what `from_calls` gives."""
    key = _key(file, calls, seconds, known)
    if made := _made.get(key):
        return made
    with Octave() as octave:
        octave.start()
        made = octave.engine, from_calls(octave, file, calls, seconds, known)
    if key and not made[1].failure:
        _made[key] = made
        for old in list(_made)[:-KEPT]:
            _made.pop(old, None)
    return made


def _key(file: MFile, calls: Sequence[str], seconds: float, known: list[Case]) -> Hashable | None:
    code = "\n".join(calls)
    family = file.family_with(code)
    functions = [function for member in family for function in member.functions]
    if not all(member.header for member in family):
        return None
    defined = {*_PURE.split(), *(f.name for f in functions), *(member.name for member in family)}
    scopes = [(tree.walk(*(statement.node for statement in scan(code))), defined)]
    scopes += [(tree.walk(function), defined | variables(function)) for function in functions]
    loaded = []
    for nodes, allowed in scopes:
        loader = None
        for node in nodes:  # a call comes just before its function's name
            match node:
                case tree.Index(base=tree.Name(name=called), arguments=[tree.Text(value=name), *_]):
                    if called in _LOADERS and not name.startswith(("-", "~")):
                        loader = node.base
                        loaded.append(name)
                case tree.Name(name=name) | tree.Handle(name=name) if node is not loader:
                    if name in _LOADERS or name not in allowed:
                        return None
    return (
        tuple(octave_command()),
        tuple((member.path.resolve(), member.whole) for member in family),
        tuple(_digest(place) for name in loaded for place in _places(name, file)),
        tuple((case.label, content(*case.arguments)) for case in known),
        tuple(calls),
        seconds,
    )


def _places(name: str, file: MFile) -> list[Path]:
    """Everywhere that Octave could take a file of this name from."""
    spellings = [stem + suffix for stem in (name, name.lstrip("/")) for suffix in ("", ".mat")]
    return [folder / spelling for folder in (file.path.parent, Path()) for spelling in spellings]


def _digest(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except (OSError, ValueError):
        return None
