"""Sum up what could not be read."""

import warnings
from collections import defaultdict
from collections.abc import Iterable

from .table import Problem

_CAUSES_BY_KIND = {
    "file": "File not read",
    "date": "Date not read",
    "text": "No text",
    "id": "Repeated id",
    "metadata": "Metadata do not match",
    "coordinates": "Coordinates not read",
}


class CorpusWarning(UserWarning):
    """Part of a corpus could not be read."""


def give_warning(problems: list[Problem], advice: str) -> None:
    if problems:
        message = "\n".join([*summarize_problems(problems), advice])
        warnings.warn(message, CorpusWarning, stacklevel=3)


def summarize_problems(problems: Iterable[Problem], examples: int = 3) -> list[str]:
    """Return a line for each cause, the commonest first, with indented examples below it."""
    groups: defaultdict[str, list[Problem]] = defaultdict(list)
    for problem in problems:
        groups[problem.cause or _CAUSES_BY_KIND[problem.kind]].append(problem)
    lines = []
    for cause, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        shown = _varied(group)[:examples]
        lines.append(f"{cause} ({len(group):,}):")
        lines += [f"  {problem}" for problem in shown]
        if shown and len(group) > len(shown):
            lines.append(f"  and {len(group) - len(shown):,} more")
    return lines


def _varied(group: list[Problem]) -> list[Problem]:
    """Return the problems with the first of each message in front, as those show the most."""
    firsts = {problem.message: problem for problem in reversed(group)}
    return sorted(group, key=lambda problem: firsts[problem.message] is not problem)
