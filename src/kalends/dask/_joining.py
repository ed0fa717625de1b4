"""Join a method's answers for successive partitions of texts into its answer for them all."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

Join = Callable[[list[Any]], Any]


def find_join(one: Any, two: Any) -> Join | None:
    """How to join answers like those for one text and for two, or None if they do not grow.

    What grows has a row for each text. The rest, such as `classes`, is the same in every answer.
    """
    if isinstance(one, np.ndarray) or sparse.issparse(one):
        if (one.shape[:1], two.shape[:1]) != ((1,), (2,)):
            return None
        return partial(sparse.vstack, format="csr") if sparse.issparse(one) else np.concatenate
    if isinstance(one, list) and (len(one), len(two)) == (1, 2):
        return _join_lists
    members, others = _members(one), _members(two)
    if members.keys() != others.keys():
        return None
    joins = {key: join for key in members if (join := find_join(members[key], others[key]))}
    return partial(_join_members, joins) if joins else None


def _members(answer: Any) -> dict[Any, Any]:
    if is_dataclass(answer):
        return {field.name: getattr(answer, field.name) for field in fields(answer)}
    return dict(enumerate(answer)) if isinstance(answer, tuple | list) else {}


def _join_lists(parts: list[list[Any]]) -> list[Any]:
    return list(chain.from_iterable(parts))


def _join_members(joins: dict[Any, Join], parts: list[Any]) -> Any:
    first, members = parts[0], list(map(_members, parts))
    joined = {key: join([each[key] for each in members]) for key, join in joins.items()}
    if not isinstance(first, tuple | list):
        return replace(first, **joined)
    return getattr(first, "_make", type(first))((members[0] | joined).values())
