"""A fit, as text."""

import textwrap
from collections.abc import Iterator

import numpy as np

from pyport.fitting.choices import Selection
from pyport.fitting.model import Fit
from pyport.view.text import columns, printable


def fit_text(fit: Fit) -> str:
    names = ["intercept", *fit.names[:-1]]
    rows = [["", "theta", "least squares"]]
    rows += [
        [n, f"{a:.8g}", f"{b:.8g}"]
        for n, a, b in zip(names, fit.theta, fit.least_squares, strict=True)
    ]
    rows += [["cost", f"{fit.cost:.8g}", f"{fit.cost_at(fit.least_squares):.8g}"]]
    if fit.normalized:
        scales = [
            [f"{mu:.8g}", f"{sigma:.8g}"] for mu, sigma in zip(fit.mu, fit.sigma, strict=True)
        ]
        extras = [["mu", "sigma"], ["", ""], *scales, ["", ""]]
        rows = [row + extra for row, extra in zip(rows, extras, strict=True)]
    features = "normalised" if fit.normalized else "raw"
    lines = [
        f"{fit.rows:,} rows, {features} features, alpha {fit.alpha:g}, {fit.iterations} iterations",
        "",
        *columns(rows, "<>>>>"),
        "",
        equation(fit),
        f"The cost went from {fit.cost_at(np.zeros_like(fit.theta)):.4e} to {fit.cost:.4e}.",
        *remarks(fit),
    ]
    return printable("\n".join(lines))


def selection_lines(selection: Selection) -> list[str]:
    """What was taken from a file, unless its header and the fit make that plain."""
    lines, target = [], selection.used[-1]
    if selection.numbered_header:
        lines += ["The first row numbers the columns, so it is a header; if not, give --header no."]
    left_out = [
        column.label + ("" if column.kind in ("numbers", "units") else f" ({column.kind})")
        for column in selection.left_out
    ]
    if left_out:
        lines += [f"Left out: {', '.join(left_out)}."]
    if selection.other_variables:
        lines += [f"Variables not used: {', '.join(selection.other_variables)}."]
    if count := selection.skipped_rows:
        lines += [f"Left out {count:,} incomplete row{'s' * (count > 1)}."]
    if left_out or selection.other_variables or not target.name:
        lines += [f"The target is {target.label}."]
    return lines


def remarks(fit: Fit) -> list[str]:
    """How far the fit can be trusted."""
    state = "Converged: theta is within" if fit.converged else "Not converged: theta is still"
    where = "of" if fit.converged else "from"
    lines = [f"{state} {fit.outlook.distance(fit.theta):.2g} {where} least squares (relative)."]
    if not fit.outlook.unique:
        lines += textwrap.wrap(
            "Some features are duplicates or collinear, so theta is not unique. Many others give "
            "the same predictions for data like these; descent heads for the shortest.",
            79,
        )
    return lines


def equation(fit: Fit) -> str:
    (intercept, *slopes), digits = fit.coefficients, _digits(fit)
    terms = [
        f" {'-' if s < 0 else '+'} {abs(s):.{digits}g} * {n}"
        for s, n in zip(slopes, fit.names, strict=False)
    ]
    return f"{fit.names[-1]} = {intercept:.{digits}g}{''.join(terms)}"


def _digits(fit: Fit) -> int:
    """Six, or more if the equation needs them to give the fit's own predictions.

    It does where a column is far from 0 beside its spread, as Unix times are.
    """
    (*means, level), (*spreads, spread) = fit.reduced.means, fit.reduced.deviations
    for digits in range(6, 17):
        errors = np.array([float(f"{c:.{digits}g}") - c for c in fit.coefficients])
        drift = abs(errors @ [1, *means]) + np.abs(errors[1:]) @ spreads
        if drift <= (1e-4 if digits == 6 else 1e-6) * (spread or abs(level)):
            return digits
    return 17


def epoch_lines(fit: Fit, every: int) -> Iterator[str]:
    """Slopes first and the intercept last, as the notes print them."""
    for epoch, theta in fit.epochs(every):
        slopes = ", ".join(f"{name}={v:.4f}" for name, v in zip(fit.names, theta[1:], strict=False))
        yield f"epoch={epoch}, {slopes}, intercept={theta[0]:.4f}"


def prediction_line(fit: Fit, example: list[float], predicted: float) -> str:
    given = ", ".join(f"{name}={v:.15g}" for name, v in zip(fit.names, example, strict=False))
    return f"{given}: {fit.names[-1]} = {predicted:.{max(8, _digits(fit))}g}"
