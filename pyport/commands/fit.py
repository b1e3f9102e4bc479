"""`pyport fit`."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from pyport.commands.choices import add_choices, choices
from pyport.commands.output import add_json, progress, say, say_json
from pyport.core.errors import PyportError
from pyport.core.files import PLOT_SUFFIXES, check_output
from pyport.course.files import DATA
from pyport.course.lessons import LESSONS

PURPOSE = "run a lesson of the course, or fit your own table"


def add_arguments(parser: ArgumentParser) -> None:
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table as text, or a .mat file"
    )
    data.add_argument("--lesson", choices=LESSONS, help="the notes' data and settings")
    parser.add_argument(
        "--alpha", type=float, metavar="A", help="the learning rate (default: a stable one)"
    )
    parser.add_argument(
        "--iterations", type=int, metavar="N", help="how many steps (default: until converged)"
    )
    parser.add_argument("--no-normalize", action="store_true", help="descend on the raw features")
    parser.add_argument("--every", type=int, metavar="N", help="print theta at every Nth epoch")
    parser.add_argument(
        "--predict",
        action="append",
        default=[],
        metavar="1650,3",
        help="predict from raw features; may be repeated",
    )
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the figures, as .png, .svg or .pdf"
    )
    add_choices(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    from pyport.fitting.model import fit_reduced
    from pyport.fitting.reduction import reduce_and_sample
    from pyport.fitting.refusals import check_settings
    from pyport.fitting.table import Table
    from pyport.view.fit import epoch_lines, fit_text, prediction_line, remarks, selection_lines

    lesson = LESSONS.get(args.lesson)
    path = DATA / lesson.file if lesson else args.file
    alpha, iterations, every = (
        getattr(lesson, name, None) if getattr(args, name) is None else getattr(args, name)
        for name in ("alpha", "iterations", "every")
    )
    normalize = not args.no_normalize and (lesson.normalize if lesson else True)
    check_settings(alpha, iterations)
    if every is not None and every < 1:
        raise PyportError(f"--every is {every}; give a whole number, 1 or more")
    examples = [_example(text) for text in args.predict]
    if args.plot:
        check_output(args.plot, PLOT_SUFFIXES, [path])
    table = Table(path, choices(args)._replace(names=lesson.names if lesson else ()))
    size = path.stat().st_size if path.is_file() else 0
    with progress("Reading", size, wanted=size > 20_000_000) as advance:
        reduced, sample = reduce_and_sample(table.blocks(advance))
    result = fit_reduced(reduced, sample, table.selection, alpha, iterations, normalize)
    predictions = [float(result.predict([example])[0]) for example in examples]
    if args.plot:
        from pyport.view.plots import sheet

        sheet(result, args.plot)
    if args.json:
        answer = result.as_json() | table.selection.as_json() | {"predictions": predictions}
        if every:
            answer["epochs"] = [{"epoch": k, "theta": t.tolist()} for k, t in result.epochs(every)]
        say_json(answer)
        if not (result.converged and result.outlook.unique):
            print("\n".join(remarks(result)), file=sys.stderr)
        return 0
    for line in selection_lines(table.selection):
        say(line)
    for line in chain(epoch_lines(result, every), [""]) if every else ():
        say(line)
    say(fit_text(result))
    for example, predicted in zip(examples, predictions, strict=True):
        say(prediction_line(result, example, predicted))
    as_taught = lesson and (alpha, iterations) == (lesson.alpha, lesson.iterations)
    if lesson and as_taught and tuple(result.names) == lesson.names:
        say("\n" + textwrap.fill(lesson.remark, 79, break_on_hyphens=False))
    if args.plot:
        say(f"Wrote {args.plot}")
    return 0


def _example(text: str) -> list[float]:
    try:
        values = [float(cell) for cell in text.split(",")]
        if all(abs(value) < 1e100 for value in values):
            return values
    except ValueError:
        pass
    raise PyportError(
        f"cannot predict from {text!r}; give numbers with commas between, as in 1650,3"
    )
