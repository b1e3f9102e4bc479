"""The course's three examples, as settings for `pyport fit`."""

from typing import NamedTuple


class Lesson(NamedTuple):
    file: str  # in data/
    names: tuple[str, ...]
    alpha: float
    iterations: int
    normalize: bool
    every: int | None
    remark: str


LESSONS = {
    "housing": Lesson(
        "ex1data2.txt",
        ("size", "bedrooms", "price"),
        alpha=0.01,
        iterations=1500,
        normalize=True,
        every=None,
        remark="The notes say 1500 iterations, but the theta that they print "
        "(3.4041e+05, 1.1063e+05, -6.6493e+03) needs --iterations 3000.",
    ),
    "study-hours": Lesson(
        "study-hours.csv",
        ("hours", "score"),
        alpha=0.06,
        iterations=2001,
        normalize=False,
        every=100,
        remark="The notes' rate of 0.03 is alpha 0.06 here, because their gradient has a factor "
        "of 2/m where this one has 1/m.",
    ),
    "tutoring": Lesson(
        "tutoring.csv",
        ("hours", "classes", "score"),
        alpha=0.05,
        iterations=2001,
        normalize=False,
        every=100,
        remark="Epoch k is the state after k + 1 iterations, as in the notes.",
    ),
}
