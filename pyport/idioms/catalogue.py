"""Every entry, by family, and the translator's way in. A test runs each form in both languages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pyport.idioms.algebra import ALGEBRA
from pyport.idioms.datatypes import INTEGERS, TEXT
from pyport.idioms.elementwise import ELEMENTWISE
from pyport.idioms.entry import Argument, Form, Idiom
from pyport.idioms.operators import OPERATORS
from pyport.idioms.ranges import RANGES
from pyport.idioms.reductions import REDUCTIONS
from pyport.idioms.searching import SEARCHING
from pyport.idioms.shapes import SHAPES

FAMILIES = {
    "Sums and statistics": REDUCTIONS,
    "Operators": OPERATORS,
    "Searching and sorting": SEARCHING,
    "Ranges and indexing": RANGES,
    "Shapes and concatenation": SHAPES,
    "Element by element": ELEMENTWISE,
    "Linear algebra": ALGEBRA,
    "Integers": INTEGERS,
    "Text": TEXT,
}
IDIOMS = [idiom for family in FAMILIES.values() for idiom in family]

BY_HEAD: dict[str, list[tuple[Idiom, Form]]] = defaultdict(list)
for _idiom in IDIOMS:
    for _form in _idiom.forms:
        BY_HEAD[_form.head].append((_idiom, _form))


def lookup(head: str, arguments: Sequence[Argument], outputs: int = 1) -> Form | None:
    """The first form of this function or operator that fits."""
    for _, form in BY_HEAD.get(head, []):
        counts = len(form.parameters), len(form.outputs)
        if counts == (len(arguments), outputs) and all(
            map(Argument.fits, arguments, form.parameters)
        ):
            return form
    return None


def _names_no_dimension(form: Form) -> bool:
    """`sum(A)` names none, and so has a twin `sum(v)` for any vector; `sum(A, 1)` has no twin."""
    twin = [{"A": "v", "B": "w"}.get(name, name) for name in form.parameters]
    return bool(twin) and any(other.parameters == twin for _, other in BY_HEAD[form.head])


# The Python of such a form for a table that may have one row.
TURNED = {
    form: re.sub(r"([\w.]+)\(([^()]+), axis=0", r"down_or_along(\1, \2", form.python)
    for idiom in IDIOMS
    for form in idiom.forms
    if "axis=0" in form.python and _names_no_dimension(form)
}
