"""Connected components and constrained clustering of undirected graphs."""

from collections.abc import Callable, Hashable, Iterable, Sequence


def find_connected_components[Node: Hashable](
    nodes: Iterable[Node], edges: Iterable[tuple[Node, Node]]
) -> list[list[Node]]:
    """Return the connected components of the graph of `nodes` and `edges`, each in input order.

    >>> find_connected_components("abcd", [("d", "b")])
    [['a'], ['b', 'd'], ['c']]
    """
    members = {node: [node] for node in nodes}  # the nodes of a component share one list
    for first, second in edges:
        if members[first] is not members[second]:
            smaller, larger = sorted((members[first], members[second]), key=len)
            larger += smaller
            members.update(dict.fromkeys(smaller, larger))
    components_by_root: dict[Node, list[Node]] = {}
    for node, component in members.items():
        components_by_root.setdefault(component[0], []).append(node)
    return list(components_by_root.values())


def merge_clusters[Node: Hashable](
    nodes: Sequence[Node], pairs: Iterable[tuple[Node, Node]], can_merge: Callable[[list[Node]], bool]
) -> list[list[Node]]:
    """Return the clusters of `nodes`, in order, after merging each of `pairs` in turn if `can_merge` allows.

    >>> merge_clusters("abcd", ["db", "ab", "ac"], lambda letters: len(letters) < 3)
    [['a', 'c'], ['b', 'd']]
    """
    node_indices = {node: index for index, node in enumerate(nodes)}
    cluster_by_node = {node: [node] for node in nodes}
    for first, second in pairs:
        if cluster_by_node[first] is not cluster_by_node[second] and can_merge(
            merged_cluster := cluster_by_node[first] + cluster_by_node[second]
        ):
            cluster_by_node.update(
                dict.fromkeys(merged_cluster, sorted(merged_cluster, key=node_indices.__getitem__))
            )
    return [members for node, members in cluster_by_node.items() if node == members[0]]
