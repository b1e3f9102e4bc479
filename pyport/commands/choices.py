"""The options that choose from a data file, for every command that reads one."""

from argparse import ArgumentParser, Namespace

from pyport.fitting.choices import Choices


def add_choices(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("columns, by name or by number from 1")
    group.add_argument(
        "--target", metavar="COLUMN", help="what to predict (default: the last column of numbers)"
    )
    group.add_argument(
        "--features",
        action="append",
        default=[],
        metavar="A,B",
        help="what to predict it from (default: the other columns of numbers)",
    )
    group.add_argument(
        "--header", choices=("yes", "no"), help="whether the first row names the columns"
    )
    group.add_argument(
        "--skip-incomplete", action="store_true", help="leave out rows that lack a value"
    )


def choices(args: Namespace) -> Choices:
    header = None if args.header is None else args.header == "yes"
    return Choices(args.target, args.features, header, args.skip_incomplete)
