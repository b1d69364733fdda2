"""Gathers the many terms of each smooth into one curve or surface with a name."""

from collections import Counter, defaultdict

from ridgelab.engine.export.equations.tree import Node, Sum, Summand
from ridgelab.engine.features.expression import Component, Named, Smoother, combined


def with_smooths_gathered(tree: Sum) -> Sum:
    return _gathered(tree, Counter())


def _gathered(tree: Sum, uses: Counter[str]) -> Sum:
    """Summands that differ only in their last component become one, where the first stood."""
    groups: dict[tuple[Smoother, tuple[Node, ...]], list[tuple[Component, float]]]
    groups = defaultdict(list)
    order: list[Summand | tuple[Smoother, tuple[Node, ...]]] = []
    for part in tree.parts:
        components = [factor for factor in part.factors if isinstance(factor, Component)]
        if not components:
            order.append(part)
            continue
        last, others = components[-1], list(part.factors)
        others.remove(last)
        key = last.smoother, tuple(others)
        if key not in groups:
            order.append(key)
        groups[key].append((last, part.coefficient))

    def named(members: list[tuple[Component, float]]) -> Named:
        name = members[0][0].smoother.name
        uses[name] += 1
        if uses[name] > 1:
            name = name.replace("(", f"_{uses[name]}(", 1)
        return Named(name, combined(members))

    def factor(node: Node) -> Node:
        if isinstance(node, Component):
            return named([(node, 1.0)])
        return _gathered(node, uses) if isinstance(node, Sum) else node

    return Sum(
        tuple(
            Summand(entry.coefficient, tuple(map(factor, entry.factors)))
            if isinstance(entry, Summand)
            else Summand(1.0, (*map(factor, entry[1]), named(groups[entry])))
            for entry in order
        )
    )
