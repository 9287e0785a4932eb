"""Markdown tables, printed as their rows become known."""

import statistics
from collections.abc import Iterable


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def head(first: str, *figures: str) -> None:
    print()
    row(first, *figures)
    row("---", *("---:" for _ in figures))


def spread(values: Iterable[float]) -> str:
    """The median, the least and the greatest."""
    ordered = sorted(values)
    median = statistics.median(ordered)
    places = 2 if median < 10 else 1 if median < 100 else 0
    return f"{median:,.{places}f} ({ordered[0]:,.{places}f} to {ordered[-1]:,.{places}f})"
