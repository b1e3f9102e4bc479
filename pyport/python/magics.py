"""A notebook's magics as Python, line for line, so that every line keeps its number."""

import re
import textwrap

MAGIC = "__pyport_magic__"  # program.py answers to it: MAGIC(name, argument, body)

_RUNS_ITS_CODE = ("time", "capture", "prun")  # what %%timeit defines is not kept
_CELL = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n")
_CARRIED_ON = re.compile(r"(?m)^([ \t]*[!%].*)\\\n((?:.*\\\n)*.*)")  # with a backslash
_LINE = re.compile(r"(\s*)([\w, ]+= *)?(?:%(\w+)(.*)|[!?].*|[\w.]+\?+\s*|(?:pip|cd|ls|conda) .*)")


def cell_as_python(text: str) -> str:
    text = _CARRIED_ON.sub(lambda magic: magic[1] + "\n" * magic[0].count("\n"), text)
    magic = _CELL.match(text)
    if not magic:
        return textwrap.dedent(text) if text[:1] in " \t" else text
    name, argument, body = magic[1], magic[2].strip(), text[magic.end() :]
    if name in _RUNS_ITS_CODE:
        return "\n" * magic[0].count("\n") + body
    return f"{MAGIC}({name!r}, {argument!r}, {body!r})" + "\n" * text.count("\n")


def line_as_python(line: str) -> str | None:
    """None if the line is no magic."""
    magic = _LINE.fullmatch(line)
    if not magic:
        return None
    indent, target, name, argument = magic.groups("")
    if name == "time":
        return indent + target + argument.strip()
    if name == "pylab":
        return f"{indent}from pylab import *"
    return f"{indent}{target}{MAGIC}({name!r}, {argument.strip()!r}, '')"
