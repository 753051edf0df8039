import random

import networkx
import pytest

from workbench.graphs import Components, postorder, preorder, reached


@pytest.mark.parametrize("seed", range(5))
def test_walks_and_components_agree_with_networkx(seed):
    chance = random.Random(seed)
    graph = networkx.gnm_random_graph(40, 50, seed, directed=True)
    start, joined = chance.randrange(40), Components()
    assert sorted(reached([start], graph.successors)) == sorted({start} | networkx.descendants(graph, start))
    assert postorder([start], lambda n: list(graph[n])) == list(networkx.dfs_postorder_nodes(graph, start))
    tree = networkx.dfs_tree(graph, start)
    assert list(preorder(start, lambda n: list(tree[n]))) == list(networkx.dfs_preorder_nodes(tree, start))
    for edge in graph.edges:
        joined.join(*edge)
    leaders = [{joined.leader(n) for n in part} for part in networkx.weakly_connected_components(graph)]
    assert [len(each) for each in leaders] == [1] * len(set.union(*leaders))


def test_a_long_chain_needs_no_recursion():
    assert postorder([5000], lambda n: [n - 1] if n else []) == list(range(5001))
