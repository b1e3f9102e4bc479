"""Plots, as matplotlib. A call that has no translation stays as a comment."""

import ast
import re

from pyport.core.statements import Node
from pyport.idioms.statements import CURVES, LINE_OPTIONS, PLOTS
from pyport.octave import tree
from pyport.translate.indexing import extent
from pyport.translate.kinds import RANKS, Shape, Untranslatable
from pyport.translate.layout import Line
from pyport.translate.operators import colon
from pyport.translate.scope import Scope
from pyport.translate.values import Value, py, string, whole


def drawn(name: str, arguments: tuple[Node, ...], node: Node, scope: Scope) -> list[Line]:
    if name in ("hold", "clc", "more", "drawnow", "close"):
        return []
    try:
        code = _call(name, scope.values(arguments))
    except Untranslatable:
        return scope.octave(node)
    replaces = name in CURVES and _is_drawn_over(node, scope)
    return [Line("plt.figure()"), Line(code)] if replaces else [Line(code)]


def _call(name: str, values: list[Value]) -> str:
    if any(value.shape not in (*RANKS, Shape.TEXT, Shape.CELL) for value in values):
        raise Untranslatable
    words = [(value.text or "?").lower() for value in values]
    is_option = [word in LINE_OPTIONS or word == "location" for word in words]
    count = [*is_option, True].index(True)
    pairs = zip(words[count::2], values[count + 1 :: 2], strict=False)
    options = [f"{LINE_OPTIONS[word]}={v.source}" for word, v in pairs if word in LINE_OPTIONS]
    given = values[:count]
    if name in CURVES:  # these take the same series in matplotlib, and options as keywords
        if not all(re.fullmatch(r"[-:.+o*xsd^v<>phkrgbymcw]{1,4}|\?", w) for w in words[:count]):
            raise Untranslatable
        series = [value.source for value in given]
        if sum(value.shape is not Shape.TEXT for value in given) == 1:  # Octave counts from 1
            length = extent(given[0], 0, RANKS.get(given[0].shape) or 1)
            series.insert(0, colon(whole(1), None, length).source)
        return f"plt.{name}({', '.join(series + options)})"
    given = [string(_mathematics(value.text)) if value.text else value for value in given]
    if name == "legend" and given and all(value.shape is Shape.TEXT for value in given):
        return f"plt.legend([{', '.join(value.source for value in given)}])"
    kinds = "".join({Shape.TEXT: "t", Shape.SCALAR: "s"}.get(value.shape, "x") for value in given)
    keys = f"{name} {' '.join(words)}", f"{name}({kinds})", f"{name}({kinds.replace('s', 'x')})"
    for key in filter(PLOTS.__contains__, keys):
        codes = {letter: value.code for letter, value in zip("abcd", given, strict=False)}
        return ast.unparse(py(PLOTS[key], **codes))
    raise Untranslatable


def _mathematics(label: str) -> str:
    """Octave reads `\\theta_0` as TeX anywhere in a label; matplotlib needs dollar signs."""
    greek = "alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|rho|sigma|tau|phi|omega"
    return re.sub(rf"\\(?:{greek})(?![a-z])(?:[_^]\w)?", r"$\g<0>$", label.replace("$", r"\$"))


def _is_drawn_over(node: Node, scope: Scope) -> bool:
    """Whether Octave would wipe an earlier plot here, going by the order of the statements."""
    is_drawn = is_held = False
    for earlier in scope.routine.nodes:
        if earlier is node:
            break
        match earlier:
            case tree.Index(base=tree.Name(name="hold"), arguments=(tree.Text(value=state),)):
                is_held = state != "off"
            case tree.Name(name="figure" | "subplot" | "clf"):
                is_drawn = is_held = False
            case tree.Name(name=name) if name in CURVES:
                is_drawn = True
    return is_drawn and not is_held
