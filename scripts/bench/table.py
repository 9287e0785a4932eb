"""Markdown tables, printed as their rows become known."""

import statistics
from collections.abc import Iterable


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def head(first: str, *figures: str) -> None:
    print()
    row(first, *figures)
    row("---", *("---:" for _ in figures))


def figure(value: float) -> str:
    places = 3 if value < 0.1 else 2 if value < 10 else 1 if value < 100 else 0
    return f"{value:,.{places}f}"


def spread(values: Iterable[float]) -> str:
    """The median, the least and the greatest."""
    ordered = sorted(values)
    return f"{figure(statistics.median(ordered))} ({figure(ordered[0])} to {figure(ordered[-1])})"
