"""Plots, as matplotlib. A call that has no translation stays as a comment."""

import re

from pyport.core.statements import Node
from pyport.idioms.statements import CURVES, LINE_OPTIONS, PLOTS
from pyport.octave import tree
from pyport.translate.kinds import RANKS, Shape, Untranslatable
from pyport.translate.scope import Line, Scope
from pyport.translate.values import Value, py, string


def drawn(name: str, arguments: tuple[Node, ...], node: Node, scope: Scope) -> list[Line]:
    if name in ("hold", "clc", "more", "drawnow", "close"):
        return []
    try:
        values = [scope.value(argument) for argument in arguments]
        code = _curves(name, values) if name in CURVES else _call(name, values)
    except Untranslatable:
        return scope.octave(node)
    replaces = name in CURVES and _is_drawn_over(node, scope)
    return [Line("plt.figure()"), Line(code)] if replaces else [Line(code)]


def _curves(name: str, values: list[Value]) -> str:
    """`plot` and its kin take the same series in matplotlib, and their options as keywords."""
    series, options = [], []
    waiting = iter(values)
    for value in waiting:
        if option := LINE_OPTIONS.get((value.text or "").lower()):
            options.append(f"{option}={next(waiting, string('')).source}")
        elif value.shape in RANKS or re.fullmatch(
            r"[-:.+o*xsd^v<>phkrgbymcw]{1,4}", value.text or ""
        ):
            series.append(value.source)
        else:
            raise Untranslatable
    return f"plt.{name}({', '.join(series + options)})"


def _call(name: str, values: list[Value]) -> str:
    """A form's key has, for each argument, t for text or x for numbers, or else the text itself."""
    kinds = "".join("t" if value.shape is Shape.TEXT else "x" for value in values)
    if name == "legend" and set(kinds) == {"t"}:
        texts = [value.source for value in values]
        lowered = [(value.text or "").lower() for value in values]
        texts = texts[: lowered.index("location")] if "location" in lowered else texts
        return f"plt.legend([{', '.join(texts)}])"
    words = " ".join(value.text or "?" for value in values)
    template = PLOTS.get(f"{name} {words}") or PLOTS.get(f"{name}({kinds})")
    if not template:
        raise Untranslatable
    values = [string(_mathematics(v.text)) if v.text else v for v in values]
    code = py(template, **{letter: v.code for letter, v in zip("abcde", values, strict=False)})
    return Value(code, values[0].type if values else string("").type).source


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
