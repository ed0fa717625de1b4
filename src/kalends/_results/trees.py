"""The tree of a `CorpusMap`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .._base.arrays import Array


@dataclass(frozen=True, eq=False)
class Tree:
    """A rooted tree. Its nodes are the leaves and then the clusters, each after all its members.

    Attributes
    ----------
    parents : ndarray of int
        The cluster that each node is directly in. It is -1 for the last node, the root.
    heights : ndarray
        Ward's distance at each node. In a consensus, it only counts the levels below the node.
    support : ndarray or None
        In a consensus, the share of the trees that have each node.
    """

    parents: Array
    heights: Array
    support: Array | None

    def children(self) -> list[list[int]]:
        """The nodes directly in each node. A leaf has none."""
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            children[parent].append(node)
        return children

    def leaf_order(self) -> list[int]:
        """The leaves, in an order in which no branches cross."""
        # Many copies make a chain too long for recursion.
        children, waiting, leaves = self.children(), [len(self.parents) - 1], []
        while waiting:
            if members := children[node := waiting.pop()]:
                waiting += members[::-1]
            else:
                leaves.append(node)
        return leaves


def as_newick(tree: Tree, names: Sequence[str]) -> str:
    written = dict(enumerate(map(_quoted, names)))
    for node, members in enumerate(tree.children()[len(names) :], len(names)):
        branches = [written.pop(member) for member in members]
        if tree.support is None:
            lengths = tree.heights[node] - tree.heights[members]
            branches = [f"{each}:{x:.6f}" for each, x in zip(branches, lengths, strict=True)]
        support = "" if tree.support is None else f"{100 * tree.support[node]:.0f}"
        written[node] = f"({','.join(branches)}){support}"
    return written.popitem()[1] + ";\n"


def _quoted(name: str) -> str:
    """Without quotes, even an underscore would be read as something else: a space."""
    return "'" + re.sub(r"[\s\x00-\x1f]", " ", name).replace("'", "''") + "'"
