"""Every entry, by family, and the translator's way in. A test runs each form in both languages."""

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
