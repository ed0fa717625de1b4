"""Ward's tree and the consensus of several, as they are written in Newick format."""

import re
from collections import Counter

import pytest
from authors import by_authors
from scipy.cluster.hierarchy import to_tree

import kalends


def clusters_of(linkage):
    return {frozenset(x.pre_order()) for x in to_tree(linkage, rd=True)[1] if not x.is_leaf()}


def read_newick(written):
    """The names of the leaves, and the text that follows each cluster of them."""
    names, clusters, stack = [], {}, [[]]
    for token in re.findall(r"'(?:[^']|'')*'|\(|\)[^,()';]*", written):
        if token == "(":
            stack.append([])
        elif token[0] == "'":
            names.append(token[1:-1].replace("''", "'"))
            stack[-1].append(names[-1])
        else:
            clusters[frozenset(members := stack.pop())] = token[1:]
            stack[-1] += members
    return names, clusters


@pytest.mark.parametrize("strength", [0.5, 0.75, 1])
def test_a_consensus_has_the_clusters_that_enough_trees_have(strength):
    texts, lists = by_authors(18, n_words=60)[0], [10, 20, 30, 50]
    trees = [kalends.map_corpus(texts, n_words=n, layout="pca").linkage for n in lists]
    counts = Counter(cluster for tree in trees for cluster in clusters_of(tree))
    assert {1, 2, 3, 4} == set(counts.values())
    expected = {
        frozenset(map(str, cluster)): str(25 * count)
        for cluster, count in counts.items()
        if count >= max(3, 4 * strength)
    }
    result = kalends.map_corpus(texts, n_words=lists, consensus=strength)
    assert read_newick(result.to_newick())[1] == expected


def test_a_consensus_never_counts_one_list_twice():
    texts, _ = by_authors(9, n_words=3000)
    assert kalends.map_corpus(texts, consensus=0.5).n_words == list(range(6, 61, 6))
    assert kalends.map_corpus(texts, n_words=range(50, 501, 50)).n_words == [50, 60]


def test_newick_keeps_names_whole_and_lengths_true():
    ids = ["O'Brien (1), a:b;", "Austen_Emma", "[x]\ny", "", "Ἰλιάς"]
    result = kalends.map_corpus(by_authors(5)[0], ids=ids)
    names, clusters = read_newick(written := result.to_newick())
    ids[2] = "[x] y"
    assert names == [ids[leaf] for leaf in result.tree.leaf_order()]
    assert set(clusters) == {frozenset(ids[n] for n in x) for x in clusters_of(result.linkage)}
    first, _, height, _ = result.linkage[0]
    assert f"{ids[int(first)][-1:]}':{height:.6f}" in written


def test_a_long_chain_of_copies_can_be_written():
    result = kalends.map_corpus(["a b"] * 1100 + ["b c c"], layout="pca", consensus=0.5)
    assert len(read_newick(result.to_newick())[0]) == len(result.tree.leaf_order()) == 1101
